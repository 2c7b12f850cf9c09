#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/numbers.hpp"
#include "base/core/text.hpp"
#include "base/geometry/statistics.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/vrm.hpp"
#include "ops/validate/rule.hpp"

namespace morphkit {
namespace {

void check_default_weights(Check& check) {
    std::vector<std::string> names;
    for (const auto& [mesh, target] : raised_targets(check.face))
        if (const std::string& name = check.face.asset->meshes[mesh].targets[target].name;
            std::ranges::find(names, name) == names.end())
            names.push_back(name);
    if (names.empty()) return;
    Finding& finding = check.report(
        names.size() == 1 ? fmt::format("\"{}\" is not at zero in the rest pose", names[0])
                          : fmt::format("{} shapes are not at zero in the rest pose, such as \"{}\"",
                                        names.size(), names[0]));
    finding.value = names.size();
    finding.limit = 0;
    finding.unit = "shapes";
    finding.pose = names;
}

void check_scale(Check& check) {
    const double size = check.face.eye_distance_mm / life_size_mm, factor = std::max(size, 1 / size);
    if (factor <= check.limit()) return;
    Finding& finding = check.report(fmt::format(
        "the eyes are {}{} mm apart: {} times life size", check.anatomy().is_size_estimated ? "about " : "",
        plain_number(check.face.eye_distance_mm, 4), plain_number(size)));
    check.set_value(finding, factor);
}

std::string axis_name(Vec3 direction) {
    std::size_t axis = 0;
    for (const std::size_t other : {1, 2})
        if (std::abs(direction[other]) > std::abs(direction[axis])) axis = other;
    return fmt::format("{}{}{}", std::abs(direction[axis]) < 0.98F ? "roughly " : "",
                       direction[axis] < 0 ? '-' : '+', "XYZ"[axis]);
}

void check_orientation(Check& check) {
    const FaceFrame& frame = check.anatomy().frame;
    const Vec3 forward{0, 0, is_vrm_0(*check.face.asset) ? -1.0F : 1.0F};
    const double turn = std::max(angle_deg(to_double(frame.up), {0, 1, 0}),
                                 angle_deg(to_double(frame.forward), to_double(forward)));
    if (turn <= check.limit()) return;
    Finding& finding =
        check.report(fmt::format("the face looks along {} with {} up; it should look along {} with +Y up",
                                 axis_name(frame.forward), axis_name(frame.up), axis_name(forward)));
    check.set_value(finding, turn);
}

void check_certainty(Check& check) {
    const Inspection& face = check.face;
    if (face.anatomy ||
        std::ranges::none_of(check.shapes_to_judge(), [](const FaceShape* shape) { return shape->peak > 0; }))
        return;
    // Flat marks can spell out speech, but nothing says that they make ARKit's motions.
    const auto is_viseme = [](const StandardShape* shape) { return shape->group == ShapeGroup::visemes; };
    if (face.confidence.is_drawn_on && std::ranges::all_of(face.profile.shapes, is_viseme)) {
        Finding& finding = check.report(
            "the eyes and the mouth are flat marks, so the visemes were only found to act at the mouth");
        finding.severity = Severity::warning;
        finding.remedy = "Nothing, if the face is meant to be drawn on.";
        return;
    }
    const std::vector<std::string>& doubts = face.confidence.doubts;
    check.report(fmt::format("no face was found, so the shapes' motion could not be judged: {}",
                             doubts.empty() ? "neither they nor the surface show one"
                                            : "they suggest a face, but " + doubts[0]));
}

void check_textures(Check& check) {
    for (const Note& note : check.face.read_notes)
        if (note.code == "texture/missing") check.report(note.message);
}

void check_image_damage(Check& check) {
    for (const Note& note : check.face.read_notes)
        if (note.code == "texture/unreadable") check.report(note.message);
    for (const std::string& damage : check.face.image_damage)
        if (!damage.empty()) check.report(damage);
}

/// Each shape's motion on a lower LOD's skin, against that at the nearest places of the most detailed.
void check_lods(Check& check) {
    const Inspection& face = check.face;
    const Inspection* model = face.most_detailed;
    if (model == nullptr) return;
    if (!model->anatomy) return check.skip("it is not sure where the face of the most detailed LOD is");
    const auto skin_of = [](const Inspection& lod) {
        return triangles_where(lod.rig.triangles,
                               [&](std::uint32_t v) { return lod.anatomy->tissues[v] == Tissue::skin; });
    };
    const TriangleTree surface(model->rig.positions, skin_of(*model));
    // A simplified mesh keeps some of the very vertices, and of those that touch it may be any.
    std::multimap<std::array<float, 3>, std::uint32_t> at_place;
    const auto key_of = [](Vec3 at) { return std::array{at.x, at.y, at.z}; };
    for (std::uint32_t v = 0; v < model->rig.positions.size(); ++v)
        at_place.emplace(key_of(model->rig.positions[v]), v);
    std::vector<std::pair<std::uint32_t, SurfacePoint>> twins;
    for (const std::uint32_t v : vertices_of(check.anatomy(), Tissue::skin))
        if (const auto hit = surface.closest(face.rig.positions[v], check.anatomy().frame.eye_distance / 10))
            twins.emplace_back(v, hit->point);
    for (const FaceShape* shape : check.shapes_to_judge()) {
        const FaceShape& wanted = model->shapes[*shape->standard];
        // A median, since lips and lids that touch find twins on each other.
        std::vector<float> misses;
        for (const auto& [v, twin] : twins) {
            const Vec3 own = delta_at(shape->deltas, v);
            Vec3 theirs = delta_at(wanted.deltas, twin);
            for (auto [same, end] = at_place.equal_range(key_of(face.rig.positions[v])); same != end; ++same)
                if (const Vec3 other = delta_at(wanted.deltas, same->second);
                    length(own - other) < length(own - theirs))
                    theirs = other;
            if (const float size = std::max(length(own), length(theirs));
                size > std::max(shape->peak, wanted.peak) / 3)
                misses.push_back(length(own - theirs) / size);
        }
        if (const double miss_percent = 100 * median(misses); wanted.peak > 0 && miss_percent > check.limit())
            check.report(*shape,
                         fmt::format("{} differs by {:.0f}% from that of \"{}\"", shape->name(), miss_percent,
                                     model->name),
                         miss_percent, face.action(*shape).peak_vertex);
    }
}

} // namespace

std::vector<Rule> rig_rules() {
    using enum Severity;
    using enum Rule::Unit;
    constexpr auto effects = Rule::Stage::effects;
    return {
        {.id = "rig/default-weights",
         .severity = warning,
         .stage = effects,
         .run = check_default_weights,
         .summary = "The rest pose is not neutral",
         .explanation = "A shape that the app does not drive stays at its default weight. Body and identity "
                        "shapes may be set on purpose, so they are not reported. The exception is a mesh "
                        "whose weights all have the same value, which an exporter causes.",
         .remedy = "Zero the sliders before exporting.",
         .needs_anatomy = false},
        {.id = "face/uncertain",
         .severity = error,
         .stage = effects,
         .run = check_certainty,
         .summary = "morphkit is not sure where the face is",
         .explanation = "The shapes suggest where the face is. morphkit checks that against the lids, lips, "
                        "nose and chin, the symmetry, the skeleton and the file's axes. If too few of these "
                        "agree, it searches the surface for a face. If that fails too, the rules that need "
                        "the face are skipped. The rig is then rejected, because it could not be checked.",
         .remedy = "Check that the names are on the right shapes.",
         .needs_anatomy = false},
        {.id = "texture/missing",
         .severity = warning,
         .stage = effects,
         .run = check_textures,
         .summary = "A texture is missing",
         .explanation = "The file names an image that is not there.",
         .remedy = "Deliver the image beside the rig or embed it.",
         .needs_anatomy = false},
        {.id = "texture/damaged",
         .severity = error,
         .stage = effects,
         .run = check_image_damage,
         .summary = "A texture is cut short or corrupt",
         .explanation = "An engine would refuse the image, or draw part of it grey. An image in an "
                        "unsupported format gets this finding too.",
         .remedy = "Copy the image again, or save it as PNG or JPEG.",
         .needs_anatomy = false},
        {"lod/mismatch", warning, Rule::Stage::side_effects, check_lods,
         "A shape moves differently on a lower LOD",
         "The face would then jump when the engine switches. The limit is on the median difference where the "
         "shape moves most, as a share of that motion.",
         "Transfer the shape from the most detailed LOD again.", percent, 35},
        {"rig/orientation", warning, effects, check_orientation, "The face does not look along +Z with +Y up",
         "That is glTF's convention, and cameras and head tracking rely on it. VRM 0.x looks along -Z.",
         "Set the exporter's up and forward axes, or rotate the root.", degrees, 30},
        {"rig/scale", warning, effects, check_scale, "The head is far from life size",
         "glTF is in metres, and human eyes are about 64 mm apart. The limit is how many times larger or "
         "smaller the head may be. The other rules scale with the head, so they still hold.",
         "Check the exporter's unit.", ratio, 2.2},
    };
}

} // namespace morphkit
