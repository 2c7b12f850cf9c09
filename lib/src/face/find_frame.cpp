// Places come from where shapes act, never from which way they move or what side they claim, and each is a
// median over many shapes. So the faults that the frame is needed to find do not disturb it.
#include "face/find_frame.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "geometry/statistics.hpp"
#include "geometry/transform.hpp"

namespace morphkit {
namespace {

// Proportions of a usual face, in eye distances.
constexpr float mouth_below_eyes = 1.12F;
constexpr float mouth_before_eyes = 0.25F;
constexpr float spread_of_arkit_lips = 0.38F;
constexpr float spread_of_visemes = 0.26F;

// Riggers set a head square to the axes, so an axis this near to the measured one is the better guess.
constexpr float square_across_deg = 6;
constexpr float square_upright_deg = 25;
constexpr float square_without_eyes_deg = 40;
constexpr float square_with_muzzle_deg = 45;
constexpr float lids_square_deg = 25;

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
        if (std::abs(spans[i] - usual) < 0.2F * usual) return pairs[i];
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

Vec3 squared_up(Vec3 direction, float within_deg) {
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
    const Vec3 axis = squared_up(by_proportions, square_with_muzzle_deg);
    const bool has_muzzle = lids_facing != Vec3{} && dot(axis, cross(left, by_proportions)) > 0 &&
                            angle_deg(to_double(at_right_angles(lids_facing, left)),
                                      to_double(cross(left, axis))) < lids_square_deg;
    return has_muzzle ? axis : squared_up(by_proportions, square_upright_deg);
}

/// `facing` tells the left eye from the right. Zero trusts their order.
FaceFrame frame_from_eyes(const Pair& eyes, Vec3 mouth, Vec3 facing, Vec3 lids_facing) {
    FaceFrame frame{.origin = (eyes[0] + eyes[1]) / 2, .eye_distance = length(eyes[0] - eyes[1])};
    frame.left = squared_up(eyes[0] - eyes[1], square_across_deg);
    const Vec3 slanted_up = at_right_angles(frame.origin - mouth, frame.left);
    if (dot(cross(frame.left, slanted_up), facing) < 0) frame.left = -frame.left;
    const Vec3 up = slanted_up * mouth_below_eyes + cross(frame.left, slanted_up) * mouth_before_eyes;
    frame.up = at_right_angles(upright(up, frame.left, lids_facing), frame.left);
    frame.forward = cross(frame.left, frame.up);
    return frame;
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
    FaceFrame frame{.left = squared_up(cross(-down, facing), square_across_deg)};
    frame.forward =
        at_right_angles(squared_up(at_right_angles(facing, frame.left), square_without_eyes_deg), frame.left);
    frame.up = cross(frame.forward, frame.left);
    frame.eye_distance = size_from_lips(rig, shapes, areas, mouth, frame.left);
    frame.origin = mouth + frame.vector_to_world({0, mouth_below_eyes, -mouth_before_eyes});
    return down == Vec3{} ? std::nullopt : std::optional(frame);
}

bool is_sound(const FaceFrame& frame, Vec3 mouth) {
    const Vec3 at = frame.to_face(mouth);
    return length(frame.forward) > 0.5F && at.y < -0.2F && at.y > -4 && std::abs(at.x) < 0.5F;
}

} // namespace

std::optional<Anatomy> find_frame(const FlatRig& rig, const FaceShapes& shapes, std::span<const Vec3> areas,
                                  const AnatomyHints& hints) {
    const bool is_given = hints.left_eye && hints.right_eye && hints.mouth;
    if (!is_given && (hints.left_eye || hints.right_eye || hints.mouth))
        fail("anatomy: give left-eye, right-eye and mouth together");
    const Footprints prints(rig, shapes, areas);
    const std::optional<Pair> eyes = is_given ? Pair{*hints.left_eye, *hints.right_eye} : find_eyes(prints);
    const std::optional<Vec3> mouth = is_given ? hints.mouth : find_mouth(prints);
    if (!mouth) return std::nullopt;

    std::optional<FaceFrame> frame;
    if (eyes)
        frame = frame_from_eyes(*eyes, *mouth, is_given ? Vec3{} : find_facing(prints),
                                find_facing(prints, "eyeBlink*") + find_facing(prints, "eyeSquint*"));
    const bool has_eyes = frame && is_sound(*frame, *mouth);
    if (is_given && !has_eyes) fail("anatomy: left-eye, right-eye and mouth do not make a face");
    if (!has_eyes) frame = frame_from_mouth(rig, shapes, areas, prints, *mouth);
    if (!frame || !is_sound(*frame, *mouth)) return std::nullopt;

    Anatomy anatomy{.frame = *frame, .is_size_estimated = !has_eyes, .mouth = frame->to_face(*mouth)};
    anatomy.mouth.x = 0;
    anatomy.eyes[0].centre = {0.5F, 0, 0};
    anatomy.eyes[1].centre = {-0.5F, 0, 0};
    return anatomy;
}

} // namespace morphkit
