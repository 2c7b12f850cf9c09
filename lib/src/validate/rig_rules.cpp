#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "geometry/transform.hpp"
#include "rig/vrm.hpp"
#include "validate/measures.hpp"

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
    Finding& finding = check.report(fmt::format("the eyes are {}{:.4g} mm apart: {:.3g} times life size",
                                                check.anatomy().is_size_estimated ? "about " : "",
                                                check.face.eye_distance_mm, size));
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
         .explanation =
             "A shape that the app does not drive stays at its default weight. Body and identity shapes may "
             "be set on purpose and are "
             "left alone, unless every weight of a mesh has one value, which is an exporter's doing.",
         .remedy = "Zero the sliders before exporting, or run: morphkit fix",
         .needs_anatomy = false},
        {"rig/orientation", warning, effects, check_orientation, "The face does not look along +Z with +Y up",
         "That is glTF's convention, and cameras and head tracking rely on it. VRM 0.x looks along -Z.",
         "Set the exporter's up and forward axes, or rotate the root.", degrees, 30},
        {"rig/scale", warning, effects, check_scale, "The head is far from life size",
         "glTF is in metres, and human eyes are about 64 mm apart. The limit is a factor either way. The "
         "other rules scale with the head, so they still hold.",
         "Check the exporter's unit, or give --unit when converting.", ratio, 2.2},
    };
}

} // namespace morphkit
