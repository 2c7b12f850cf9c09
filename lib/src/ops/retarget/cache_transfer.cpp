#include "ops/retarget/cache_transfer.hpp"

#include "base/geometry/statistics.hpp"
#include "base/geometry/transform.hpp"
#include "face/deform/jaw.hpp"
#include "face/face.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

/// The third of the captured skin above the mouth that the donor's shapes move least.
std::vector<std::size_t> skull_points(const Pairing& pairing, const Capture& capture) {
    if (!pairing.donor) return {};
    const Anatomy& donor = *pairing.donor;
    std::vector<float> mobility(donor.at.size()), candidates;
    for (const FlatShape& shape : pairing.donor_rig.shapes)
        for (std::size_t i = 0; i < shape.deltas.vertices.size(); ++i)
            mobility[shape.deltas.vertices[i]] += length(shape.deltas.positions[i]);
    std::vector<std::size_t> points;
    for (std::size_t p = 0; p < capture.vertices.size(); ++p)
        if (const std::uint32_t v = capture.vertices[p];
            donor.areas[donor.mesh.same_as[v]] > 0 && donor.at[v].y > donor.mouth.y / 2) {
            points.push_back(p);
            candidates.push_back(mobility[v]);
        }
    const float calm = candidates.empty() ? 0 : quantile(candidates, 1.0 / 3);
    std::erase_if(points, [&](std::size_t p) { return mobility[capture.vertices[p]] > calm; });
    return points;
}

/// What the weights of a clip do to a rig whose joints stay at rest.
std::vector<Vec3> clip_deltas(const Asset& asset, const FlatRig& rig, const Clip& clip, double seconds) {
    Pose pose = neutral_pose(asset);
    for (const Channel& channel : clip.channels)
        if (channel.property == Property::weights && channel.node != none)
            pose.weights[channel.node] = sample_channel(channel, seconds);
    std::vector<Vec3> deltas = posed_positions(asset, rig, pose);
    for (std::size_t v = 0; v < deltas.size(); ++v) deltas[v] -= rig.positions[v];
    return deltas;
}

} // namespace

CacheTransfer::CacheTransfer(const Asset& donor, const Pairing& pairing, const Capture& capture,
                             const RetargetCorrections& corrections)
    : donor_(&donor), pairing_(&pairing), capture_(&capture), transfer_(pairing, corrections),
      layout_(point_layout(donor, pairing.donor_rig)), skull_points_(skull_points(pairing, capture)) {
    if (!pairing.donor) return;
    const Anatomy& anatomy = *pairing.donor;
    std::vector<bool> is_captured(layout_.vertex_of_point.size());
    for (const std::uint32_t v : capture.vertices) is_captured[layout_.point_of_vertex[v]] = true;
    const auto is_seen = [&](std::uint32_t v) { return is_captured[layout_.point_of_vertex[v]]; };
    for (std::uint32_t v = 0; v < anatomy.tissues.size(); ++v)
        if (!is_seen(v) &&
            (anatomy.tissues[v] == Tissue::lower_teeth || anatomy.tissues[v] == Tissue::tongue))
            unseen_jaw_.push_back(v);
    for (const Attachment& attachment : anatomy.attachments)
        if (!is_seen(attachment.vertices[0]))
            std::ranges::copy(bind_to_skin(pairing.donor_rig, anatomy, attachment),
                              std::back_inserter(unseen_attachments_));
    std::ranges::sort(unseen_attachments_, {}, &BoundVertex::vertex);
}

void CacheTransfer::layer(const std::string& clip) {
    const Asset& head = *pairing_->head_asset;
    if (donor_->clips.empty() || std::ranges::count(head.clips, clip, &Clip::name) > 0)
        head_clip_ = &find_clip(head, clip);
    else
        donor_clip_ = &find_clip(*donor_, clip);
}

Shape CacheTransfer::captured(std::size_t frame) const {
    const FlatRig& rig = pairing_->donor_rig;
    const std::vector<Vec3> points = capture_->frame(frame);
    std::vector<Vec3> from, to;
    for (const std::size_t p : skull_points_) {
        from.push_back(points[p]);
        to.push_back(rig.positions[capture_->vertices[p]]);
    }
    const Mat4 to_rest = fit_rigid(from, to, std::vector<float>(from.size(), 1));
    std::vector<Vec3> of_point(layout_.vertex_of_point.size()), deltas;
    for (std::size_t p = 0; p < points.size(); ++p)
        of_point[layout_.point_of_vertex[capture_->vertices[p]]] =
            transform_point(to_rest, points[p]) - rig.positions[capture_->vertices[p]];
    deltas.reserve(rig.positions.size());
    for (const std::uint32_t point : layout_.point_of_vertex) deltas.push_back(of_point[point]);
    Shape shape = with_bound_motion(sparse_shape(deltas), unseen_attachments_);
    if (unseen_jaw_.empty()) return shape;
    return with_rigid_part(rig, shape, unseen_jaw_, track_jaw(rig, *pairing_->donor, shape));
}

std::vector<Vec3> CacheTransfer::operator()(std::size_t frame) const {
    const double seconds = capture_->times[frame];
    DonorShape motion{.deltas = captured(frame), .is_frame = true};
    if (donor_clip_ != nullptr)
        motion.deltas = add_shapes(
            motion.deltas, sparse_shape(clip_deltas(*donor_, pairing_->donor_rig, *donor_clip_, seconds)));
    const FlatRig& head = pairing_->head_rig;
    std::vector<Vec3> positions = transfer_(motion);
    const std::vector<Vec3> layered = head_clip_ != nullptr
                                          ? clip_deltas(*pairing_->head_asset, head, *head_clip_, seconds)
                                          : std::vector<Vec3>(positions.size());
    for (std::size_t v = 0; v < positions.size(); ++v) positions[v] += head.positions[v] + layered[v];
    return positions;
}

Asset with_anatomy(Asset donor, const Asset& head, const FaceHints& head_hints) {
    if (!flatten(donor).shapes.empty()) return donor;
    if (!find_faces(head, head_hints).front().anatomy) return donor;
    return retarget(
               head, donor,
               {.corrections = {.normals = false}, .donor_hints = head_hints, .validation = std::nullopt})
        .asset.value_or(donor);
}

} // namespace morphkit
