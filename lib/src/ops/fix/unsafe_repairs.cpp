#include <algorithm>

#include "base/core/fail.hpp"
#include "base/geometry/transform.hpp"
#include "face/deform/attachment_motion.hpp"
#include "face/deform/contact.hpp"
#include "face/deform/jaw.hpp"
#include "face/deform/mirror.hpp"
#include "face/deform/surface_binding.hpp"
#include "face/measure/gaps.hpp"
#include "face/measure/motion.hpp"
#include "face/trace/joints.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/write_back.hpp"
#include "ops/fix/repair_context.hpp"

namespace morphkit {
namespace {

/// A jaw shape that carries less than this share of the jaw's travel to a part has left it behind.
constexpr double carried = 0.3;

/// Gives a shape new deltas, and notes how far that moved it.
void repair(RepairContext& context, std::string rule, const FaceShape& shape, const Shape& deltas,
            const std::string& what) {
    const double change_mm = mm_per_metre * largest_delta(add_shapes(deltas, shape.deltas, -1));
    if (change_mm == 0 || context.spared.contains(shape.name())) return;
    context.reshape(shape, deltas);
    context.note(std::move(rule), shape.name(),
                 fmt::format("{}, moving vertices by up to {:.1f} mm", what, change_mm));
}

/// `shape` made larger until, on the whole, it shuts the opening that `start` has. That keeps the sculpt's
/// own way of closing, and carries lashes and folds along.
std::vector<Vec3> scaled_to_shut(const Anatomy& face, const std::vector<Vec3>& start, const Shape& shape,
                                 float open, float left) {
    constexpr float greatest_scale = 4; // A shape that must go further is not short, but wrong.
    const float scale = open > left ? std::min(open / (open - left), greatest_scale) : 1;
    return face.with_shape(start, add_shapes({}, shape, scale));
}

Shape shape_between(const Anatomy& face, std::span<const Vec3> start, std::span<const Vec3> posed) {
    std::vector<Vec3> deltas;
    for (const std::uint32_t v : face.mesh.same_as)
        deltas.push_back(face.frame.vector_to_world(posed[v] - start[v]));
    return sparse_shape(deltas);
}

/// Whether the shape itself has been found at fault, so that it is no model for another.
bool is_faulty(const RepairContext& context, const FaceShape& shape) {
    return std::ranges::any_of(context.verdict.findings, [&](const Finding& finding) {
        return finding.shape == shape.name() && finding.severity != Severity::info &&
               finding.rule.starts_with("shape/");
    });
}

} // namespace

void remove_shared_offset(RepairContext& context) {
    const std::vector<Finding> found = context.findings("shape/stray");
    const auto finding = std::ranges::find(found, "", &Finding::shape);
    if (finding == found.end()) return;
    const Shape undone = add_shapes({}, context.face.offset.deltas, -1);
    for (const StandardShape* sharer : context.face.offset.sharers)
        add_world_deltas(context.result.asset, context.face.rig, std::string(sharer->name), undone,
                         context.face.shapes[*sharer].sources);
    context.note("shape/stray", "",
                 fmt::format("removed an offset of {:.1f} mm from {} shapes", finding->value.value_or(0),
                             context.face.offset.sharers.size()));
}

void take_jaw_out_of_mouth_close(RepairContext& context) {
    if (context.findings("mouth/close").empty() ||
        jaw_in_mouth_close(context.face) <= most_jaw_in_mouth_close)
        return;
    // The measure is too rough to subtract by, and the usual mistake is to keep the whole of jawOpen.
    const FaceShape& close = context.face.shapes["mouthClose"];
    repair(context, "mouth/close", close, add_shapes(close.deltas, context.face.shapes["jawOpen"].deltas, -1),
           "took jawOpen out of mouthClose");
}

void seal_lips(RepairContext& context) {
    if (context.findings("mouth/close").empty() || jaw_in_mouth_close(context.face) > most_jaw_in_mouth_close)
        return;
    const FlatRig& rig = context.face.rig;
    std::optional<Anatomy> face = context.face.anatomy;
    if (!face || !face->lips.is_open || !measure_skin(*face, rig)) return;
    const FaceShape &close = context.face.shapes["mouthClose"], &open = context.face.shapes["jawOpen"];
    const std::vector<Vec3> start = face->with_shape(face->at, open.deltas),
                            gaping = displaced(rig.positions, open.deltas);
    std::vector<Vec3> posed = scaled_to_shut(*face, start, close.deltas, lip_gap(rig, *face, gaping).size,
                                             lip_gap(rig, *face, displaced(gaping, close.deltas)).size);
    close_lips(*face, 1, posed);
    repair(context, "mouth/close", close, shape_between(*face, start, posed),
           "carried mouthClose on until the lips meet");
}

void mirror_sides(RepairContext& context) {
    if (!context.face.anatomy) return;
    const Inspection& face = context.face;
    std::optional<Mirror> mirror;
    for (const char* rule : {"names/missing", "shape/dead", "shape/asymmetric"}) {
        for (const FaceShape* shape : context.shapes_found_by(rule)) {
            const FaceShape& model = face.shapes[mirror_of(*shape->standard)];
            // Under Perfect Sync a shape that is there may be missing only its expression.
            const bool is_whole = std::string_view(rule) == "names/missing" && !shape->sources.empty();
            if (&model == shape || model.peak == 0 || is_faulty(context, model) || is_whole) continue;
            if (!mirror)
                mirror.emplace(face.rig, *face.anatomy,
                               mouth_opening(*face.asset, face.rig, face.shapes, *face.anatomy));
            repair(context, rule, *shape, (*mirror)(model.deltas),
                   fmt::format("made {} a mirror image of {}", shape->name(), model.name()));
        }
    }
}

void close_blinks(RepairContext& context) {
    const std::vector<const FaceShape*> blinks = context.shapes_found_by("eye/blink-gap");
    const FlatRig& rig = context.face.rig;
    std::optional<Anatomy> face = blinks.empty() ? std::nullopt : context.face.anatomy;
    if (!face || !measure_skin(*face, rig)) return;
    for (const FaceShape* blink : blinks) {
        const std::size_t side = eye_of(*blink->standard);
        const auto gap_in = [&](std::span<const Vec3> positions) {
            return lid_gap(rig, *face, face->eyes[side], positions).size;
        };
        std::vector<Vec3> posed = scaled_to_shut(*face, face->at, blink->deltas, gap_in(rig.positions),
                                                 gap_in(displaced(rig.positions, blink->deltas)));
        const std::vector<Vec3> scaled = posed;
        close_lids(*face, face->eyes[side].lids, 1, posed);
        Clearance(*face, side).apply(posed);
        AttachmentMotion(rig, *face).carry(scaled, std::vector<bool>(posed.size(), true), posed);
        repair(context, "eye/blink-gap", *blink, shape_between(*face, face->at, posed),
               fmt::format("carried {} on until the lids meet", blink->name()));
    }
}

void seat_teeth_and_tongue(RepairContext& context) {
    const Inspection& face = context.face;
    if (!face.anatomy) return;
    for (const FaceShape& shape : face.shapes.all) {
        if (shape.standard->group != ShapeGroup::jaw && shape.standard->group != ShapeGroup::visemes)
            continue;
        // The other jaw shapes are not reported while jawOpen is at fault, but share its cause.
        const auto lags = [&](const char* rule, std::span<const SurfacePoint> points) {
            const std::vector<const FaceShape*> found = context.shapes_found_by(rule);
            if (std::ranges::find(found, &shape) != found.end()) return true;
            return !found.empty() && shape.standard->group == ShapeGroup::jaw && shape.peak > 0 &&
                   !is_faulty(context, shape) &&
                   share_of_jaw_travel(*face.anatomy, shape.deltas, points) < carried;
        };
        const bool teeth_lag = lags("teeth/follow-jaw", face.anatomy->lower_incisors),
                   tongue_lags = lags("tongue/follow-jaw", front_of_tongue(face));
        const std::vector<const FaceShape*> with_upper = context.shapes_found_by("teeth/upper-moves");
        const bool upper_moves = std::ranges::find(with_upper, &shape) != with_upper.end();
        if (!teeth_lag && !tongue_lags && !upper_moves) continue;

        const std::vector<std::uint32_t> teeth = vertices_of(*face.anatomy, Tissue::lower_teeth);
        const Mat4 jaw = teeth_lag || teeth.empty() ? track_jaw(face.rig, *face.anatomy, shape.deltas)
                                                    : track_rigidly(face.rig, shape.deltas, teeth);
        Shape deltas = shape.deltas;
        std::string what;
        const auto seat = [&](bool is_needed, Tissue tissue, const Mat4& motion, std::string_view how) {
            if (!is_needed) return;
            deltas = with_rigid_part(face.rig, deltas, vertices_of(*face.anatomy, tissue), motion);
            what += fmt::format("{} the {} {}", what.empty() ? "made" : " and", name_of(tissue), how);
        };
        seat(teeth_lag, Tissue::lower_teeth, jaw, "follow");
        seat(tongue_lags, Tissue::tongue, jaw, "follow");
        seat(upper_moves, Tissue::upper_teeth, {}, "ignore");
        repair(context,
               teeth_lag     ? "teeth/follow-jaw"
               : tongue_lags ? "tongue/follow-jaw"
                             : "teeth/upper-moves",
               shape, deltas, what + " " + shape.name());
    }
}

void carry_attachments(RepairContext& context) {
    std::vector<Finding> found = context.findings("part/follow");
    std::erase_if(found, [](const Finding& finding) { return finding.unit != "ratio"; });
    if (found.empty()) return;
    const Inspection& face = context.face;
    const double limit = found[0].limit.value_or(0);
    // Only the worst shapes are reported. An attachment that has one gets every shape that it lags in.
    std::vector<std::pair<const Attachment*, std::vector<BoundVertex>>> laggards;
    for (const Attachment& attachment : face.anatomy->attachments) {
        std::vector<BoundVertex> bindings = bind_to_skin(face.rig, *face.anatomy, attachment);
        const auto is_reported = [&](const FaceShape& shape) {
            const Following following = measure_following(bindings, shape.deltas);
            return following.share < limit && following.skin_mm >= least_travel * face.eye_distance_mm &&
                   !may_stay(face, attachment, shape);
        };
        if (std::ranges::any_of(face.shapes.all, is_reported))
            laggards.emplace_back(&attachment, std::move(bindings));
    }
    for (const FaceShape& shape : face.shapes.all) {
        Shape deltas = shape.deltas;
        for (const auto& [attachment, bindings] : laggards)
            if (const Following following = measure_following(bindings, shape.deltas);
                following.share < limit && following.skin_mm >= least_travel / 10 * face.eye_distance_mm &&
                !may_stay(face, *attachment, shape))
                deltas = with_bound_motion(deltas, bindings);
        repair(context, "part/follow", shape, deltas,
               fmt::format("made attachments ride on the skin under {}", shape.name()));
    }
}

} // namespace morphkit
