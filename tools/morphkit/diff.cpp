#include "core/fail.hpp"
#include "core/text.hpp"
#include "pictures.hpp"
#include "report/table.hpp"
#include "results.hpp"

namespace morphkit::cli {
namespace {

/// Single precision at the height of a head. Less than this is no change.
constexpr double noise_mm = 0.002;

struct DiffSettings {
    fs::path before;
    fs::path after;
    fs::path output;
    std::optional<double> max_error_mm;
    PictureSettings picture;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.path("A", before, "The earlier rig");
        flags.path("B", after, "The later rig");
        flags.number("--max-error", max_error_mm, "MM",
                     "Exit 1 if a vertex is further off, or a shape is removed or renamed");
        flags.path("-o,--output", output, "A .png of the most changed shapes, side by side and as heat");
        picture.declare(flags);
        common.declare(flags);
    }
};

Json with_distances(Json object, const Distances& distances) {
    object.update({{"max_mm", short_number(float(distances.max_mm))},
                   {"mean_mm", short_number(float(distances.mean_mm))}});
    return object;
}

std::vector<std::string> row_of(const std::string& label, const Distances& distances) {
    return {label, fmt::format("{:.3f}", distances.max_mm), fmt::format("{:.3f}", distances.mean_mm)};
}

FileResult describe(const FlatRig& before, const FlatRig& after, const Difference& difference,
                    double tolerance_mm, const DiffSettings& settings) {
    FileResult result{.json = {{"against", settings.before.string()},
                               {"max_mm", short_number(float(difference.max_mm))},
                               {"shapes", Json::array()},
                               {"neutral", with_distances(Json::object(), difference.neutral)},
                               {"triangles", {before.triangles.size() / 3, after.triangles.size() / 3}}}};
    Table table{{"", "max mm", "mean mm"}, row_of("neutral", difference.neutral)};
    std::map<std::string, std::size_t> counts;
    std::multimap<double, std::vector<std::string>, std::greater<>> changed;
    for (const ShapeDifference& pair : difference.shapes) {
        const std::string& name =
            pair.after == none ? before.shapes[pair.before].name : after.shapes[pair.after].name;
        const std::string& old_name = pair.before == none ? name : before.shapes[pair.before].name;
        const bool is_changed = pair.change_mm > tolerance_mm;
        const std::string status = pair.before == none  ? "added"
                                   : pair.after == none ? "removed"
                                   : name != old_name   ? "renamed"
                                   : is_changed         ? "changed"
                                                        : "same";
        ++counts[status];
        Json& shape = result.json["shapes"].emplace_back(
            with_distances({{"name", name}, {"status", status}}, pair.distances));
        if (name != old_name) shape.update({{"old_name", old_name}, {"changed", is_changed}});
        if (status == "changed")
            changed.emplace(pair.distances.max_mm, row_of("changed " + name, pair.distances));
        else if (status != "same")
            table.push_back(
                row_of(fmt::format("{} {}{}", status, name != old_name ? old_name + " -> " : "", name),
                       pair.distances));
    }
    constexpr std::size_t most_changed = 15;
    std::size_t listed = 0;
    for (const auto& entry : changed)
        if (listed++ < most_changed) table.push_back(entry.second);
    const bool is_over = settings.max_error_mm && (difference.max_mm > tolerance_mm ||
                                                   counts.contains("removed") || counts.contains("renamed"));
    result.exit_code = is_over ? exit_findings : exit_done;

    std::vector<std::string> summary;
    summary.reserve(counts.size());
    for (const auto& [status, count] : counts) summary.push_back(fmt::format("{} {}", count, status));
    result.text = printable(fmt::format("{} -> {}", settings.before.string(), settings.after.string())) +
                  "\n" + table_text(table);
    if (changed.size() > most_changed)
        result.text += fmt::format("  and {} that changed less; --format json lists them\n",
                                   changed.size() - most_changed);
    if (before.triangles.size() != after.triangles.size())
        result.text += fmt::format("  {} triangles became {}; distances are to the nearest vertex.\n",
                                   before.triangles.size() / 3, after.triangles.size() / 3);
    result.text += fmt::format("  Shapes: {}. At most {:.3f} mm apart{}.\n",
                               summary.empty() ? "none" : joined(summary), difference.max_mm,
                               !settings.max_error_mm ? ""
                               : is_over              ? "; rejected"
                                                      : "; accepted");
    return result;
}

/// Adds a line for each clip that `from` has and `to` lacks.
void list_clips(const Asset& from, const Asset& to, const std::string& status, FileResult& result) {
    Json& names = result.json[status + "_clips"] = Json::array();
    for (const Clip& clip : from.clips) {
        if (std::ranges::find(to.clips, clip.name, &Clip::name) != to.clips.end()) continue;
        names.push_back(clip.name);
        result.text += printable(fmt::format("  The clip \"{}\" was {}.", clip.name, status)) + "\n";
    }
}

int run_diff(const Invocation& invocation) {
    const auto settings = settings_of<DiffSettings>(invocation);
    if (!settings.output.empty() && extension_of(settings.output) != ".png")
        fail("{}: the picture is written as .png", settings.output.string());
    return run_once(settings.after, settings.common, [&] {
        const Loaded before = load(settings.before, settings.common),
                     after = load(settings.after, settings.common);
        const FlatRig old_rig = flatten(before.asset), new_rig = flatten(after.asset);
        const double tolerance_mm = std::max(settings.max_error_mm.value_or(0), noise_mm);
        const Difference difference = difference_of(old_rig, new_rig, tolerance_mm);
        if (!settings.output.empty()) {
            for (const Loaded* loaded : {&before, &after})
                refuse_to_overwrite({&settings.output, 1}, loaded->sources);
            const Bitmap sheet = draw_difference(portrait_of(before.asset), portrait_of(after.asset),
                                                 difference, noise_mm, settings.picture.options_for(3));
            write_file(settings.output, encode_png(sheet));
        }
        FileResult result = describe(old_rig, new_rig, difference, tolerance_mm, settings);
        list_clips(before.asset, after.asset, "removed", result);
        list_clips(after.asset, before.asset, "added", result);
        return result;
    });
}

} // namespace

Command diff_command() {
    return {"diff", "Show what changed between two rigs, in millimetres",
            "morphkit diff hero.fbx hero.glb -o changes.png", flags_of<DiffSettings>, run_diff};
}

} // namespace morphkit::cli
