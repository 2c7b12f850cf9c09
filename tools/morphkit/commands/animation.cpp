#include "commands/animation.hpp"

#include "morphkit/vrm.hpp"

namespace morphkit::cli {
namespace {

std::string listed(std::string_view what, std::vector<std::string> names, bool lists_all) {
    const std::size_t count = names.size(), most_named = lists_all ? count : 8;
    names.resize(std::min(count, most_named));
    return count == 0 ? ""
                      : printable(fmt::format(
                            "    {}: {}{}", what, joined(names),
                            count > most_named ? fmt::format(" and {} more", count - most_named) : "")) +
                            "\n";
}

void describe_take(const std::string& name, const Take& take, FileResult& result) {
    result.text += printable(
        fmt::format("  {}: {:.2f} s, {}", name, take.times.back(), counted(take.times.size(), "frame")));
    result.json["clips"].push_back(
        {{"name", name}, {"seconds", take.times.back()}, {"frames", take.times.size()}});
}

void describe_clip(const AnimatedClip& clip, bool is_verbose, FileResult& result) {
    result.text += (clip.keys > 0 ? fmt::format(", {} kept\n", counted(clip.keys, "key")) : "\n") +
                   listed("joints turned", clip.joints, is_verbose) +
                   listed("joints that the rig lacks", clip.unmatched_joints, is_verbose) +
                   listed("curves that drive nothing", clip.unused_curves, is_verbose) +
                   listed("shapes that nothing drives",
                          clip.keys > 0 ? clip.undriven_shapes : std::vector<std::string>{}, is_verbose);
    if (clip.lip_closures + clip.blinks > 0)
        result.text += fmt::format("    mended: {} and {}\n", counted(clip.lip_closures, "lip closure"),
                                   counted(clip.blinks, "blink"));
    Json& json = result.json["clips"].back();
    json.update({{"keys", clip.keys},
                 {"joints", clip.joints},
                 {"lip_closures", clip.lip_closures},
                 {"blinks", clip.blinks},
                 {"unmatched_joints", clip.unmatched_joints},
                 {"unused_curves", clip.unused_curves},
                 {"undriven_shapes", clip.undriven_shapes},
                 {"notes", notes_json(clip.notes)}});
    if (!clip.mean_error_mm || !clip.max_error_mm) return;
    result.text += fmt::format("    on joints: mean {:.3f} mm, max {:.3f} mm from the sum of the poses\n",
                               *clip.mean_error_mm, *clip.max_error_mm);
    json.update({{"mean_error_mm", short_number(float(*clip.mean_error_mm))},
                 {"max_error_mm", short_number(float(*clip.max_error_mm))}});
}

} // namespace

void declare_animation(Flags& flags, std::optional<double>& max_error_mm, std::string_view usual_mm,
                       CommonSettings& common) {
    common.declare_output(flags, "The rig with its clips, or the take alone as .csv or .vrma").required();
    flags.number("--max-error", max_error_mm, "MM",
                 fmt::format("How far dropping keys may move a vertex (default: {} at life size)", usual_mm));
    common.declare_in_place(flags);
    common.declare_engine(flags);
    common.declare_page(flags);
}

FileResult save_takes(Job& job, Asset asset, const std::vector<Take>& takes, AnimateOptions options) {
    const fs::path& output = job.task.output;
    FileResult result{.text = headline(job.task.input, output),
                      .json = {{"output", output.string()}, {"clips", Json::array()}}};
    options.hints = job.hints_for(asset);
    const bool is_csv = extension_of(output) == ".csv", is_vrma = extension_of(output) == ".vrma";
    const char* kind = is_csv ? "CSV" : "VRM Animation";
    if ((is_csv || is_vrma) && takes.size() > 1)
        fail_usage("{}: a {} holds one take, and there are {}; give --layer to join them", output.string(),
                   kind, takes.size());
    if ((is_csv || is_vrma) && !job.task.page.empty())
        fail_usage("--html shows a rig, and the output is a {}", kind);
    if (is_vrma) {
        const VrmAnimation animation = vrm_animation(asset, takes[0], options);
        job.files().add(output, animation.file);
        job.note(animation.clip.name, animation.clip.notes);
        describe_take(takes[0].name, takes[0], result);
        describe_clip(animation.clip, job.settings.verbose, result);
        return result;
    }
    if (is_csv) {
        job.files().add(output, bytes_of(take_csv(options.closes_lips || options.closes_lids
                                                      ? fitted_to_rig(asset, takes[0], options)
                                                      : takes[0])));
        describe_take(takes[0].name, takes[0], result);
        result.text += "\n";
        return result;
    }
    job.stage("animating");
    const Animated animated = animate(std::move(asset), takes, options);
    for (std::size_t i = 0; i < takes.size(); ++i) {
        const AnimatedClip& clip = animated.clips[i];
        job.note(clip.name, clip.notes);
        describe_take(clip.name, takes[i], result);
        describe_clip(clip, job.settings.verbose, result);
    }
    job.write(animated.asset);
    return result;
}

} // namespace morphkit::cli
