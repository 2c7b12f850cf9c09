#include "retargeting.hpp"

#include "animation.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "retarget/landmarks.hpp"

namespace morphkit::cli {
namespace {

const std::vector<std::pair<std::string, RetargetMethod>> retarget_methods{
    {"auto", RetargetMethod::automatic},
    {"delta", RetargetMethod::delta},
    {"frames", RetargetMethod::frames},
    {"uv", RetargetMethod::uv},
    {"fit", RetargetMethod::fit}};

} // namespace

void RetargetSettings::declare(Flags& flags) {
    flags.path("--from", donor, "The rig whose shapes are taken").is_required = true;
    flags.path("--to", head, "The head that gets them");
    flags
        .path("-o,--output", output,
              "The .glb, .gltf or .vrm file to write, a .pc2, or a folder for PLY files")
        .is_required = true;
    declare_method(flags, options.method, "How head and donor are matched (default: auto)");
    flags.list("--only", options.only, "GLOB", "Transfer only these shapes");
    flags.toggle("--missing", options.missing_only,
                 "Transfer only the shapes that the head lacks, or that move nothing");
    flags.toggle("--clips", options.clips, "Bring the donor's shape animation along");
    flags.toggle("--attach", attaches, "Only make an accessory, given as --to, ride on the donor's skin");
    flags.weights("--identity", identity, "Make the head from these shapes of the donor, in place of --to");
    flags.path("--landmarks", landmarks, "Places on the head that override those found");
    flags.path("--write-landmarks", written_landmarks, "Save the places that were used");
    flags.group("For a point cache");
    flags.path("--cache", cache, "Transfer this cache of the donor, and not its shapes");
    flags.text("--layer", layer, "CLIP", "Add the shapes that this clip of the head or the donor drives");
    declare_fps(flags, fps, "Frames a second, for --layer (default: an MDD's own times, or else 30)");
    declare_cache_unit(flags, metres_per_unit);
    flags.group("Corrections");
    flags.toggle("--no-contact", disabled.contact, "Do not make lids and lips meet");
    flags.toggle("--no-eyes", disabled.eyes, "Do not turn the eyeballs, or keep the lids outside them");
    flags.toggle("--no-jaw", disabled.jaw, "Do not move the teeth and tongue with the jaw");
    flags.toggle("--no-lips", disabled.lips, "Do not push the lips out of the teeth");
    flags.toggle("--no-attachments", disabled.attachments,
                 "Do not make lashes, brows and beards ride on the skin");
    flags.toggle("--no-normals", disabled.normals, "Do not compute normal deltas");
    flags.group("Result");
    flags.path("--html", page, "Also write a page with the donor and the result side by side");
    flags.toggle("--strict", is_strict,
                 "Exit 1 if the result has a validation error that the donor does not");
    flags.step("validate", validation);
    common.declare(flags);
}

RetargetOptions RetargetSettings::full_options() const {
    RetargetOptions full = options;
    full.corrections = {!disabled.contact, !disabled.eyes,        !disabled.jaw,
                        !disabled.lips,    !disabled.attachments, !disabled.normals};
    if (!landmarks.empty()) full.landmarks = read_landmarks(landmarks);
    return full;
}

void declare_method(Flags& flags, RetargetMethod& method, const std::string& help) {
    flags.choice<RetargetMethod>("--method", method, retarget_methods, help);
}

std::string name_of(RetargetMethod method) {
    return std::ranges::find(retarget_methods, method, [](const auto& entry) { return entry.second; })->first;
}

std::pair<Loaded, Loaded> load_pair(const RetargetSettings& settings, std::vector<fs::path> outputs) {
    CommonSettings reading = settings.common;
    // A shape folder's identities are left out unless they are asked for.
    if (!settings.identity.empty() && reading.read.include.empty()) reading.read.include = {"*"};
    Loaded donor = load(settings.donor, reading), head;
    if (settings.head.empty())
        head.asset = make_identity(donor.asset, {settings.identity.begin(), settings.identity.end()});
    else
        head = load(settings.head, settings.common);
    outputs.push_back(settings.page);
    refuse_to_overwrite(outputs, {&settings.landmarks, 1});
    outputs.push_back(settings.written_landmarks);
    refuse_to_overwrite(outputs, donor.sources);
    refuse_to_overwrite(outputs, head.sources);
    return {std::move(donor), std::move(head)};
}

FileResult retarget_result(const RetargetSettings& settings, const Retargeted& made,
                           const std::string& what) {
    const fs::path& head = settings.head.empty() ? settings.donor : settings.head;
    for (const Note& note : made.notes) print_note(head, note, settings.common);
    if (!settings.written_landmarks.empty() && !made.landmarks.empty())
        write_landmarks(made.landmarks, settings.written_landmarks);
    Json landmarks = Json::object();
    for (const auto& [name, place] : made.landmarks)
        landmarks[name] = {short_number(place.x), short_number(place.y), short_number(place.z)};
    const std::string method = settings.attaches ? "attach" : name_of(made.method);
    FileResult result{.json = {{"donor", settings.donor.string()},
                               {"written", !what.empty()},
                               {"output", settings.output.string()},
                               {"method", method},
                               {"reason", made.reason},
                               {"added", made.added},
                               {"replaced", made.replaced},
                               {"left_out", made.left_out},
                               {"landmarks", landmarks},
                               {"measures_mm", made.measures_mm},
                               {"notes", notes_json(made.notes)}}};
    if (what.empty()) {
        result.exit_code = exit_findings;
        result.text =
            printable(fmt::format("{}: nothing was written: {}", head.string(), made.reason)) + "\n";
        return result;
    }
    result.text = printable(fmt::format("{} -> {}: {}", head.string(), settings.output.string(), what)) +
                  fmt::format("\n  method {}: {}\n", method, made.reason);
    if (const auto error = made.measures_mm.find("fit_error"); error != made.measures_mm.end())
        result.text +=
            fmt::format("  the faces lie {:.1f} mm apart once their landmarks meet\n", error->second);
    if (!made.left_out.empty() && !settings.attaches)
        result.text += "  left out, since they move nothing here: " + printable(joined(made.left_out)) + "\n";
    return result;
}

} // namespace morphkit::cli
