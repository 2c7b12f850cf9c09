#include "ops/animate/jaw_joints.hpp"

#include <fmt/format.h>

#include "base/core/text.hpp"
#include "base/geometry/bounds.hpp"
#include "base/geometry/transform.hpp"
#include "face/deform/jaw.hpp"
#include "face/trace/joints.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/take.hpp"
#include "model/rig/thinning.hpp"
#include <algorithm>

namespace morphkit {
namespace {

/// `opened` is the jaw's motion at full weight. The part's middle goes in a straight line, as a shape's
/// points do.
std::vector<Channel> following(const Asset& asset, int joint, const Mat4& opened, Vec3d middle,
                               const Take& take, const Curve& weights) {
    constexpr double tolerance_rad = 1e-4, share_of_travel = 3e-4;
    const double tolerance_m = share_of_travel * length(transform_point(opened, middle) - middle);
    const std::vector<Mat4> world = world_matrices(asset, neutral_pose(asset));
    const int parent = parents_of(asset)[joint];
    const Mat4 from_world = parent == none ? Mat4{} : inverse(world[parent]);
    Channel shift{
        joint, Property::translation, Interpolation::linear, {take.times.begin(), take.times.end()}, 3},
        turn{joint, Property::rotation, Interpolation::linear, shift.times, 4};
    const Quat full_turn = decompose(opened).rotation;
    for (const float weight : weights.values) {
        const Mat4 motion =
            translation_matrix(middle + (transform_point(opened, middle) - middle) * double{weight}) *
            rotation_matrix(slerp({}, full_turn, weight)) * translation_matrix(-middle);
        const auto [t, q, scale] = decompose(from_world * motion * world[joint]);
        shift.values.insert(shift.values.end(), {float(t.x), float(t.y), float(t.z)});
        turn.values.insert(turn.values.end(), {float(q.x), float(q.y), float(q.z), float(q.w)});
    }
    thin_keys(shift, tolerance_m * largest_stretch(from_world));
    thin_keys(turn, tolerance_rad);
    return {shift, turn};
}

} // namespace

std::vector<Channel> jaw_channels(const Asset& asset, const Face& face, const Take& take, bool uses_joints,
                                  std::vector<Note>& notes) {
    const Curve* weights = find_curve(take, "jawOpen");
    if (!face.anatomy || !face.confidence.is_sure || !face.anatomy->chin || weights == nullptr ||
        std::ranges::max(weights->values) <= 0)
        return {};
    const Anatomy& anatomy = *face.anatomy;
    const Shape &shape = face.shapes["jawOpen"].deltas,
                opening = mouth_opening(asset, face.rig, face.shapes, anatomy);
    const bool is_on_joint = is_jaw_on_joint(anatomy, face.shapes);
    if (!is_on_joint && face.shapes["jawOpen"].peak == 0) return {};
    const float chin_travel = length(delta_at(opening, *anatomy.chin));
    std::vector<Channel> channels;
    std::vector<float> is_carried(face.rig.positions.size());
    for (const auto& [tissue, joint] : {std::pair(Tissue::skin, is_on_joint ? anatomy.jaw_joint : none),
                                        {Tissue::lower_teeth, anatomy.teeth_joint},
                                        {Tissue::tongue, anatomy.tongue_joint}}) {
        const std::vector<std::uint32_t> part =
            tissue == Tissue::skin ? chin_patch(anatomy, face.rig.positions) : vertices_of(anatomy, tissue);
        const auto moves = [&](std::uint32_t v) {
            return length(delta_at(shape, v)) > chin_travel / 4 || is_carried[v] > 0.5F;
        };
        if (part.empty() || (tissue == Tissue::skin ? !is_on_joint : std::ranges::any_of(part, moves)))
            continue;
        // A joint that carries the chin too would open it twice.
        if (joint == none || !uses_joints ||
            (tissue != Tissue::skin && weights_under(asset, face.rig, joint)[*anatomy.chin] > 0.1F)) {
            notes.push_back({Note::Kind::warning, "take/jaw-stays",
                             fmt::format("the {} will not open with jawOpen",
                                         tissue == Tissue::skin ? "jaw" : name_of(tissue))});
            continue;
        }
        for (Channel& channel :
             following(asset, joint, track_jaw(face.rig, anatomy, opening),
                       to_double(bounds_of(face.rig.positions, part).centre()), take, *weights))
            channels.push_back(std::move(channel));
        std::ranges::transform(is_carried, weights_under(asset, face.rig, joint), is_carried.begin(),
                               std::plus{});
        if (tissue == Tissue::skin)
            notes.push_back(
                {Note::Kind::info, "take/jaw-joint",
                 fmt::format("jawOpen turns the joint \"{}\", by a usual angle, since the file gives none",
                             printable(asset.nodes[joint].name))});
    }
    return channels;
}

} // namespace morphkit
