// Places come from where shapes act, never from which way they move or what side they claim, and each is a
// median over many shapes. So the faults that the frame is needed to find do not disturb it.
#include "face/propose/find_frame.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/statistics.hpp"
#include "base/geometry/transform.hpp"
#include "face/proportions.hpp"

namespace morphkit {
namespace {

// How far to the sides of the mouth these shapes act: a root mean square.
constexpr float spread_of_arkit_lips = 0.38F;
constexpr float spread_of_visemes = 0.26F;

// Riggers set a head square to the axes, so an axis this near to the measured one is the better guess.
constexpr float square_across_deg = 6;
constexpr float square_nod_deg = 14;     ///< For a frame that is fitted to the whole profile.
constexpr float square_upright_deg = 25; ///< For one from three places.
constexpr float square_without_eyes_deg = 40;
constexpr float square_with_muzzle_deg = 45;
constexpr float lids_square_deg = 25;
/// The pairs of eye shapes of one rig lie equally far apart, to within this share.
constexpr float span_tolerance = 0.2F;
constexpr Bounds possible_mouths{{-0.5F, -4, -4}, {0.5F, -0.2F, 4}};

/// Where a shape acts: means over the surface, weighted by the square of the motion.
struct Footprint {
    Vec3 centre, facing, motion;
    float weight = 0;
};

Footprint footprint_of(const Shape& shape, const FlatRig& rig, std::span<const Vec3> areas) {
    Vec3d centre, facing, motion;
    double total = 0;
    for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
        const Vec3d delta = to_double(shape.positions[i]), area = to_double(areas[shape.vertices[i]]);
        const double weight = dot(delta, delta) * length(area);
        centre += to_double(rig.positions[shape.vertices[i]]) * weight;
        facing += area * dot(delta, delta);
        motion += delta * weight;
        total += weight;
    }
    if (!(total > 0)) return {};
    return {to_float(centre / total), to_float(facing / total), to_float(motion / total), 1};
}

class Footprints {
public:
    Footprints(const FlatRig& rig, const FaceShapes& shapes, std::span<const Vec3> areas) {
        for (const FaceShape& shape : shapes.all) all_.push_back(footprint_of(shape.deltas, rig, areas));
    }

    /// Those of the live shapes that match one of the globs.
    std::vector<Vec3> gather(const std::vector<std::string>& globs, Vec3 Footprint::*member) const {
        std::vector<Vec3> values;
        for (std::size_t s = 0; s < all_.size(); ++s)
            if (all_[s].weight > 0 && matches_any_glob(standard_shapes()[s].name, globs))
                values.push_back(all_[s].*member);
        return values;
    }
    std::vector<Vec3> centres(const std::vector<std::string>& globs) const {
        return gather(globs, &Footprint::centre);
    }

private:
    std::vector<Footprint> all_;
};

using Pair = std::array<Vec3, 2>;

/// The first pair of lid shapes that lies as far apart as the eye shapes do on the whole.
std::optional<Pair> find_eyes(const Footprints& prints) {
    std::vector<Pair> pairs;
    std::vector<float> spans;
    for (const char* stem :
         {"eyeBlink*", "eyeWide*", "eyeLookDown*", "eyeLookUp*", "eyeSquint*", "eyeLookIn*", "eyeLookOut*"}) {
        const std::vector<Vec3> centres = prints.centres({stem});
        if (centres.size() < 2 || centres[0] == centres[1]) continue;
        pairs.push_back({centres[0], centres[1]});
        spans.push_back(length(centres[0] - centres[1]));
    }
    const float usual = median(spans);
    for (std::size_t i = 0; i < pairs.size(); ++i)
        if (std::abs(spans[i] - usual) < span_tolerance * usual) return pairs[i];
    return std::nullopt;
}

std::optional<Vec3> find_mouth(const Footprints& prints) {
    for (const std::vector<std::string>& globs : std::vector<std::vector<std::string>>{
             {"mouthFunnel", "mouthPucker", "mouthRoll*", "mouthPress*", "mouthShrugUpper", "mouthUpperUp*",
              "mouthLowerDown*"},
             {"viseme_PP", "viseme_FF", "viseme_CH", "viseme_SS", "viseme_RR", "viseme_I", "viseme_U"},
             {"mouth*", "viseme*", "jaw*"}}) {
        const std::vector<Vec3> centres = prints.centres(globs);
        if (!centres.empty()) return median(centres);
    }
    return std::nullopt;
}

/// The way that the skin faces. Closed parts such as teeth and eyeballs cancel out.
Vec3 find_facing(const Footprints& prints, const std::string& shapes = "*") {
    Vec3 sum;
    for (const Vec3 facing : prints.gather({shapes}, &Footprint::facing)) sum += facing;
    return normalized(sum);
}

/// Or the direction itself, if no axis is that near.
Vec3 nearest_axis(Vec3 direction, float within_deg) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        Vec3 unit;
        unit[axis] = std::copysign(1.0F, direction[axis]);
        if (direction != Vec3{} && angle_deg(to_double(direction), to_double(unit)) < within_deg) return unit;
    }
    return normalized(direction);
}

