// Rules for the normals, which decide the shading.
#include <algorithm>

#include "base/core/fail.hpp"
#include "ops/validate/rule.hpp"

namespace morphkit {
namespace {

/// Above this many, faulty normals have one cause and get one finding.
constexpr std::size_t most_normals_listed = 3;

/// Calls `report(shape, subject)` for each shape, or once for the largest if they are many.
template <typename Report>
void report_together(std::vector<const FaceShape*> shapes, Report report) {
    if (shapes.size() <= most_normals_listed) {
        for (const FaceShape* shape : shapes) report(*shape, shape->name());
        return;
    }
    const FaceShape& largest = **std::ranges::max_element(shapes, {}, &FaceShape::peak);
    report(largest, fmt::format("{} and {} more", largest.name(), shapes.size() - 1)).shape.clear();
}

void check_whole_normals(Check& check) {
    std::vector<const FaceShape*> shapes = check.shapes_to_judge();
    std::erase_if(shapes,
                  [&](const FaceShape* shape) { return !has_whole_normals(check.face, shape->deltas); });
    report_together(shapes, [&](const FaceShape& shape, const std::string& subject) -> Finding& {
        return check.report(shape, fmt::format("under {}, the normal deltas are whole normals", subject));
    });
}

void check_rest_normals(Check& check) {
    const std::vector<NormalMisses>& misses = check.face.normal_misses;
    const auto nearest = std::ranges::min_element(
        misses, {}, [](const NormalMisses& miss) { return miss.of_rest.value_or(1); });
    const double miss = nearest->of_rest.value_or(1);
    if (miss >= check.limit()) return;
    const FaceShape& shape = check.face.shapes.all[nearest - misses.begin()];
    Finding& finding =
        check.report(fmt::format("the normals at rest are those of the face under {}", shape.name()));
    check.set_value(finding, miss);
    check.set_place(finding, {}, check.face.action(shape).peak_vertex);
}

void check_stale_normals(Check& check) {
    const Inspection& face = check.face;
    if (std::ranges::all_of(face.rig.normals, [](Vec3 normal) { return normal == Vec3{}; }))
        return check.skip("the meshes have no normals");
    if (!has_normal_deltas(face)) {
        check.inform("no shape has normal deltas, so shading stays that of the neutral").remedy =
            "Nothing, if they were left out to save space. Otherwise export with shape normals.";
        return;
    }
    const auto miss_of = [&](const FaceShape& shape) {
        return face.normal_misses[&shape - face.shapes.all.data()].of_deltas.value_or(0);
    };
    std::vector<const FaceShape*> stale = check.shapes_to_judge();
    std::erase_if(stale, [&](const FaceShape* shape) {
        return miss_of(*shape) <= check.limit() || has_whole_normals(face, shape->deltas);
    });
    report_together(stale, [&](const FaceShape& shape, const std::string& subject) -> Finding& {
        return check.report(shape, fmt::format("under {}, the normals do not turn with the surface", subject),
                            miss_of(shape), face.action(shape).peak_vertex);
    });
}

} // namespace

std::vector<Rule> normal_rules() {
    using enum Severity;
    using enum Rule::Unit;
    using Stage = Rule::Stage;
    return {
        {.id = "normals/not-deltas",
         .severity = warning,
         .stage = Stage::effects,
         .run = check_whole_normals,
         .summary = "A shape holds whole normals in place of deltas",
         .explanation = "Engines add them to the rest normals, so the shading follows the shape too weakly. "
                        "It gets worse with each shape that is on.",
         .remedy = "Export differences.",
         .needs_anatomy = false},
        {"normals/rest", warning, Stage::effects, check_rest_normals,
         "The rest normals were taken from a pose",
         "The neutral then shades as if that shape were raised. The limit is on how closely the normals "
         "match that pose: 0 is an exact match, and 1 is no match.",
         "Zero the sliders, and recompute the normals before exporting.", ratio, 0.5},
        {"normals/stale", warning, Stage::side_effects, check_stale_normals,
         "Normal deltas do not match the motion",
         "The shape then shades as if it had not moved. The limit is on the median error where the skin "
         "turns: 0 is exact, and 1 is as bad as having no normal deltas. If more than three shapes fail, "
         "they share one finding. A rig with no normal deltas at all is only noted as info.",
         "Export with shape normals.", ratio, 0.85},
    };
}

} // namespace morphkit
