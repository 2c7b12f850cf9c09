#include "face/measure/motion.hpp"

#include <algorithm>

#include "base/geometry/statistics.hpp"
#include "base/geometry/transform.hpp"

namespace morphkit {

double jaw_in_mouth_close(const Face& face) {
    constexpr float beyond_lips = 0.7F;
    const Anatomy& anatomy = *face.anatomy;
    const FaceShape& open = face.shapes["jawOpen"];
    std::vector<float> shares;
    for (std::size_t i = 0; i < open.deltas.vertices.size(); ++i) {
        const std::uint32_t v = open.deltas.vertices[i];
        const Vec3 drop = open.deltas.positions[i];
        const bool is_far =
            length(anatomy.frame.to_face(face.rig.positions[v]) - anatomy.mouth) > beyond_lips;
        if (v == anatomy.chin ||
            (anatomy.tissues[v] == Tissue::skin && is_far && length(drop) > open.peak / 4))
            shares.push_back(length(drop) > 0
                                 ? dot(delta_at(face.shapes["mouthClose"].deltas, v), normalized(drop)) /
                                       length(drop)
                                 : 0);
    }
    return median(shares);
}

Following measure_following(std::span<const BoundVertex> bindings, const Shape& shape) {
    Following following;
    double along = 0, squares = 0, fourths = 0, most = 0;
    for (const BoundVertex& binding : bindings) {
        if (!binding.is_root) continue;
        const Vec3d skin = to_double(delta_at(shape, binding.anchor));
        along += dot(skin, to_double(delta_at(shape, binding.vertex)));
        squares += dot(skin, skin);
        fourths += std::pow(dot(skin, skin), 2);
        if (dot(skin, skin) > most) following.vertex = binding.vertex;
        most = std::max(most, dot(skin, skin));
    }
    if (squares == 0) return following;
    following.share = along / squares;
    following.skin_mm = mm_per_metre * std::sqrt(fourths / squares);
    return following;
}

bool may_stay(const Face& face, const Attachment& attachment, const FaceShape& shape) {
    const ShapeGroup group = shape.standard->group;
    if (attachment.kind == Attachment::Kind::beard ||
        (group != ShapeGroup::eyes && group != ShapeGroup::cheeks))
        return false;
    if (attachment.kind != Attachment::Kind::lashes) return true;
    // Lashes stand out along the lid's edge. An anime face draws a crease above it, and glints behind it.
    constexpr float root_reach = 0.06F;
    const std::vector<Contact>& lids = face.anatomy->eyes[eye_of(*shape.standard)].lids.contacts;
    const auto has_lagging_root = [&](const Contact& contact) {
        const Vec3 edge = contact.upper.in(face.rig.positions), way = delta_at(shape.deltas, contact.upper);
        bool has_root = false;
        for (const std::uint32_t v : attachment.vertices) {
            if (length(face.rig.positions[v] - edge) > root_reach * face.anatomy->frame.eye_distance)
                continue;
            if (dot(delta_at(shape.deltas, v), way) > dot(way, way) / 2) return false;
            has_root |= dot(face.rig.positions[v] - edge, face.anatomy->frame.forward) > 0;
        }
        return has_root;
    };
    return 2 * std::ranges::count_if(lids, has_lagging_root) < std::ssize(lids);
}

std::set<std::pair<int, int>> raised_targets(const Face& face) {
    constexpr float least_weight = 1e-3F;
    std::set<std::pair<int, int>> standard, raised;
    for (const FaceShape& shape : face.shapes.all)
        for (const ShapeSource& source : shape.sources) standard.emplace(source.mesh, source.target);
    const Pose pose = default_pose(*face.asset);
    for (const FlatPart& part : face.rig.parts) {
        const std::vector<float>& weights = pose.weights[part.node];
        const bool are_alike =
            weights.size() > 2 && std::ranges::count(weights, weights[0]) == std::ssize(weights);
        for (int t = 0; t < std::ssize(weights); ++t)
            if (const int main = face.asset->meshes[part.mesh].targets[t].in_between_of;
                std::abs(weights[t]) > least_weight &&
                (are_alike || standard.contains({part.mesh, main == none ? t : main})))
                raised.emplace(part.mesh, t);
    }
    return raised;
}

JawTravel jaw_travel(const Anatomy& anatomy, const Shape& shape) {
    const Vec3 chin = anatomy.chin ? delta_at(shape, *anatomy.chin) : Vec3{};
    return {chin, anatomy.lips.contacts.empty()
                      ? chin
                      : delta_at(shape, anatomy.lips.contacts[anatomy.lips.contacts.size() / 2].lower)};
}

double share_of_jaw_travel(const Anatomy& anatomy, const Shape& shape, std::span<const SurfacePoint> points) {
    const Vec3 jaw = jaw_travel(anatomy, shape).mean();
    std::vector<float> shares;
    shares.reserve(points.size());
    for (const SurfacePoint& point : points)
        shares.push_back(dot(delta_at(shape, point), normalized(jaw)) / length(jaw));
    return median(shares);
}

std::vector<SurfacePoint> front_of_tongue(const Face& face) {
    std::vector<std::uint32_t> tongue = vertices_of(*face.anatomy, Tissue::tongue);
    std::ranges::stable_sort(tongue, std::greater{}, [&](std::uint32_t v) {
        return dot(face.rig.positions[v], face.anatomy->frame.forward);
    });
    std::vector<SurfacePoint> points;
    for (const std::uint32_t v : std::span(tongue).first((tongue.size() + 1) / 2))
        points.push_back({{v, v, v}, {1, 0, 0}});
    return points;
}

} // namespace morphkit
