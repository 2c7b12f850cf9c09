#include "commands/retarget_settings.hpp"

namespace morphkit::cli {

void RetargetSettings::declare(Flags& flags) {
    flags.paths(
        "--from", donors,
        "The rig whose shapes are taken (default: morphkit's own head). Later ones fill in what it lacks");
    flags.path("--to", head, "The head that gets the shapes");
    common.declare_output(flags, "The rig to write, a .pc2, or a folder for PLY files").required();
    common.declare_in_place(flags);
    common.declare_engine(flags);
    declare_method(flags, options.method, "How head and donor are matched (default: auto)");
    declare_shapes(flags, options.only, "Transfer");
    flags.toggle("--missing", options.missing_only,
                 "Transfer only the shapes that the head lacks, or that move nothing");
    flags.toggle(
        "--complete", options.complete,
        "Give a sealed head lips and lids that open, and add the teeth, tongue and eyeballs that it lacks");
    flags.toggle("--open-eyes", options.open_eyes, "With --complete: open eyes that were scanned shut");
    flags.weights("--gain", options.gains, "Scale the shapes that a name, a glob or a region chooses");
    flags.toggle("--clips", options.clips, "Bring the donor's shape animation along");
    flags.toggle("--attach", attaches, "Only make an accessory, given as --to, ride on the donor's skin");
    flags.weights("--identity", identity, "Make the head from these shapes of the donor, in place of --to");
    flags.path("--landmarks", landmarks, "Places on the head that override those found");
    flags.path("--write-landmarks", written_landmarks, "Save the places that were used")
        .as(Flags::PathRole::output)
        .replaces = "--landmarks";
    flags.group("For a point cache");
    flags.path("--cache", cache, "Transfer this cache of the donor, and not its shapes");
    flags.text("--layer", layer, "CLIP", "Add the shapes that this clip of the head or the donor drives");
    declare_cache_scale(flags, scale,
                        "Frames a second, for --layer (default: an MDD's own times, or else 30)");
    flags.group("Corrections");
    flags.toggle("--no-contact", disabled.contact, "Do not make lids and lips meet");
    flags.toggle("--no-eyes", disabled.eyes, "Do not turn the eyeballs, or keep the lids outside them");
    flags.toggle("--no-jaw", disabled.jaw, "Do not move the teeth and tongue with the jaw");
    flags.toggle("--no-lips", disabled.lips, "Do not push the lips out of the teeth");
    flags.toggle("--no-attachments", disabled.attachments,
                 "Do not make lashes, brows and beards ride on the skin");
    declare_morph_normals(flags, normals, "compute those of the new shapes");
    flags.group("Result");
    common.declare_page(flags);
    flags.borrow("validate", validation);
    common.declare(flags);
}

void RetargetSettings::check() const {
    const bool has_extras =
        options.clips || options.missing_only || attaches || common.is_strict || !common.page.empty();
    const bool has_landmarks = !landmarks.empty() || !written_landmarks.empty();
    if (cache.empty() && !layer.empty()) fail_usage("--layer needs --cache");
    if (!cache.empty() && (has_extras || !options.only.empty()))
        fail_usage("--cache makes no shapes, so --shapes, --missing, --clips, --attach, --strict and --html "
                   "do not apply");
    const bool is_plain = cache.empty() && !attaches && !is_streamed();
    if (donors.size() != 1 && (!is_plain || !identity.empty()))
        fail_usage("--cache, --attach, --identity and a folder as the output need one --from");
    if (!is_plain && (options.complete || !options.gains.empty()))
        fail_usage("--complete and --gain do not go with --cache, --attach or a folder as the output");
    if (options.open_eyes && !options.complete) fail_usage("--open-eyes needs --complete");
    if (head.empty() == identity.empty()) fail_usage("give the head with either --to or --identity");
    if (common.in_place && (head.empty() || !cache.empty()))
        fail_usage("--in-place gives shapes to the head that --to names");
    if (attaches && (head.empty() || has_landmarks || options.method != RetargetMethod::automatic))
        fail_usage("--attach takes the accessory as --to, and no method or landmarks");
    if (!cache.empty() || !is_streamed()) return;
    if (!fs::is_directory(donor()) || extension_of(head) != ".ply")
        fail_usage("the output {} is a folder, which needs a shape folder as --from and a binary .ply as "
                   "--to; otherwise name a .glb",
                   common.output.string());
    if (options.method == RetargetMethod::uv || options.method == RetargetMethod::fit || has_extras ||
        has_landmarks)
        fail_usage("with a folder as the output, only --method delta or frames and --shapes apply");
    if (is_same_file(common.output, donor()) || is_same_file(common.output, fs::absolute(head).parent_path()))
        fail(ErrorCode::path_clash, "the folder {} holds an input; name another", common.output.string());
}

RetargetOptions RetargetSettings::full_options(const Invocation& invocation, const fs::path& output) const {
    RetargetOptions full = options;
    full.corrections = {!disabled.contact, !disabled.eyes,        !disabled.jaw,
                        !disabled.lips,    !disabled.attachments, normals != MorphNormals::remove};
    full.hints = common.hints;
    if (!landmarks.empty()) full.hints.landmarks = read_landmarks(landmarks);
    full.validation = validation.options({}, output);
    for (const fs::path& path : donors) {
        const CommonSettings of_donor = settings_near<RetargetSettings>(invocation, path).common;
        full.donor_hints.aliases.insert(of_donor.hints.aliases.begin(), of_donor.hints.aliases.end());
        // One [anatomy] describes one rig: the head.
        if (donors.size() == 1 && (head.empty() || of_donor.applied.config != common.applied.config ||
                                   of_donor.applied.nearer_config != common.applied.nearer_config))
            full.donor_hints.anatomy = of_donor.hints.anatomy;
    }
    return full;
}

} // namespace morphkit::cli