Vec3 at_right_angles(Vec3 direction, Vec3 unit) {
    return normalized(direction - unit * dot(direction, unit));
}

/// A muzzle sets the mouth so far before the eyes that the face seems to look up. Its lids still face ahead.
Vec3 upright(Vec3 by_proportions, Vec3 left, Vec3 lids_facing) {
    const Vec3 axis = nearest_axis(by_proportions, square_with_muzzle_deg);
    const bool has_muzzle = dot(axis, cross(left, by_proportions)) > 0 &&
                            angle_deg(to_double(at_right_angles(lids_facing, left)),
                                      to_double(cross(left, axis))) < lids_square_deg &&
                            (lids_facing != Vec3{} || axis == Vec3{0, 1, 0});
    return has_muzzle ? axis : nearest_axis(by_proportions, square_upright_deg);
}

std::optional<Placement> placement_of(const FaceFrame& frame, Vec3 mouth, bool is_size_estimated) {
    const Vec3 at = frame.to_face(mouth);
    if (!(length(frame.forward) > 0) || !possible_mouths.contains(at)) return std::nullopt;
    return Placement{frame, {0, at.y, at.z}, is_size_estimated};
}

/// From the middle of the surface that lies within `reach` of the mouth, toward the mouth. A face is on the
/// outside of its head, however its triangles are wound.
Vec3 outward_at(const FlatRig& rig, std::span<const Vec3> areas, Vec3 mouth, float reach) {
    Vec3 sum;
    for (std::size_t v = 0; v < areas.size(); ++v)
        if (const Vec3 arm = mouth - rig.positions[v]; length(arm) < reach) sum += arm * length(areas[v]);
    return normalized(sum);
}

/// The eye distance, guessed from how far to the sides the lips' motion reaches.
float size_from_lips(const FlatRig& rig, const FaceShapes& shapes, std::span<const Vec3> areas, Vec3 mouth,
                     Vec3 left) {
    std::vector<float> spreads;
    for (const FaceShape& shape : shapes.all) {
        if (!is_speech(*shape.standard) && shape.standard->group != ShapeGroup::visemes) continue;
        double squares = 0, total = 0;
        for (std::size_t i = 0; i < shape.deltas.vertices.size(); ++i) {
            const std::uint32_t v = shape.deltas.vertices[i];
            const double weight = std::pow(length(shape.deltas.positions[i]), 2) * length(areas[v]);
            squares += weight * std::pow(dot(rig.positions[v] - mouth, left), 2);
            total += weight;
        }
        const float usual =
            shape.standard->group == ShapeGroup::visemes ? spread_of_visemes : spread_of_arkit_lips;
        if (total > 0) spreads.push_back(static_cast<float>(std::sqrt(squares / total)) / usual);
    }
    return median(spreads);
}

