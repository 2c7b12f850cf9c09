#include "animation.hpp"

#include <set>

#include "bones/driver.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/gltf/write_gltf.hpp"
#include "formats/takes/read_take.hpp"
#include "formats/units.hpp"
#include "geometry/transform.hpp"

namespace morphkit::cli {
namespace {

std::string listed(std::string_view what, std::vector<std::string> names) {
    constexpr std::size_t most_named = 8;
    const std::size_t count = names.size();
    names.resize(std::min(count, most_named));
    return count == 0 ? ""
                      : printable(fmt::format(
                            "    {}: {}{}", what, joined(names),
                            count > most_named ? fmt::format(" and {} more", count - most_named) : "")) +
                            "\n";
}

} // namespace

void AnimationSettings::declare(Flags& flags) {
    flags.path("-o,--output", output, "The rig with its clips as .glb, .gltf or .vrm, or the curves as .csv")
        .is_required = true;
    flags.number("--max-error", options.max_error_mm, "MM",
                 fmt::format("How far dropping keys may move a vertex (default: {})", options.max_error_mm));
    flags.toggle("--in-place", in_place, "Allow the output to replace the rig, which is then the default");
}

void AnimationSettings::check_output(std::span<const fs::path> sources) const {
    const std::vector<fs::path> files =
        extension_of(output) == ".csv" ? std::vector{output} : gltf_output_files(output);
    if (!in_place) refuse_to_overwrite(files, sources);
}

void declare_fps(Flags& flags, std::optional<double>& fps, const std::string& help) {
    const auto set = [&fps](const std::string& value) {
        fps = Flags::parse_amount(value);
        if (*fps < 0.01 || *fps > 1e4) fail("it must be from 0.01 to 10000");
    };
    flags.custom("--fps", set, "RATE", help);
}

void declare_cache_unit(Flags& flags, std::optional<double>& metres_per_unit) {
    flags.custom(
        "--cache-unit", [&metres_per_unit](const std::string& text) { metres_per_unit = parse_unit(text); },
        "UNIT", "m, dm, cm, mm, in or ft (default: by its size)");
}

FileResult save_takes(Asset asset, std::vector<Take> takes, const fs::path& rig,
                      const AnimationSettings& settings, const CommonSettings& common) {
    const bool is_table = extension_of(settings.output) == ".csv";
    if (is_table && takes.size() > 1)
        fail("{}: a CSV holds one take, and there are {}; give --layer to join them",
             settings.output.string(), takes.size());
    FileResult result{.text =
                          printable(fmt::format("{} -> {}", rig.string(), settings.output.string())) + "\n",
                      .json = {{"output", settings.output.string()}, {"clips", Json::array()}}};
    // Shapes that are on joints are animated on a stand-in, and the two steps share the budget.
    const std::optional<bones::Driver> driver = is_table ? std::nullopt : bones::Driver::of(asset);
    AnimateOptions options = settings.options;
    if (driver) options.max_error_mm /= 2;
    std::set<std::string> names;
    for (Take& take : takes) {
        const std::string stem = take.name;
        for (int repeat = 2; !names.insert(take.name).second; ++repeat)
            take.name = fmt::format("{} {}", stem, repeat);
        result.text += printable(fmt::format("  {}: {:.2f} s, {}", take.name, take.times.back(),
                                             counted(take.times.size(), "frame")));
        Json& json = result.json["clips"].emplace_back(
            Json{{"name", take.name}, {"seconds", take.times.back()}, {"frames", take.times.size()}});
        if (is_table) {
            write_take(take, settings.output);
            result.text += "\n";
            return result;
        }
        Animated animated =
            naming_file(take.name, [&] { return animate(driver ? driver->shaped() : asset, take, options); });
        for (const Note& note : animated.notes) print_note(take.name, note, common);
        result.text += fmt::format(", {} kept\n", counted(animated.keys, "key")) +
                       listed("joints turned", animated.joints) +
                       listed("curves that drive nothing", animated.unused_curves) +
                       listed("shapes that nothing drives", animated.undriven_shapes);
        json.update({{"keys", animated.keys},
                     {"joints", animated.joints},
                     {"unused_curves", animated.unused_curves},
                     {"undriven_shapes", animated.undriven_shapes},
                     {"notes", notes_json(animated.notes)}});
        if (driver) {
            Clip baked = driver->on_joints(animated.clip, options.max_error_mm / mm_per_metre);
            const bones::Errors errors = driver->errors(animated.clip, baked);
            result.text +=
                fmt::format("    on joints: mean {:.3f} mm, max {:.3f} mm from the sum of the poses\n",
                            errors.mean_mm, errors.max_mm);
            json.update({{"mean_error_mm", short_number(float(errors.mean_mm))},
                         {"max_error_mm", short_number(float(errors.max_mm))}});
            animated.clip = std::move(baked);
        }
        put_clip(asset, std::move(animated.clip));
    }
    write_asset(asset, settings.output);
    return result;
}

} // namespace morphkit::cli
