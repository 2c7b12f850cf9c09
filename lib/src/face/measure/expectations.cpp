#include "face/measure/expectations.hpp"

#include "face/proportions.hpp"
#include <algorithm>

namespace morphkit {
namespace {

// How nearly the motion must point the expected way.
constexpr float firm = 0.25F, fair = 0, loose = -0.3F;

constexpr Vec3 eye{0.5F, 0, 0}, lips{0.15F, -1, 0.15F}, corner{0.45F, -1, 0}, chin{0, -1.45F, 0};
constexpr float neck = -3.2F, lids = 0.2F, cheek = -1.1F, crown = 2.5F;

// clang-format off
constexpr std::array<Expectation, 33> expectations{{
    {"eyeBlink",        "close the eye",                   eye,                   0.55F, {0, 1, 0},           firm,  cheek, 1.1F, true},
    {"eyeLookDown",     "turn the eye down",               eye,                   0.55F, {0, -1, 0},          firm,  cheek, 1.1F},
    {"eyeLookIn",       "turn the eye toward the nose",    eye,                   0.55F, {-1, 0, 0},          firm,  cheek, 1.1F},
    {"eyeLookOut",      "turn the eye away from the nose", eye,                   0.55F, {1, 0, 0},           firm,  cheek, 1.1F},
    {"eyeLookUp",       "turn the eye up",                 eye,                   0.55F, {0, 1, 0},           firm,  cheek, 1.4F},
    {"eyeSquint",       "narrow the eye",                  eye,                   0.6F,  {-0.2F, 1, 0},       fair,  -1.4F, 1.1F, true},
    {"eyeWide",         "widen the eye",                   eye,                   0.4F,  {0, -1, 0},          fair,  cheek, 1.4F, true},
    {"jawForward",      "push the jaw forward",            chin,                  0.8F,  {0, 0, 1},           firm,  neck,  lids},
    {"jaw",             "slide the jaw to that side",      chin,                  0.8F,  {1, 0, 0},           firm,  neck,  lids},
    {"jawOpen",         "drop the jaw",                    chin,                  0.8F,  {0, -1, -0.3F},      firm,  neck,  lids},
    {"mouthClose",      "bring the lips together",         lips,                  0.7F,  {0, 1, 0.3F},        loose, neck,  lids},
    {"mouthFunnel",     "push the parted lips forward",    lips,                  0.7F,  {-0.4F, 0, 1},       fair,  neck,  lids},
    {"mouthPucker",     "purse the lips",                  lips,                  0.7F,  {-0.6F, 0, 1},       fair,  neck,  lids},
    {"mouth",           "slide the lips to that side",     {0, -1, 0.1F},         0.8F,  {1, 0, 0},           firm,  neck,  lids},
    {"mouthSmile",      "raise the corner of the mouth",   corner,                0.7F,  {0.4F, 1, -0.2F},    firm,  neck,  0.28F},
    {"mouthFrown",      "lower the corner of the mouth",   corner,                0.6F,  {0, -1, 0},          fair,  neck,  lids},
    {"mouthDimple",     "pull the corner of the mouth back", corner,              0.7F,  {1, 0.3F, -0.7F},    fair,  neck,  lids},
    {"mouthStretch",    "pull the corner of the mouth out", corner,               0.7F,  {1, -0.5F, -0.5F},   fair,  neck,  lids},
    {"mouthRollLower",  "roll the lower lip in",           {0.1F, -1.1F, 0.15F},  0.6F,  {0, 1, -0.8F},       loose, neck,  lids},
    {"mouthRollUpper",  "roll the upper lip in",           {0.1F, -0.9F, 0.15F},  0.6F,  {0, -1, -1},         loose, neck,  lids},
    {"mouthShrugLower", "push the lower lip up",           {0.1F, -1.1F, 0.15F},  0.7F,  {0, 1, 0.5F},        loose, neck,  lids},
    {"mouthShrugUpper", "push the upper lip up",           {0.1F, -0.9F, 0.15F},  0.6F,  {0, 1, 0.5F},        loose, neck,  lids},
    {"mouthPress",      "press the lips together",         {0.3F, -1, 0.1F},      0.7F,  {0.4F, 1, -0.3F},    -0.5F, neck,  lids},
    {"mouthLowerDown",  "pull the lower lip down",         {0.2F, -1.1F, 0.15F},  0.6F,  {0.1F, -1, 0},       firm,  neck,  lids},
    {"mouthUpperUp",    "lift the upper lip",              {0.2F, -0.9F, 0.15F},  0.6F,  {0.1F, 1, 0},        firm,  neck,  lids},
    {"browDown",        "lower the brow",                  {0.4F, 0.37F, 0.05F},   0.8F,  {-0.4F, -1, 0.1F},   fair,  -0.7F, crown},
    {"browInnerUp",     "raise the inner brows",           {0.25F, 0.37F, 0.1F},   0.7F,  {0, 1, 0},           firm,  -0.7F, crown},
    {"browOuterUp",     "raise the outer brow",            {0.7F, 0.37F, -0.1F},   0.7F,  {0, 1, 0},           firm,  -0.7F, crown},
    {"cheekPuff",       "blow the cheeks out",             {0.6F, -0.95F, -0.1F}, 0.8F,  {0.8F, 0, 1},        fair,  neck,  lids},
    {"cheekSquint",     "raise the cheek",                 {0.7F, -0.45F, -0.1F}, 0.7F,  {0, 1, 0.2F},        fair,  -1.8F, 0.8F},
    {"noseSneer",       "lift the side of the nose",       {0.25F, -0.55F, 0.2F}, 0.55F, {0, 1, 0},           fair,  -1.8F, 1.1F},
    {"tongueOut",       "push the tongue out",             {0, -1.05F, -0.3F},    1.2F,  {0, -0.2F, 1},       fair,  neck,  lids},
    {"viseme",          "shape the lips",                  lips,                  0.9F,  {},                  -1,    neck,  0.28F},
}};
// clang-format on

/// An eyeball or a tongue that moves less than this is still.
constexpr float least_motion = 0.005F;

/// Eyes look with their lids alone if joints turn the balls. A cartoon's brows, irises and mouth float over
/// still skin.
Tissue tissue_at_work(const Anatomy& anatomy, const FaceShape& shape) {
    std::array<float, std::size_t(Tissue::attachment) + 1> peaks{};
    for (std::size_t i = 0; i < shape.deltas.vertices.size(); ++i) {
        float& peak = peaks[std::size_t(anatomy.tissues[shape.deltas.vertices[i]])];
        peak = std::max(peak, length(shape.deltas.positions[i]));
    }
    const ShapeGroup group = shape.standard->group;
    const Tissue own = group == ShapeGroup::tongue ? Tissue::tongue
                       : is_gaze(*shape.standard)  ? Tissue::eyeball
                                                   : Tissue::skin;
    if (own != Tissue::skin && peaks[std::size_t(own)] > least_motion * anatomy.frame.eye_distance)
        return own;
    const bool may_float =
        group == ShapeGroup::brows || group == ShapeGroup::eyes || group == ShapeGroup::visemes;
    if (!may_float || peaks[std::size_t(Tissue::skin)] >= std::ranges::max(peaks) ||
        peaks[std::size_t(Tissue::skin)] > shape.peak / 4)
        return Tissue::skin;
    return static_cast<Tissue>(std::ranges::max_element(peaks) - peaks.begin());
}

bool is_mirrored(Side side, Vec3 face_point) {
    return side == Side::right || (side == Side::centre && face_point.x < 0);
}

Vec3 as_expected_on(Side side, const Anatomy& anatomy, Vec3 face_point) {
    const float height = face_point.y / -anatomy.mouth.y;
    // A muzzle is pushed back to where a mouth usually is. It is narrower than the face, and starts at the
    // nose.
    constexpr float flattest_muzzle = 0.15F, nose_height = -0.7F, muzzle_side = 1, muzzle_slope = 0.6F;
    const float muzzle = std::max(anatomy.mouth.z - mouth_before_eyes - flattest_muzzle, 0.0F) *
                         std::clamp(height / nose_height, 0.0F, 1.0F) *
                         std::clamp((muzzle_side - std::abs(face_point.x)) / muzzle_slope, 0.0F, 1.0F);
    return {is_mirrored(side, face_point) ? -face_point.x : face_point.x, height, face_point.z - muzzle};
}

} // namespace

bool is_gaze(const StandardShape& shape) {
    return shape.name.starts_with("eyeLook");
}

const Expectation& expectation_of(const StandardShape& shape) {
    const std::string_view stem = shape.group == ShapeGroup::visemes ? "viseme"
                                  : side_of(shape) == Side::centre
                                      ? shape.name
                                      : shape.name.substr(0, shape.name.find_last_of("LR"));
    return *std::ranges::find(expectations, stem, &Expectation::stem);
}

Vec3 as_expected_for(const StandardShape& shape, const Anatomy& anatomy, Vec3 face_point) {
    return as_expected_on(side_of(shape), anatomy, face_point);
}

Vec3 expected_place(const StandardShape& shape, const Anatomy& anatomy) {
    const Vec3 centre = expectation_of(shape).centre;
    const float way = side_of(shape) == Side::left ? 1.0F : side_of(shape) == Side::right ? -1.0F : 0.0F;
    Vec3 place{way * centre.x, centre.y * -anatomy.mouth.y, centre.z};
    place.z += centre.z - as_expected_for(shape, anatomy, place).z;
    return place;
}

Action action_of(const FlatRig& rig, const Anatomy& anatomy, std::span<const Vec3> areas,
                 const FaceShape& shape) {
    const Expectation& expected = expectation_of(*shape.standard);
    const Tissue tissue = tissue_at_work(anatomy, shape);
    const Side side = side_of(*shape.standard);
    Action action;
    float own_work = 0, work = 0;
    for (std::size_t i = 0; i < shape.deltas.vertices.size(); ++i) {
        const std::uint32_t v = shape.deltas.vertices[i];
        if (anatomy.tissues[v] != tissue) continue;
        const Vec3 at = anatomy.frame.to_face(rig.positions[v]);
        Vec3 delta = anatomy.frame.vector_to_face(shape.deltas.positions[i]);
        const float size = length(delta), weight = size * length(areas[v] / anatomy.frame.eye_distance);
        if (size > action.peak) action.peak_vertex = v;
        action.peak = std::max(action.peak, size);
        action.side += at.x * size * weight;
        work += size * weight;

        const Eye& near_eye = anatomy.eyes[at.x > 0 ? 0 : 1];
        constexpr float visible_cap = 0.12F;
        // The back of a turning ball goes the other way. A flat iris may lie deep in its hollow.
        const bool is_hidden =
            tissue == Tissue::eyeball && near_eye.sphere && at.z < near_eye.centre.z - visible_cap;
        const float reach = length(as_expected_on(side, anatomy, at) - expected.centre) / expected.radius;
        if (is_hidden || reach > 1) continue;
        // The middle of the region is what the name is about. A stylised shape drags its rim any way.
        const float nearness = std::pow(1 - reach * reach, 2.0F);
        if (is_mirrored(side, at)) delta.x = -delta.x;
        if (expected.is_squeeze && at.y > near_eye.centre.y) delta.y = -delta.y;
        action.own_peak = std::max(action.own_peak, size);
        action.direction += delta * weight * nearness;
        own_work += size * weight * nearness;
    }
    if (own_work > 0) action.direction = action.direction / own_work;
    if (work > 0) action.side /= work;
    return action;
}

} // namespace morphkit
