#include <algorithm>

#include "core/fail.hpp"
#include "deform/contact.hpp"
#include "deform/jaw.hpp"
#include "deform/mirror.hpp"
#include "deform/riding.hpp"
#include "deform/write_back.hpp"
#include "face/joints.hpp"
#include "fix/workshop.hpp"
#include "geometry/transform.hpp"
#include "rig/edit_targets.hpp"
#include "rig/shapes.hpp"
#include "validate/measures.hpp"

namespace morphkit {
namespace {

/// A jaw shape that carries less than this share of the chin's travel to a part has left it behind.
constexpr double carried = 0.3;

/// Gives a shape new deltas, and notes how far that moved it.
void repair(Workshop& shop, std::string rule, const FaceShape& shape, const Shape& deltas,
            const std::string& what) {
    const double change_mm = mm_per_metre * largest_delta(add_shapes(deltas, shape.deltas, -1));
    if (change_mm == 0) return;
    shop.reshape(shape, deltas);
    shop.note(std::move(rule), shape.name(),
              fmt::format("{}, moving vertices by up to {:.1f} mm", what, change_mm));
}

/// Whether the shape itself has been found at fault, so that it is no model for another.
bool is_faulty(const Workshop& shop, const FaceShape& shape) {
    return std::ranges::any_of(shop.result.validation.findings, [&](const Finding& finding) {
        return finding.shape == shape.name() && finding.severity != Severity::info &&
               finding.rule.starts_with("shape/");
    });
}

} // namespace

void remove_shared_offset(Workshop& shop) {
    const std::vector<Finding> found = shop.findings("shape/stray");
    const auto finding = std::ranges::find(found, "", &Finding::shape);
    if (finding == found.end()) return;
    const Shape undone = add_shapes({}, shop.face.offset.deltas, -1);
    for (const StandardShape* sharer : shop.face.offset.sharers)
        add_world_deltas(shop.result.asset, shop.face.rig, std::string(sharer->name), undone,
                         shop.face.shapes[*sharer].sources);
    shop.note("shape/stray", "",
              fmt::format("removed an offset of {:.1f} mm from {} shapes", finding->value.value_or(0),
                          shop.face.offset.sharers.size()));
}

void take_jaw_out_of_mouth_close(Workshop& shop) {
    if (shop.findings("mouth/close").empty() || jaw_in_mouth_close(shop.face) <= most_jaw_in_mouth_close)
        return;
    // The measure is too rough to subtract by, and the usual mistake is to keep the whole of jawOpen.
    const FaceShape& close = shop.face.shapes["mouthClose"];
    repair(shop, "mouth/close", close, add_shapes(close.deltas, shop.face.shapes["jawOpen"].deltas, -1),
           "took jawOpen out of mouthClose");
}

void seal_lips(Workshop& shop) {
    if (shop.findings("mouth/close").empty() || jaw_in_mouth_close(shop.face) > most_jaw_in_mouth_close)
        return;
    const FaceShape& close = shop.face.shapes["mouthClose"];
    repair(
        shop, "mouth/close", close,
        with_lips_sealed(shop.face.rig, *shop.face.anatomy, shop.face.shapes["jawOpen"].deltas, close.deltas),
        "carried mouthClose on until the lips meet");
}

void mirror_sides(Workshop& shop) {
    if (!shop.face.anatomy) return;
    const Inspection& face = shop.face;
    std::optional<Mirror> mirror;
    for (const char* rule : {"names/missing", "shape/dead", "shape/asymmetric"}) {
        for (const FaceShape* shape : shop.shapes_found_by(rule)) {
            const FaceShape& model = face.shapes[mirror_of(*shape->standard)];
            // Under Perfect Sync a shape that is there may be missing only its expression.
            const bool is_whole = std::string_view(rule) == "names/missing" && !shape->sources.empty();
            if (&model == shape || model.peak == 0 || is_faulty(shop, model) || is_whole) continue;
            if (!mirror)
                mirror.emplace(face.rig, *face.anatomy,
                               mouth_opening(*face.asset, face.rig, face.shapes, *face.anatomy));
            repair(shop, rule, *shape, (*mirror)(model.deltas),
                   fmt::format("made {} a mirror image of {}", shape->name(), model.name()));
        }
    }
}

void close_blinks(Workshop& shop) {
    for (const FaceShape* blink : shop.shapes_found_by("eye/blink-gap")) {
        const Eye& eye = shop.face.anatomy->eyes[eye_of(*blink->standard)];
        repair(shop, "eye/blink-gap", *blink,
               with_lids_closed(shop.face.rig, *shop.face.anatomy, eye, blink->deltas),
               fmt::format("carried {} on until the lids meet", blink->name()));
    }
}

void seat_teeth_and_tongue(Workshop& shop) {
    const Inspection& face = shop.face;
    if (!face.anatomy) return;
    for (const char* name : {"jawOpen", "jawForward", "jawLeft", "jawRight"}) {
        const FaceShape& shape = face.shapes[name];
        // The other jaw shapes are not reported while jawOpen is at fault, but share its cause.
        const auto lags = [&](const char* rule, std::span<const SurfacePoint> points) {
            const std::vector<const FaceShape*> found = shop.shapes_found_by(rule);
            if (std::ranges::find(found, &shape) != found.end()) return true;
            return !found.empty() && shape.peak > 0 && !is_faulty(shop, shape) &&
                   share_of_chin_travel(*face.anatomy, shape.deltas, points) < carried;
        };
        const bool teeth_lag = lags("teeth/follow-jaw", face.anatomy->lower_incisors),
                   tongue_lags = lags("tongue/follow-jaw", front_of_tongue(face));
        const std::vector<const FaceShape*> with_upper = shop.shapes_found_by("teeth/upper-moves");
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
        repair(shop,
               teeth_lag     ? "teeth/follow-jaw"
               : tongue_lags ? "tongue/follow-jaw"
                             : "teeth/upper-moves",
               shape, deltas, what + " " + name);
    }
}

void carry_attachments(Workshop& shop) {
    const std::vector<Finding> found = shop.findings("part/follow");
    if (found.empty()) return;
    const Inspection& face = shop.face;
    const double limit = found[0].limit.value_or(0);
    // Only the worst shapes are reported. An attachment that has one gets every shape that it lags in.
    std::vector<std::vector<Rider>> laggards;
    for (const Attachment& attachment : face.anatomy->attachments) {
        std::vector<Rider> riders = mount_on_skin(face.rig, *face.anatomy, attachment);
        const auto is_reported = [&](const FaceShape& shape) {
            const Following following = measure_following(riders, shape.deltas);
            return following.share < limit && following.skin_mm >= least_travel * face.eye_distance_mm;
        };
        if (std::ranges::any_of(face.shapes.all, is_reported)) laggards.push_back(std::move(riders));
    }
    for (const FaceShape& shape : face.shapes.all) {
        Shape deltas = shape.deltas;
        for (const std::vector<Rider>& riders : laggards)
            if (const Following following = measure_following(riders, shape.deltas);
                following.share < limit && following.skin_mm >= least_travel / 10 * face.eye_distance_mm)
                deltas = with_riders_carried(deltas, riders);
        repair(shop, "part/follow", shape, deltas,
               fmt::format("made attachments ride on the skin under {}", shape.name()));
    }
}

} // namespace morphkit
