#include "bones/bones.hpp"

#include "audit/audit.hpp"
#include "batch.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "pages.hpp"
#include "report/table.hpp"

namespace morphkit::cli {
namespace {

/// A jaw or a pair of eyes alone is no face, so the shapes stay beside them.
constexpr double face_joint_correctives_mm = 0.1;
constexpr std::size_t most_joints = 1000;
constexpr std::size_t most_clips_listed = 8;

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
    BatchSettings batch;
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
                .kind = Flags::Kind::list;
        };
        repeated("--pose", bake.poses, parse_moment, "SHAPE[=CLIP[@SECONDS]]",
                 "Add a moment of a clip to a shape");
        repeated("--turn", bake.turns, parse_turn, "SHAPE=JOINT:AXIS:DEGREES",
                 "Add a joint's turn about the world's x, y or z to a shape");
        repeated("--volume", bake.volumes, parse_moment, "JOINT[=CLIP[@SECONDS]]",
                 "Make a corrective for the volume that a joint loses, driven by its angle");
        flags.group("Options");
        batch.declare(flags);
        common.declare(flags);
    }

    /// Throws `Error` for flags that do not go together.
    bones::JointOptions joint_options() const {
        if (bakes && (count || influences || contact_weight || joints.correctives_mm || joints.makes_jaw ||
                      joints.makes_eyes))
            fail("--bake makes shapes, and takes none of the flags that make joints");
        if (!bakes && !(bake.poses.empty() && bake.turns.empty() && bake.volumes.empty()))
            fail("--pose, --turn and --volume need --bake");
        bones::JointOptions options = joints;
        const bool has_face_joints = joints.makes_jaw || joints.makes_eyes;
        options.count = count.value_or(has_face_joints ? 0 : options.count);
        options.influences = influences.value_or(options.influences);
        options.contact_weight = contact_weight.value_or(0);
        if (options.count > most_joints || (options.count == 0 && !has_face_joints))
            fail("--count must be from 1 to {}", most_joints);
        if (options.influences < 1 || options.influences > 8) fail("--influences must be from 1 to 8");
        if (options.contact_weight > 1000) fail("--contact-weight must be at most 1000");
        if (options.count == 0 && !options.correctives_mm) options.correctives_mm = face_joint_correctives_mm;
        return options;
    }
};

struct Sizes {
    std::uint64_t file = 0;
    std::uint64_t morph = 0; ///< Of the file, or of its plain conversion if it is not glTF.
    std::uint64_t gpu = 0;
};

/// On the GPU: three.js's morph textures, two bytes and a float for each influence, and a matrix for each
/// joint.
Sizes sizes_of(const Loaded& loaded, const fs::path& path, const ReadOptions& read) {
    const Audit audited = audit(loaded, path, read, {.quick = true});
    Sizes sizes{.file = audited.file_bytes, .gpu = audited.gpu_bytes.at(engines().front().id)};
    for (const ShapeAudit& shape : audited.shapes) sizes.morph += shape.weight.bytes;
    for (const Mesh& mesh : loaded.asset.meshes)
        for (const VertexSet& set : mesh.vertex_sets) sizes.gpu += 6 * set.weights.size();
    for (const Skin& skin : loaded.asset.skins) sizes.gpu += 64 * skin.joints.size();
    return sizes;
}

std::string trade_text(const bones::Traded& traded, bool is_baked, const Sizes& before, const Sizes& after) {
    const bones::Errors all = overall_errors(traded);
    std::string text =
        is_baked ? counted(traded.shapes.size(), "shape") + " baked"
                 : counted(traded.shapes.size(), "shape") + " on " + counted(traded.joints.size(), "joint");
    if (traded.correctives > 0) text += ", with " + counted(traded.correctives, "corrective");
    text += fmt::format("\n  error: mean {:.3f} mm, max {:.3f} mm in {}\n", all.mean_mm, all.max_mm,
                        printable(all.name));
    for (std::size_t c = 0; c < std::min(traded.clips.size(), most_clips_listed); ++c)
        text += fmt::format("  over the clip \"{}\": mean {:.3f} mm, max {:.3f} mm\n",
                            printable(traded.clips[c].name), traded.clips[c].mean_mm, traded.clips[c].max_mm);
    if (traded.clips.size() > most_clips_listed)
        text += fmt::format("  and {} more clips; the JSON lists them\n",
                            traded.clips.size() - most_clips_listed);
    Table table{{"", "before", "after"},
                {"file", format_bytes(before.file), format_bytes(after.file)},
                {"shapes in it", format_bytes(before.morph), format_bytes(after.morph)},
                {"GPU, shapes and skin", format_bytes(before.gpu), format_bytes(after.gpu)}};
    for (const bones::GapChange& gap : traded.gaps)
        table.push_back({"gap under " + gap.name, fmt::format("{:.2f} mm", gap.before_mm),
                         fmt::format("{:.2f} mm", gap.after_mm)});
    return text + table_text(table);
}