/// For a rig made for speech alone. The opening jaw says which way is down.
std::optional<FaceFrame> frame_from_mouth(const FlatRig& rig, const FaceShapes& shapes,
                                          std::span<const Vec3> areas, const Footprints& prints, Vec3 mouth) {
    Vec3 down;
    for (const Vec3 motion :
         prints.gather({"jawOpen", "mouthLowerDown*", "viseme_aa", "viseme_E"}, &Footprint::motion))
        down += normalized(motion);
    const Vec3 facing = find_facing(prints);
    FaceFrame frame{.left = nearest_axis(cross(-down, facing), square_across_deg)};
    frame.forward = at_right_angles(
        nearest_axis(at_right_angles(facing, frame.left), square_without_eyes_deg), frame.left);
    frame.up = cross(frame.forward, frame.left);
    frame.eye_distance = size_from_lips(rig, shapes, areas, mouth, frame.left);
    frame.origin = mouth + frame.vector_to_world({0, mouth_below_eyes, -mouth_before_eyes});
    return down == Vec3{} ? std::nullopt : std::optional(frame);
}

} // namespace

FaceFrame squared_up(FaceFrame frame) {
    frame.left = nearest_axis(frame.left, square_across_deg);
    frame.up = at_right_angles(nearest_axis(frame.up, square_nod_deg), frame.left);
    frame.forward = cross(frame.left, frame.up);
    return frame;
}

std::optional<Placement> placement_by_features(Vec3 left_eye, Vec3 right_eye, Vec3 mouth, Vec3 lids_facing) {
    FaceFrame frame{.origin = (left_eye + right_eye) / 2, .eye_distance = length(left_eye - right_eye)};
    frame.left = nearest_axis(left_eye - right_eye, square_across_deg);
    const Vec3 slanted_up = at_right_angles(frame.origin - mouth, frame.left);
    const Vec3 up = slanted_up * mouth_below_eyes + cross(frame.left, slanted_up) * mouth_before_eyes;
    frame.up = at_right_angles(upright(up, frame.left, lids_facing), frame.left);
    frame.forward = cross(frame.left, frame.up);
    return placement_of(frame, mouth, false);
}

std::optional<Proposal> proposal_by_motion(const FlatRig& rig, const FaceShapes& shapes,
                                           const AnatomyHints& hints) {
    /// This many shapes that move, with eyes among them, place a face by themselves.
    constexpr std::ptrdiff_t many_shapes = 12;
    const std::vector<Vec3> areas = vertex_areas(rig.positions, rig.triangles);
    const Footprints prints(rig, shapes, areas);
    const Vec3 lids_facing = find_facing(prints, "eyeBlink*") + find_facing(prints, "eyeSquint*");
    if (hints.left_eye || hints.right_eye || hints.mouth) {
        if (!hints.left_eye || !hints.right_eye || !hints.mouth)
            fail("anatomy: give left-eye, right-eye and mouth together");
        const auto given =
            placement_by_features(*hints.left_eye, *hints.right_eye, *hints.mouth, lids_facing);
        if (!given) fail("anatomy: left-eye, right-eye and mouth do not make a face");
        return Proposal{*given, Proposal::Support::firm};
    }
    const std::optional<Vec3> mouth = find_mouth(prints);
    if (!mouth) return std::nullopt;
    if (std::optional<Pair> eyes = find_eyes(prints)) {
        constexpr float head_depth = 3;
        auto& [left, right] = *eyes;
        const Vec3 outward = outward_at(rig, areas, *mouth, head_depth * length(left - right));
        // A flat mask has no outside but the one that its triangles face.
        if (dot(cross(left - right, left - *mouth), outward + find_facing(prints) / 2) < 0)
            std::swap(left, right);
        const std::ptrdiff_t moving = std::ranges::count_if(
            std::span(shapes.all).first(arkit_count), [](const FaceShape& shape) { return shape.peak > 0; });
        if (const auto placement = placement_by_features(left, right, *mouth, lids_facing))
            return Proposal{*placement,
                            moving >= many_shapes ? Proposal::Support::broad : Proposal::Support::weak};
    }
    const std::optional<FaceFrame> frame = frame_from_mouth(rig, shapes, areas, prints, *mouth);
    const std::optional<Placement> placement = frame ? placement_of(*frame, *mouth, true) : std::nullopt;
    return placement ? std::optional(Proposal{*placement}) : std::nullopt;
}

} // namespace morphkit
