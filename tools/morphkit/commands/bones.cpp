#include "morphkit/bones.hpp"

#include "pipeline/runner.hpp"
#include "report/bones_report.hpp"

namespace morphkit::cli {
namespace {

/// A jaw or a pair of eyes alone is no face, so the shapes stay beside them.
constexpr double face_joint_correctives_mm = 0.1;
constexpr std::size_t most_joints = 1000;

/// NAME[=CLIP[@SECONDS]]
bones::ClipMoment parse_moment(const std::string& text) {
    const std::size_t equals = text.find('='), at = text.rfind('@');
    bones::ClipMoment moment{text.substr(0, equals)};
    if (moment.name.empty()) fail("\"{}\" starts with no name", printable(text));
    if (equals == std::string::npos) return moment;
    // Unity's clips are called Model@Walk.
    const bool has_time = at != std::string::npos && at > equals && at + 1 < text.size() &&
                          text.find_first_not_of("0123456789.", at + 1) == std::string::npos;
    moment.clip = text.substr(equals + 1, has_time ? at - equals - 1 : std::string::npos);
    if (has_time) moment.seconds = Flags::parse_amount(text.substr(at + 1));
    return moment;
}

/// SHAPE=JOINT:AXIS:DEGREES. A joint's name may hold colons of its own.
bones::JointTurn parse_turn(const std::string& text) {
    const std::size_t equals = text.find('='), last = text.rfind(':');
    if (equals == std::string::npos || equals == 0 || last == std::string::npos || last < equals + 4 ||
        text[last - 2] != ':' || text[last - 1] < 'x' || text[last - 1] > 'z')
        fail("\"{}\" is not SHAPE=JOINT:AXIS:DEGREES, such as jawOpen=Jaw:x:20", printable(text));
    bones::JointTurn turn{text.substr(0, equals), text.substr(equals + 1, last - equals - 3)};
    turn.axis[text[last - 1] - 'x'] = 1;
    turn.degrees = Flags::parse_number(text.substr(last + 1));
    return turn;
}

struct BonesSettings {
    std::optional<std::size_t> count, influences;
    std::optional<double> contact_weight;
    bones::JointOptions joints;
    bool bakes = false;
    bones::BakeOptions bake;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.group("Shapes to joints");
        flags.count("--count", count, "Joints to fit (default: 40, or 0 with --jaw or --eyes)");
        flags.count("--influences", influences, "The most joints on a vertex, up to 8 (default: 4)");
        flags.toggle("--jaw", joints.makes_jaw, "Make a jaw joint from the jaw's motion");
        flags.toggle("--eyes", joints.makes_eyes, "Make a joint in each eyeball");
        flags.number(
            "--correctives", joints.correctives_mm, "MM",
            "Keep as shapes what the joints miss by more (default: none; 0.1 if no joints are fitted)");
        flags.number("--contact-weight", contact_weight, "WEIGHT",
                     "How much more a miss counts where lids and lips meet (default: 0)");
        flags.group("Joints to shapes");
        flags.toggle("--bake", bakes,
                     "Bake the poses named below, or else pose clips, eye joints and a jaw joint");
        const auto repeated = [&](const char* name, auto& list, auto parse, const char* placeholder,
                                  const char* help) {
            flags
                .custom(
                    name, [&list, parse](const std::string& text) { list.push_back(parse(text)); },
                    placeholder, help)
                .repeated();
        };
        repeated("--pose", bake.poses, parse_moment, "SHAPE[=CLIP[@SECONDS]]",
                 "Add a moment of a clip to a shape");
        repeated("--turn", bake.turns, parse_turn, "SHAPE=JOINT:AXIS:DEGREES",
                 "Add a joint's turn about the world's x, y or z to a shape");
        repeated("--volume", bake.volumes, parse_moment, "JOINT[=CLIP[@SECONDS]]",
                 "Make a corrective for the volume that a joint loses, driven by its angle");
        common.declare_batch(flags);
        common.declare(flags);
    }

    /// Throws `Error` for flags that do not go together.
    bones::JointOptions joint_options() const {
        if (bakes && (count || influences || contact_weight || joints.correctives_mm || joints.makes_jaw ||
                      joints.makes_eyes))
            fail_usage("--bake makes shapes, and takes none of the flags that make joints");
        if (!bakes && !(bake.poses.empty() && bake.turns.empty() && bake.volumes.empty()))
            fail_usage("--pose, --turn and --volume need --bake");
        bones::JointOptions options = joints;
        const bool has_face_joints = joints.makes_jaw || joints.makes_eyes;
        options.count = count.value_or(has_face_joints ? 0 : options.count);
        options.influences = influences.value_or(options.influences);
        options.contact_weight = contact_weight.value_or(0);
        if (options.count > most_joints || (options.count == 0 && !has_face_joints))
            fail_usage("--count must be from 1 to {}", most_joints);
        if (options.influences < 1 || options.influences > 8) fail_usage("--influences must be from 1 to 8");
        if (options.contact_weight > 1000) fail_usage("--contact-weight must be at most 1000");
        if (options.count == 0 && !options.correctives_mm) options.correctives_mm = face_joint_correctives_mm;
        return options;
    }
};

FileResult trade_one(Job& job, const BonesSettings& settings) {
    Loaded loaded = job.load();
    const RigSizes before =
        rig_sizes(loaded.asset, audit(loaded, job.task.input, job.settings.read, {.quick = true}));
    bones::JointOptions joints = settings.joint_options();
    bones::BakeOptions bake = settings.bake;
    joints.hints = bake.hints = job.settings.hints;
    job.stage(settings.bakes ? "baking" : "fitting joints to");
    const bones::BonesResult traded = settings.bakes ? joints_to_shapes(std::move(loaded.asset), bake)
                                                     : shapes_to_joints(std::move(loaded.asset), joints);
    job.note(traded.notes);
    RigSizes after = rig_sizes(traded.asset, audit(traded.asset, {.quick = true}));
    after.file = job.write(traded.asset);
    return {.text = printable(fmt::format("{} -> {}: ", job.task.input.string(), job.task.output.string())) +
                    trade_text(traded, settings.bakes, before, after, job.settings.verbose),
            .json = trade_json(traded, before, after)};
}

int run_bones(const Invocation& invocation) {
    const auto settings = settings_of<BonesSettings>(invocation);
    settings.joint_options(); // A bad setting should fail once, not for each file.
    return run_batch(invocation, settings, trade_one);
}

} // namespace

Command bones_command() {
    return {"bones",
            "Trade shapes for joints and back, or mix the two",
            {"hero.glb --count 40 --correctives 0.5 -o hybrid.glb", "hybrid.glb --bake -o arkit.glb"},
            "output count correctives bake",
            flags_of<BonesSettings>,
            run_bones};
}

} // namespace morphkit::cli
