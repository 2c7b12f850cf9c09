// Each shape is a field of offsets. A shape that has sides is written for the left and mirrored.
#include "generator/expressions.hpp"

#include "generator/surface.hpp"
#include "geometry/transform.hpp"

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
    return soft(v) * left_share(v) * Brush{{27, -65, 80}, {1.15 * reach, reach, 45}}(v.at);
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
    Vertex lid = v;
    if (v.closing != 0) lid.tissue = Tissue::eyeball;
    return gaze(v, {0, 1, 0}, degrees) + gaze(lid, {0, 1, 0}, 0.2 * degrees * std::abs(v.closing));
}

Vec3d eye_blink(const Vertex& v) {
    return lid_turn(v, 1, 1);
}

Vec3d eye_look_down(const Vertex& v) {
    return gaze(v, {1, 0, 0}, 22) + lid_turn(v, 0.35, -0.9);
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
           Vec3d{-0.4, 1.8, 0.6} * (soft(v) * Brush{{35, -13, 78}, {24, 14, 25}}(v.at));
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

Vec3d jaw_open(const Vertex& v) {
    return jaw_swing(v.fitted) * v.jaw;
}

// Mouth

/// Added to jawOpen, it brings both lips to one line, in front of the teeth.
Vec3d mouth_close(const Vertex& v) {
    const Vec3d swing = jaw_swing(v.fitted);
    return (Vec3d{0, 0.38 * swing.y, 0.2 * swing.z} - swing * v.jaw) * near_lips(v, 38);
}

Vec3d mouth_funnel(const Vertex& v) {
    const double parting = (1 - 2 * v.lower) * 4.5 * middle_of_lips(v);
    return Vec3d{-0.2 * v.at.x, parting, 5.5} * near_lips(v, 26);
}

Vec3d mouth_pucker(const Vertex& v) {
    const double plumping = 0.15 * (v.at.y - parting_y(v.at.x));
    return Vec3d{-0.38 * v.at.x, plumping, 8} * near_lips(v, 28);
}

Vec3d mouth_sideways(const Vertex& v) {
    // The lips slide around the teeth, so the leading corner goes back and the other comes forward.
    const double around = -0.16 * std::clamp(v.at.x + 4, -28.0, 28.0);
    return Vec3d{10, 0.03 * v.at.x, around} * (soft(v) * Brush{{0, -68, 85}, {70, 32, 55}}(v.at));
}

Vec3d mouth_smile(const Vertex& v) {
    const double cheek = soft(v) * Brush{{40, -36, 78}, {28, 28, 30}}(v.at);
    return Vec3d{7, 8.5, -4.5} * near_corner(v, 30) + Vec3d{1.2, 2.5, 2.5} * cheek;
}

Vec3d mouth_frown(const Vertex& v) {
    return Vec3d{1, -6, -1} * near_corner(v, 24);
}

Vec3d mouth_dimple(const Vertex& v) {
    return Vec3d{3.5, 0.8, -4.5} * near_corner(v, 20);
}

Vec3d mouth_stretch(const Vertex& v) {
    return Vec3d{7.5, -2 - 2.5 * v.lower, -4} * near_corner(v, 32);
}

/// The red of the lip turns in toward the parting. Its inner side has the teeth behind it and stays.
Vec3d lip_roll(const Vertex& v, double share) {
    const double outside = ramp(v.at.z + 0.013 * v.at.x * v.at.x, 86, 97);
    return Vec3d{0, -0.75 * (v.at.y - parting_y(v.at.x)), -4.5} *
           (share * outside * near_lips(v, 20) * middle_of_lips(v));
}

Vec3d mouth_roll_lower(const Vertex& v) {
    return lip_roll(v, v.lower);
}

Vec3d mouth_roll_upper(const Vertex& v) {
    return lip_roll(v, 1 - v.lower);
}

Vec3d mouth_shrug_lower(const Vertex& v) {
    const double chin = soft(v) * Brush{{0, -92, 90}, {32, 26, 30}}(v.at);
    return Vec3d{0, 2, 3} * (v.lower * near_lips(v, 20) * middle_of_lips(v)) + Vec3d{0, 4, 2} * chin;
}

Vec3d mouth_shrug_upper(const Vertex& v) {
    return Vec3d{0, 3, 2.5} * ((1 - v.lower) * near_lips(v, 24) * middle_of_lips(v));
}

Vec3d mouth_press(const Vertex& v) {
    return Vec3d{1.2, -0.45 * (v.at.y - parting_y(v.at.x)), -1.2} * (left_share(v) * near_lips(v, 20));
}

Vec3d mouth_lower_down(const Vertex& v) {
    return Vec3d{0.8, -6, 0.8} *
           (left_share(v) * ramp(v.lower, 0.45, 1) * near_lips(v, 32) * ramp(v.at.x, 40, 12));
}

Vec3d mouth_upper_up(const Vertex& v) {
    return Vec3d{0.5, 5.5, 1} *
           (left_share(v) * ramp(v.lower, 0.45, 0) * near_lips(v, 32) * ramp(v.at.x, 40, 12));
}

// Brows, cheeks, nose and tongue

Vec3d brow_down(const Vertex& v) {
    return Vec3d{-2.5 * ramp(v.at.x, 0, 14), -5.5, 0.8} *
           (soft(v) * left_share(v, 8) * Brush{{22, 23, 86}, {42, 26, 40}}(v.at));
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
    return Vec3d{std::copysign(9.0, v.at.x), 0, 6} * (soft(v) * Brush{{46, -60, 64}, {36, 36, 48}}(at)) +
           Vec3d{0, 0, 2} * near_lips(v, 24);
}

Vec3d cheek_squint(const Vertex& v) {
    return lid_turn(v, 0, 0.8) + Vec3d{0.5, 4.5, 2} * (soft(v) * Brush{{41, -25, 76}, {28, 26, 32}}(v.at));
}

Vec3d nose_sneer(const Vertex& v) {
    return Vec3d{0.8, 4.5, 0.5} * (soft(v) * left_share(v, 7) * Brush{{15, -33, 92}, {19, 28, 28}}(v.at));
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
