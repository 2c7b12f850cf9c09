// Rules that hold one shape against what its name promises.
#include <algorithm>
#include <utility>

#include "base/core/fail.hpp"

#include "base/geometry/transform.hpp"
#include "face/measure/gaps.hpp"
#include "face/trace/joints.hpp"
#include "ops/validate/describe.hpp"

namespace morphkit {
namespace {

/// In eye distances: a shape whose middle is this far across the midline is on that side.
constexpr float clearly_across = 0.08F;
/// Mean motion shorter than this, of a possible 1, has no direction to judge.
constexpr float coherent = 0.25F;
/// In eye distances. Lids that are only dragged this far by the eye say nothing of its direction.
constexpr float faint = 0.02F;

double peak_mm(const FaceShape& shape) {
    return mm_per_metre * shape.peak;
}

std::uint32_t peak_vertex(const FaceShape& shape) {
    const auto longest =
        std::ranges::max_element(shape.deltas.positions, {}, [](Vec3 delta) { return dot(delta, delta); });
    return shape.deltas.vertices[longest - shape.deltas.positions.begin()];
}

/// The joint that does what a still shape would, or `none`.
int joint_standing_in(const Inspection& face, const StandardShape& shape) {
    if (!face.anatomy) return none;
    if (is_gaze(shape)) return face.anatomy->eyes[eye_of(shape)].joint;
    if (shape.group == ShapeGroup::jaw && is_jaw_on_joint(*face.anatomy, face.shapes))
        return face.anatomy->jaw_joint;
    const bool has_own_joint = face.anatomy->tongue_joint != face.anatomy->teeth_joint &&
                               face.anatomy->tongue_joint != face.anatomy->jaw_joint;
    return shape.group == ShapeGroup::tongue && has_own_joint ? face.anatomy->tongue_joint : none;
}

bool rests_shut(const Inspection& face) {
    constexpr float hairline = 0.02F;
    return !face.anatomy || lip_gap(face.rig, *face.anatomy, face.rig.positions).size < hairline;
}

void check_dead(Check& check) {
    for (const FaceShape* shape : check.all_shapes_to_judge()) {
        if (peak_mm(*shape) >= check.limit() || shape->name() == "viseme_sil") continue;
        if (shape->name() == "viseme_PP" && rests_shut(check.face)) {
            check.inform("viseme_PP moves nothing; the resting mouth is shut already").shape = shape->name();
            continue;
        }
        if (const int joint = joint_standing_in(check.face, *shape->standard); joint != none) {
            check
                .inform(fmt::format("{} moves nothing; the joint \"{}\" drives that part", shape->name(),
                                    node_name(*check.face.asset, joint)))
                .shape = shape->name();
            continue;
        }
        Finding& finding =
            check.report(*shape, shape->peak == 0 ? fmt::format("{} moves nothing", shape->name())
                                                  : fmt::format("{} moves nothing further than {:.3f} mm",
                                                                shape->name(), peak_mm(*shape)));
        check.set_value(finding, peak_mm(*shape));
        // Without a face, nobody knows whether a joint turns the eye.
        if (!check.face.anatomy && is_gaze(*shape->standard) && !check.face.asset->skins.empty())
            finding.severity = Severity::warning;
    }
}

/// How well a shape does what its name says, from -1 to 1.
float fitness(const Inspection& face, const FaceShape& shape) {
    if (!face.anatomy || find_standard(shape.name()) == nullptr) return 0;
    return dot(normalized(face.action(shape).direction),
               normalized(expectation_of(*shape.standard).direction));
}

/// False as soon as the two, scaled to unit length, prove further apart than that cosine allows. Most pairs
/// do so within a few vertices.
bool may_be_alike(const Shape& a, double a_size, const Shape& b, double b_size, double cosine) {
    double spare = 2 - 2 * cosine + 1e-4;
    for (std::size_t i = 0, j = 0; i < a.vertices.size() && j < b.vertices.size() && spare >= 0;) {
        const std::uint32_t v = std::min(a.vertices[i], b.vertices[j]);
        Vec3d apart;
        if (a.vertices[i] == v) apart += to_double(a.positions[i++]) * (1 / a_size);
        if (b.vertices[j] == v) apart -= to_double(b.positions[j++]) * (1 / b_size);
        spare -= dot(apart, apart);
    }
    return spare >= 0;
}

void check_copies(Check& check) {
    const std::vector<const FaceShape*> shapes = check.all_shapes_to_judge();
    std::vector<double> sizes;
    std::vector<Vec3> sums;
    for (const FaceShape* shape : shapes) {
        sizes.push_back(std::sqrt(dot(shape->deltas, shape->deltas)));
        Vec3& sum = sums.emplace_back();
        for (const Vec3 delta : shape->deltas.positions) sum += delta;
    }
    std::vector<bool> is_reported(shapes.size());
    for (std::size_t a = 0; a < shapes.size(); ++a) {
        for (std::size_t b = a + 1; b < shapes.size() && !is_reported[a]; ++b) {
            if (sizes[a] == 0 || sizes[b] == 0 || is_reported[b] || dot(sums[a], sums[b]) < 0 ||
                !may_be_alike(shapes[a]->deltas, sizes[a], shapes[b]->deltas, sizes[b], check.limit()))
                continue;
            const double cosine = dot(shapes[a]->deltas, shapes[b]->deltas) / (sizes[a] * sizes[b]);
            // Lids that follow the gaze are often a share of the blink, and one viseme of another.
            const auto may_be_share = [](const FaceShape* shape) {
                return is_gaze(*shape->standard) || shape->standard->group == ShapeGroup::visemes;
            };
            const bool is_scaled = std::abs(sizes[a] / sizes[b] - 1) > 0.02;
            if (cosine <= check.limit() ||
                (is_scaled && (may_be_share(shapes[a]) || may_be_share(shapes[b]))))
                continue;
            if (is_gaze(*shapes[a]->standard) != is_gaze(*shapes[b]->standard) &&
                std::min(fitness(check.face, *shapes[a]), fitness(check.face, *shapes[b])) > 0.5F)
                continue;
            const auto [copy, original] = fitness(check.face, *shapes[a]) < fitness(check.face, *shapes[b])
                                              ? std::pair(a, b)
                                              : std::pair(b, a);
            is_reported[copy] = true;
            check.report(*shapes[copy],
                         fmt::format("{} is a {}copy of {}", shapes[copy]->name(), is_scaled ? "scaled " : "",
                                     shapes[original]->name()),
                         cosine, peak_vertex(*shapes[copy]));
        }
    }
}

void check_sides(Check& check) {
    for (const FaceShape* shape : check.shapes_to_judge()) {
        const Side side = side_of(*shape->standard);
        const Action& action = check.face.action(*shape);
        if (side == Side::centre || action.peak == 0) continue;
        const bool slides = is_sideways(*shape->standard);
        const bool is_wrong = slides ? action.direction.x < -coherent
                                     : action.side * (side == Side::left ? 1.0F : -1.0F) < -clearly_across;
        if (!is_wrong) continue;
        Finding& finding = check.report(*shape, fmt::format("{} {} the character's {}", shape->name(),
                                                            slides ? "moves toward" : "acts on",
                                                            side == Side::left ? "right" : "left"));
        check.set_place(finding, *shape, action.peak_vertex);
        if (slides && shape->standard->group == ShapeGroup::mouth) {
            finding.severity = Severity::warning;
            finding.remedy =
                "Swap mouthLeft and mouthRight, unless they are reversed on purpose to suit a capture app.";
        }
    }
}

std::string way_of(const StandardShape& shape, Vec3 direction) {
    const Vec3 size{std::abs(direction.x), std::abs(direction.y), std::abs(direction.z)};
    if (size.z > std::max(size.x, size.y)) return direction.z > 0 ? "forward" : "backward";
    if (size.x > size.y) return direction.x > 0 ? "outward" : "inward";
    if (expectation_of(shape).is_squeeze) return direction.y > 0 ? "the lids together" : "the lids apart";
    return direction.y > 0 ? "up" : "down";
}

/// Whether a shape that goes astray is not inverted, and goes as its mirror does.
bool is_style(const Check& check, const FaceShape& shape) {
    constexpr float inverted = -0.5F, alike = 0.4F;
    const float own = fitness(check.face, shape);
    const FaceShape& mirror = check.face.shapes[mirror_of(*shape.standard)];
    return own > inverted && (mirror.peak == 0 || fitness(check.face, mirror) - own < alike);
}

void check_directions(Check& check) {
    for (const FaceShape* shape : check.shapes_to_judge()) {
        const Expectation& expected = expectation_of(*shape->standard);
        const Action& action = check.face.action(*shape);
        const bool is_corrective =
            joint_standing_in(check.face, *shape->standard) != none && !is_gaze(*shape->standard);
        const bool has_no_tongue = shape->standard->group == ShapeGroup::tongue &&
                                   check.anatomy().tissues[action.peak_vertex] != Tissue::tongue;
        if (shape->peak == 0 || shape->name() == "viseme_sil" || is_corrective || has_no_tongue) continue;
        const bool is_faint = is_gaze(*shape->standard) && check.to_mm(faint) > peak_mm(*shape);
        const bool is_viseme = shape->standard->group == ShapeGroup::visemes;
        // Some visemes are made by the tongue alone.
        if (check.to_mm(action.own_peak) < (is_viseme ? check.to_mm(action.peak) : peak_mm(*shape)) / 20) {
            Finding& finding = check.report(
                *shape,
                fmt::format("{} should {}, but moves that place {:.1f} mm and another {:.1f} mm",
                            shape->name(), expected.action, check.to_mm(action.own_peak), peak_mm(*shape)));
            check.set_place(finding, *shape, peak_vertex(*shape));
        } else if (!is_faint && length(action.direction) > coherent &&
                   fitness(check.face, *shape) < expected.least_cosine) {
            Finding& finding =
                check.report(*shape, fmt::format("{} should {}, but moves {}", shape->name(), expected.action,
                                                 way_of(*shape->standard, action.direction)));
            check.set_place(finding, *shape, action.peak_vertex);
            if (is_style(check, *shape)) finding.severity = Severity::warning;
        }
    }
}

void check_symmetry(Check& check) {
    for (const FaceShape* weak : check.shapes_to_judge()) {
        const FaceShape& strong = check.face.shapes[mirror_of(*weak->standard)];
        const Action &own = check.face.action(*weak), &other = check.face.action(strong);
        if (!check.can_judge(strong) || other.own_peak < faint ||
            other.own_peak <= check.limit() * own.own_peak)
            continue;
        if (check.has_found("eye/blink-gap", *weak) || check.has_found("shape/range", strong) ||
            own.own_peak == 0)
            continue;
        Finding& finding =
            check.report(*weak,
                         fmt::format("{} moves {:.1f} mm, and {} {:.1f} mm", weak->name(),
                                     check.to_mm(own.own_peak), strong.name(), check.to_mm(other.own_peak)),
                         other.own_peak / own.own_peak, own.peak_vertex);
        finding.pose.push_back(strong.name());
    }
}

void report_offset(Check& check) {
    const FaceShape offset{check.face.offset.sharers[0], {}, check.face.offset.deltas};
    const std::uint32_t vertex = peak_vertex(offset);
    const double size_mm = mm_per_metre * length(delta_at(offset.deltas, vertex));
    Finding& finding = check.report(offset,
                                    fmt::format("{} shapes all move \"{}\" by the same {:.1f} mm",
                                                check.face.offset.sharers.size(),
                                                part_of(check.face.rig, vertex).name, size_mm),
                                    size_mm, vertex);
    finding.pose = {std::exchange(finding.shape, "")};
    finding.limit = 0;
    finding.remedy = "The neutral was probably edited after the shapes were made. Make them again.";
}

void check_strays(Check& check) {
    if (!check.face.offset.sharers.empty()) report_offset(check);
    for (const FaceShape* shape : check.shapes_to_judge()) {
        const Expectation& expected = expectation_of(*shape->standard);
        const bool keeps_to_side =
            side_of(*shape->standard) != Side::centre && !is_sideways(*shape->standard);
        const Eye& own_eye = check.anatomy().eyes[eye_of(*shape->standard)];
        std::vector<std::pair<double, std::uint32_t>> strays;
        for (std::size_t i = 0; i < shape->deltas.vertices.size(); ++i) {
            const std::uint32_t v = shape->deltas.vertices[i];
            const double size_mm = mm_per_metre * length(shape->deltas.positions[i]);
            if (size_mm <= std::max(check.limit(), peak_mm(*shape) / 10)) continue;
            // A cartoon's eyeball may reach far beyond the lids, inside the head.
            if (is_gaze(*shape->standard) && std::ranges::binary_search(own_eye.ball, v)) continue;
            const Vec3 at = as_expected_for(*shape->standard, check.anatomy(),
                                            check.anatomy().frame.to_face(check.face.rig.positions[v]));
            // One side of the mouth drags the other along, but not this much.
            const bool is_across = keeps_to_side && at.x < -0.3F && size_mm > 0.6 * peak_mm(*shape);
            if (is_across || at.y < expected.lowest || at.y > expected.highest || std::abs(at.x) > 2.5F ||
                at.z < -3)
                strays.emplace_back(size_mm, v);
        }
        if (strays.size() < 3) continue;
        const auto [size_mm, vertex] = std::ranges::max(strays);
        check.report(*shape,
                     fmt::format("{} moves {} vertices outside its region, by up to {:.1f} mm", shape->name(),
                                 strays.size(), size_mm),
                     size_mm, vertex);
    }
}

void check_ranges(Check& check) {
    for (const FaceShape* shape : check.shapes_to_judge())
        if (peak_mm(*shape) > check.limit() * (shape->standard->group == ShapeGroup::tongue ? 1.5 : 1))
            check.report(*shape,
                         fmt::format("{} moves a vertex {:.1f} mm; the eyes are {:.1f} mm apart",
                                     shape->name(), peak_mm(*shape), check.face.eye_distance_mm),
                         peak_mm(*shape), peak_vertex(*shape));
}

} // namespace

std::vector<Rule> shape_rules() {
    using enum Severity;
    using enum Rule::Unit;
    using Stage = Rule::Stage;
    return {
        {"shape/dead", error, Stage::life, check_dead, "A shape moves nothing",
         "The name is there, but no vertex of any mesh moves as far as the limit. If a joint drives that "
         "part, as is usual for gaze, this is only noted as info. The same goes for viseme_PP, if the mouth "
         "is shut at rest.",
         "Sculpt the shape, or check that its target mesh was exported.", eye_distances, 0.002, false},
        {"shape/copy", error, Stage::copies, check_copies, "Two shapes make the same motion",
         "The limit is on the cosine between their deltas; distinct shapes reach 0.97. Of the two, the shape "
         "that fits its name worse is reported. A gaze shape may copy a lid shape, and a viseme may be a "
         "scaled copy of another.",
         "Sculpt the shape in its own right.", ratio, 0.998, false},
        {"shape/side", error, Stage::sides, check_sides, "A left shape is on the right, or the reverse",
         "Left is the character's own left. Reversed mouthLeft and mouthRight are only a warning, because "
         "some rigs reverse them to suit a capture app.",
         "Swap the two names."},
        {"shape/direction", error, Stage::directions, check_directions,
         "A shape does not do what its name says",
         "Each of the 52 has a region that must move, and a direction that it must move in. Gaze is read "
         "from the eyeball, or from the lids if the ball stays still. The margin is wide. If the left and "
         "right shapes both stray in the same way, it is only a warning. An inverted or misnamed shape is an "
         "error.",
         "Check that the shape has the right name, and was not made from the wrong base."},
        {"shape/asymmetric", warning, Stage::side_effects, check_symmetry,
         "One side of a pair is much weaker",
         "The limit is on the ratio of the two sides' largest motions. A lopsided neutral does not affect "
         "that ratio. The weaker side is reported.",
         "Even out the two sides.", ratio, 1.6},
        {"shape/stray", warning, Stage::effects, check_strays, "A shape moves something outside its region",
         "For example, a mouth shape lifts the brows, or a left shape moves the right side just as much. If "
         "many shapes share one offset, it is reported once. Such an offset grows with every shape that is "
         "on.",
         "Reset those vertices to the neutral; another slider may have been up when the shape was saved.",
         eye_distances, 0.04},
        {"shape/range", warning, Stage::effects, check_ranges, "A shape moves further than a face can",
         "The widest jaws drop about three quarters of the eye distance. tongueOut may move 1.5 times the "
         "limit.",
         "Check that the shape has the neutral's scale and position.", eye_distances, 1},
    };
}

} // namespace morphkit
