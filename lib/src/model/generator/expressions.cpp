// Each shape is a field of offsets. A shape that has sides is written for the left and mirrored.
// Sizes and reaches follow the median of six makers' rigs at a few places on a face.
#include "model/generator/expressions.hpp"

#include "base/geometry/transform.hpp"
#include "model/generator/surface.hpp"

namespace morphkit::sample {
namespace {

using Field = std::function<Vec3d(const Vertex&)>;

// Weights

double soft(const Vertex& v) {
    return v.tissue == Tissue::skin ? v.slack : 0;
}

/// The two sides' shares add up to one across the midline.
double left_share(const Vertex& v, double blend_width = 12) {
    return ramp(v.at.x, -blend_width, blend_width);
}

/// 1 on the lips, fading over `reach` millimetres above and below them.
double near_lips(const Vertex& v, double reach) {
    const double above = v.at.y - parting_y(v.at.x);
    // The nose is closer than the chin, and should stay put.
    const double fade = above > 0 ? std::min(reach, 20 + 0.3 * std::abs(v.at.x)) : reach;
    return soft(v) * ramp(std::abs(above), fade, 4) * ramp(std::abs(v.at.x), 52, 22) * ramp(v.at.z, 50, 74);
}

double middle_of_lips(const Vertex& v) {
    return ramp(std::abs(v.at.x), 30, 6);
}

double near_corner(const Vertex& v, double reach) {
    return soft(v) * left_share(v, 22) * Brush{{29, -65, 80}, {1.15 * reach, reach, 60}}(v.at) *
           ramp(v.at.y, -22 + 0.3 * v.at.x - 10, -52);
}

/// How far a place lies beyond the nasolabial fold, which runs from the nose's wing past the mouth's corner.
double past_fold(const Vertex& v) {
    return std::abs(v.at.x) - (17 + 16 * std::sin(pi / 2 * std::clamp((-36 - v.at.y) / 32, -1.0, 1.0)));
}

/// The pad of fat over the cheekbone. It bulges over the fold when the skin below pushes it up.
double cheek_pad(const Vertex& v) {
    return soft(v) * left_share(v) * Brush{{36, -38, 78}, {36, 38, 48}}(v.at) * ramp(past_fold(v), -5, 7);
}

/// The flesh from the nose to the chin and out over the cheeks, which all goes along with the lips.
double muzzle(const Vertex& v) {
    return soft(v) * Brush{{0, -65, 85}, {82, 46, 75}}(v.at) *
           (1 - ramp(v.at.y, -54, -42) * ramp(past_fold(v), 8, -3));
}

// Eyes

Vec3d lid_turn(const Vertex& v, double upper_share, double lower_share) {
    if (v.at.x < 0) return {};
    return pitched(v.at, left_eye, v.closing * (v.closing > 0 ? upper_share : lower_share)) - v.at;
}

Vec3d gaze(const Vertex& v, Vec3d axis, double degrees) {
    if (v.tissue != Tissue::eyeball || v.at.x < 0) return {};
    const Vec3d arm = v.at - left_eye;
    return transform_vector(rotation_matrix(axis_angle(axis, degrees / degrees_per_radian)), arm) - arm;
}

/// The lids are dragged a little the way the eye turns.
Vec3d look_aside(const Vertex& v, double degrees) {
    const double on_lids =
        v.tissue == Tissue::skin ? Brush{left_eye + Vec3d{0, 1, eye_radius}, {19, 17, 22}}(v.at) : 0;
    Vertex lid = v;
    lid.tissue = Tissue::eyeball;
    return gaze(v, {0, 1, 0}, degrees) +
           (on_lids > 0 ? gaze(lid, {0, 1, 0}, 0.2 * degrees * on_lids) : Vec3d{});
}

Vec3d eye_blink(const Vertex& v) {
    return lid_turn(v, 1, 1);
}

Vec3d eye_look_down(const Vertex& v) {
    return gaze(v, {1, 0, 0}, 22) + lid_turn(v, 0.45, -1.1);
}

Vec3d eye_look_in(const Vertex& v) {
    return look_aside(v, -27);
}

Vec3d eye_look_out(const Vertex& v) {
    return look_aside(v, 27);
}

Vec3d eye_look_up(const Vertex& v) {
    return gaze(v, {1, 0, 0}, -18) + lid_turn(v, -0.18, 0.6);
}

Vec3d eye_squint(const Vertex& v) {
    return lid_turn(v, 0.12, 2.1) +
           Vec3d{-0.8, 2.4, 0.8} * (soft(v) * Brush{{37, -13, 76}, {30, 19, 32}}(v.at));
}

Vec3d eye_wide(const Vertex& v) {
    return lid_turn(v, -0.3, -0.7);
}

// Jaw

Vec3d jaw_swing(Vec3d at) {
    constexpr Vec3d hinge{0, -22, 5};
    // A real jaw slides forward as it drops.
    return pitched(at, hinge, 18 / degrees_per_radian) - at + Vec3d{0, -1, 7};
}

Vec3d jaw_forward(const Vertex& v) {
    return Vec3d{0, 0, 7} * v.jaw;
}

Vec3d jaw_sideways(const Vertex& v) {
    return Vec3d{8, 0, 0} * v.jaw;
}

/// The cheeks are drawn down and in as they stretch.
Vec3d jaw_open(const Vertex& v) {
    const Vec3d at{std::abs(v.at.x), v.at.y, v.at.z};
    const double cheek = soft(v) * Brush{{42, -58, 70}, {34, 48, 55}}(at);
    return jaw_swing(v.fitted) * v.jaw + Vec3d{std::copysign(3.2, -v.at.x), -3 * (1 - v.lower), -2} * cheek;
}

// Mouth

/// Added to jawOpen, it brings both lips to one line, in front of the teeth.
Vec3d mouth_close(const Vertex& v) {
    const Vec3d swing = jaw_swing(v.fitted);
    return (Vec3d{0, 0.38 * swing.y, 0.2 * swing.z} - swing * v.jaw) * near_lips(v, 38);
}

/// The red of the lips turns outward, and shows more of itself.
Vec3d lip_flare(const Vertex& v) {
    const double above = v.at.y - parting_y(v.at.x),
                 on_red = ramp(std::abs(above), 0, 6) * ramp(std::abs(above), 22, 7);
    return Vec3d{0, std::copysign(on_red, above), 0.3 * on_red} *
           (soft(v) * ramp(std::abs(v.at.x), 28, 4) * ramp(v.at.z, 80, 92));
}

/// The ring of muscle draws the corners in and pushes the lips out.
Vec3d lip_rounding(const Vertex& v, double narrowing) {
    const double corner = std::clamp(v.at.x / mouth_half_width, -1.0, 1.0);
    return Vec3d{-narrowing * corner * (0.6 + 0.4 * std::abs(corner)), 0, 0} * muzzle(v) +
           Vec3d{0, 0, 4.5} * near_lips(v, 17) + Vec3d{0, 0.5, 1.5 + 3 * corner * corner} * muzzle(v);
}

Vec3d mouth_funnel(const Vertex& v) {
    // The lower lip does most of the opening, or the upper gums would show.
    const Vec3d parting{0, mix(2.8, -7.0, v.lower), 1.5};
    return lip_rounding(v, 5.5) * 0.9 + lip_flare(v) +
           parting * (ramp(std::abs(v.at.x), 27, 2) * near_lips(v, 28));
}

Vec3d mouth_pucker(const Vertex& v) {
    return lip_rounding(v, 7) + lip_flare(v) * 2.2;
}

Vec3d mouth_sideways(const Vertex& v) {
    // The lips slide around the teeth, so the leading corner goes back and the other comes forward.
    const double around = -0.16 * std::clamp(v.at.x + 4, -28.0, 28.0);
    return Vec3d{11, 0.06 * std::clamp(v.at.x, -10.0, 40.0), around} * muzzle(v) +
           Vec3d{1.5, 1, 2} * cheek_pad(v);
}

/// The corner goes up and back, so that the line of the mouth is a U, and the whole cheek goes with it. Any
/// kink in this field would show as a ripple on a finer head, so it is made of Gaussians.
Vec3d mouth_smile(const Vertex& v) {
    const auto around = [&](double x, double above_lips, double width, double height) {
        constexpr double tail = 0.02;
        const double distance = std::hypot((v.at.x - x) / width, (v.at.y + 66 - above_lips) / height);
        return std::max(0.0, std::exp(-distance * distance) - tail);
    };
    Vec3d pull = Vec3d{4.6, 5.8, -7.2} * around(29, -3, 15, 19) + Vec3d{3.6, 5, -1} * around(41, 4, 37, 33) +
                 Vec3d{0, 1.2, -1.3} * around(0, -2, 30, 20) + Vec3d{0.6, 0.8, 3.6} * around(41, 28, 21, 19);
    pull.x *= std::tanh(v.at.x / 18);
    return pull * (soft(v) * left_share(v, 16) * ramp(v.at.z, 0, 62)) + lid_turn(v, 0, 0.5);
}

Vec3d mouth_frown(const Vertex& v) {
    return Vec3d{1.2, -5.8, -1.6} * near_corner(v, 36);
}

Vec3d mouth_dimple(const Vertex& v) {
    return Vec3d{2.6, 2.6, -4.8} * near_corner(v, 30) + Vec3d{1.2, 1.2, 2} * cheek_pad(v);
}

Vec3d mouth_stretch(const Vertex& v) {
    return Vec3d{6.5, -2 - 2 * v.lower, -5.2} * near_corner(v, 40);
}

/// The red of the lip turns in toward the parting, and pulls the skin after it. Its inner side has the teeth
/// behind it and stays.
Vec3d lip_roll(const Vertex& v, double share) {
    const double outside = ramp(v.at.z + 0.013 * v.at.x * v.at.x, 84, 95), above = v.at.y - parting_y(v.at.x);
    const double toward = -std::copysign(std::min(0.85 * std::abs(above), 6.0), above);
    return Vec3d{0, toward * near_lips(v, 34), -6 * near_lips(v, 16)} *
           (share * outside * ramp(std::abs(v.at.x), 36, 8));
}

Vec3d mouth_roll_lower(const Vertex& v) {
    return lip_roll(v, v.lower);
}

Vec3d mouth_roll_upper(const Vertex& v) {
    return lip_roll(v, 1 - v.lower);
}

Vec3d mouth_shrug_lower(const Vertex& v) {
    const double chin = soft(v) * v.lower * Brush{{0, -90, 90}, {42, 30, 36}}(v.at);
    return Vec3d{0, 3.5, 3.5} * (v.lower * near_lips(v, 22) * middle_of_lips(v)) + Vec3d{0, 5, 2.2} * chin;
}

Vec3d mouth_shrug_upper(const Vertex& v) {
    return Vec3d{0, 4.5, 1.6} * ((1 - v.lower) * near_lips(v, 26) * ramp(std::abs(v.at.x), 38, 6));
}

Vec3d mouth_press(const Vertex& v) {
    const double above = std::clamp(v.at.y - parting_y(v.at.x), -6.0, 4.0);
    return Vec3d{0.8, -0.45 * above, -1} * (left_share(v) * near_lips(v, 26)) +
           Vec3d{0.8, 1.8, 0.5} * near_corner(v, 34);
}

Vec3d mouth_lower_down(const Vertex& v) {
    return Vec3d{0.8, -6, 0.8} *
           (left_share(v) * ramp(v.lower, 0.45, 1) * near_lips(v, 32) * ramp(v.at.x, 40, 12));
}

Vec3d mouth_upper_up(const Vertex& v) {
    const double lip = left_share(v) * ramp(v.lower, 0.45, 0) * near_lips(v, 32) * ramp(v.at.x, 40, 12);
    const double beside_nose =
        soft(v) * left_share(v) * (1 - v.lower) * Brush{{22, -42, 88}, {26, 28, 32}}(v.at);
    return Vec3d{0.5, 5.5, 1} * lip + Vec3d{0.5, 3.2, 1.6} * beside_nose;
}

// Brows, cheeks, nose and tongue

Vec3d brow_down(const Vertex& v) {
    return Vec3d{-2.8 * ramp(v.at.x, 0, 14), -5.5, 0.8} *
           (soft(v) * left_share(v, 8) * Brush{{24, 24, 86}, {46, v.at.y > 24 ? 42.0 : 26.0, 44}}(v.at));
}

Vec3d brow_inner_up(const Vertex& v) {
    const double forehead = v.at.y > 22 ? 42 : 22;
    return Vec3d{0, 7, 0} * (soft(v) * Brush{{0, 22, 88}, {48, forehead, 40}}(v.at));
}

Vec3d brow_outer_up(const Vertex& v) {
    const double forehead = v.at.y > 22 ? 36 : 22;
    return Vec3d{0, 6.5, 0} * (soft(v) * Brush{{44, 22, 76}, {32, forehead, 40}}(v.at));
}

Vec3d cheek_puff(const Vertex& v) {
    const Vec3d at{std::abs(v.at.x), v.at.y, v.at.z};
    return Vec3d{std::copysign(6.0, v.at.x), 0.8, 5} * (soft(v) * Brush{{50, -58, 64}, {34, 40, 50}}(at)) +
           Vec3d{-0.1 * std::clamp(v.at.x, -25.0, 25.0), 0, 6} * muzzle(v);
}

Vec3d cheek_squint(const Vertex& v) {
    return lid_turn(v, 0, 0.8) + Vec3d{0.5, 4.5, 2} * (soft(v) * Brush{{41, -25, 76}, {34, 28, 38}}(v.at)) +
           Vec3d{0.5, 1.6, 1.2} * cheek_pad(v);
}

Vec3d nose_sneer(const Vertex& v) {
    const double wing = Brush{{15, -33, 92}, {19, 28, 28}}(v.at),
                 beside = (1 - v.lower) * Brush{{24, -32, 86}, {30, 36, 36}}(v.at);
    return (Vec3d{0.8, 3.2, 0} * wing + Vec3d{-0.5, 2.8, 1.5} * beside) * (soft(v) * left_share(v, 7));
}

/// The lips give way a little, so that the shape reads well alone as well as with jawOpen.
Vec3d tongue_out(const Vertex& v) {
    if (v.tissue == Tissue::tongue) {
        const double tip = ramp(v.at.z, 20, 68);
        return {0, 3.5 * tip - 5 * ramp(v.at.z, 62, 84), 36 * tip};
    }
    return Vec3d{0, 2 - 6.5 * v.lower, 0.5} * (near_lips(v, 22) * middle_of_lips(v));
}

Field for_right(const Field& left) {
    return [left](Vertex v) {
        v.at = mirrored(v.at);
        v.fitted = mirrored(v.fitted);
        return mirrored(left(v));
    };
}

} // namespace

std::vector<Expression> expressions() {
    std::vector<Expression> all;
    const auto add_sides = [&](const std::string& stem, const Field& left, bool moves_jaw = false) {
        all.push_back({stem + "Left", left, moves_jaw});
        all.push_back({stem + "Right", for_right(left), moves_jaw});
    };
    add_sides("eyeBlink", eye_blink);
    add_sides("eyeLookDown", eye_look_down);
    add_sides("eyeLookIn", eye_look_in);
    add_sides("eyeLookOut", eye_look_out);
    add_sides("eyeLookUp", eye_look_up);
    add_sides("eyeSquint", eye_squint);
    add_sides("eyeWide", eye_wide);
    all.push_back({"jawForward", jaw_forward, true});
    add_sides("jaw", jaw_sideways, true);
    all.push_back({"jawOpen", jaw_open, true});
    all.push_back({"mouthClose", mouth_close, true});
    all.push_back({"mouthFunnel", mouth_funnel});
    all.push_back({"mouthPucker", mouth_pucker});
    add_sides("mouth", mouth_sideways);
    add_sides("mouthSmile", mouth_smile);
    add_sides("mouthFrown", mouth_frown);
    add_sides("mouthDimple", mouth_dimple);
    add_sides("mouthStretch", mouth_stretch);
    all.push_back({"mouthRollLower", mouth_roll_lower});
    all.push_back({"mouthRollUpper", mouth_roll_upper});
    all.push_back({"mouthShrugLower", mouth_shrug_lower});
    all.push_back({"mouthShrugUpper", mouth_shrug_upper});
    add_sides("mouthPress", mouth_press);
    add_sides("mouthLowerDown", mouth_lower_down);
    add_sides("mouthUpperUp", mouth_upper_up);
    add_sides("browDown", brow_down);
    all.push_back({"browInnerUp", brow_inner_up});
    add_sides("browOuterUp", brow_outer_up);
    all.push_back({"cheekPuff", cheek_puff});
    add_sides("cheekSquint", cheek_squint);
    add_sides("noseSneer", nose_sneer);
    all.push_back({"tongueOut", tongue_out});
    return all;
}

} // namespace morphkit::sample