Json errors_json(const bones::Errors& errors) {
    return {{"mean_error_mm", short_number(float(errors.mean_mm))},
            {"max_error_mm", short_number(float(errors.max_mm))}};
}

Json trade_json(const bones::Traded& traded, const Sizes& before, const Sizes& after) {
    Json json = errors_json(overall_errors(traded));
    json.update({{"joints", traded.joints}, {"correctives", traded.correctives}, {"gaps", Json::array()}});
    for (const auto& [key, list] : {std::pair{"shapes", &traded.shapes}, {"clips", &traded.clips}}) {
        json[key] = Json::array();
        for (const bones::Errors& errors : *list)
            json[key].emplace_back(errors_json(errors))["name"] = errors.name;
    }
    for (const bones::GapChange& gap : traded.gaps)
        json["gaps"].push_back({{"shape", gap.name},
                                {"before_mm", short_number(float(gap.before_mm))},
                                {"after_mm", short_number(float(gap.after_mm))}});
    for (const auto& [key, sizes] : {std::pair{"before", before}, {"after", after}})
        json[key] = {{"file_bytes", sizes.file}, {"morph_bytes", sizes.morph}, {"gpu_bytes", sizes.gpu}};
    return json;
}

FileResult trade_one(const BatchItem& item, Loaded loaded, const BonesSettings& settings,
                     const FaceHints& face) {
    note_unpacking(item.input, loaded, settings.common);
    const Sizes before = sizes_of(loaded, item.input, settings.common.read);
    bones::JointOptions joints = settings.joint_options();
    bones::BakeOptions bake = settings.bake;
    joints.face = bake.face = face;
    const bones::Traded traded = settings.bakes ? joints_to_shapes(std::move(loaded.asset), bake)
                                                : shapes_to_joints(std::move(loaded.asset), joints);
    write_asset(traded.asset, item.output);
    const Sizes after =
        sizes_of(read_asset(item.output, settings.common.read), item.output, settings.common.read);

    for (const Note& note : traded.notes)
        print_note(item.input, loaded.notes.emplace_back(note), settings.common);
    FileResult result{.text =
                          printable(fmt::format("{} -> {}: ", item.input.string(), item.output.string())) +
                          trade_text(traded, settings.bakes, before, after),
                      .json = trade_json(traded, before, after)};
    result.json["notes"] = notes_json(loaded.notes);
    return result;
}

int run_bones(const Invocation& invocation) {
    const auto settings = settings_of<BonesSettings>(invocation);
    settings.joint_options(); // A bad setting should fail once, not for each file.
    const auto near = [&](const fs::path& input) { return settings_near<BonesSettings>(invocation, input); };
    return run_batch(
        invocation, settings.batch, settings.common,
        [&](const fs::path& input) { return near(input).common; },
        [&](const BatchItem& item, Loaded loaded) {
            const ValidateOptions configured = configured_validation(invocation, item.input);
            return trade_one(item, std::move(loaded), near(item.input),
                             {configured.aliases, configured.anatomy});
        });
}

} // namespace

Command bones_command() {
    return {"bones", "Trade shapes for joints and back, or mix the two",
            "morphkit bones hero.glb --count 40 --correctives 0.5 -o hybrid.glb\n"
            "  morphkit bones hybrid.glb --bake -o arkit.glb",
            flags_of<BonesSettings>, run_bones};
}

} // namespace morphkit::cli
