#include "model/generator/surface.hpp"

#include "base/geometry/transform.hpp"

namespace morphkit::sample {
namespace {

/// A ring around the head. The lower ones tilt, so that edges follow the line of the jaw.
struct Ring {
    double at; ///< The level.
    double front_y, front_z, side_x, side_y, side_z, back_y, back_z;
    double squareness; ///< Of the front half: 2 is an ellipse.
};

// clang-format off
constexpr Ring rings[] = {
    // level     front          side           back
    {-215,  -172, 27,   62, -160, -26,  -150, -84,  2.0},
    {-195,  -155, 24,   49, -142, -23,  -130, -72,  2.0},
    {-168,  -131, 28,   45, -118, -19,  -106, -66,  2.0},
    {-148,  -117, 39,   45, -102, -15,   -90, -64,  2.0},
    {-130,  -113, 59,   47,  -92, -10,   -80, -64,  1.9},
    {-113,  -108, 78,   50,  -84,  -4,   -71, -65,  1.7},
    {-100,  -100, 87,   54,  -77,   0,   -64, -67,  1.75},
    { -85,   -85, 89,   59,  -68,   0,   -56, -70,  1.9},
    { -67,   -67, 93,   64,  -56,   0,   -46, -75,  2.0},
    { -45,   -45, 92,   68,  -40,   0,   -32, -83,  2.2},
    { -22,   -22, 88,   72,  -20,   0,   -16, -90,  2.55},
    {   0,     0, 87,   72,    0,   0,     0, -95,  2.5},
    {  20,    20, 90,   73,   20,  -2,    20, -97,  2.6},
    {  45,    45, 87,   72,   45,  -5,    45, -94,  2.5},
    {  72,    68, 77,   65,   68,  -7,    68, -85,  2.3},
    { 100,    88, 56,   50,   88,  -8,    88, -68,  2.1},
    { 127,   101, 24,   25,  101,  -8,   101, -39,  2.0},
    { 150,   104, -8,    0,  104,  -8,   104,  -8,  2.0}};
// clang-format on

struct NoseSection {
    double at; ///< The height.
    double rise, half_width;
};

constexpr NoseSection nose_sections[] = {{-49, 0, 14},  {-46, 1.5, 14},  {-43, 9, 15},  {-39.5, 17, 16.5},
                                         {-34, 20, 18}, {-27, 17.5, 18}, {-15, 11, 17}, {-4, 4.5, 15},
                                         {5, 1.5, 15},  {16, 0, 16}};

Vec3d ring_point(double bearing_deg, double level) {
    const auto ring = [&](double Ring::*member) { return spline(rings, member, level); };
    const double across = std::sin(bearing_deg / degrees_per_radian);
    const bool is_front = std::abs(bearing_deg) < 90;
    const double ahead = is_front ? std::sqrt(1 - std::pow(std::abs(across), ring(&Ring::squareness)))
                                  : std::cos(bearing_deg / degrees_per_radian);
    const double front_y = ring(&Ring::front_y), side_y = ring(&Ring::side_y), back_y = ring(&Ring::back_y);
    return {ring(&Ring::side_x) * across,
            side_y + ahead * (front_y - back_y) / 2 + ahead * ahead * ((front_y + back_y) / 2 - side_y),
            mix(ring(&Ring::side_z), ring(is_front ? &Ring::front_z : &Ring::back_z), std::abs(ahead))};
}

/// How far the features stand out from the rings.
double relief(double x, double y) {
    const double ridge = spline(nose_sections, &NoseSection::rise, y) *
                         bump(x / spline(nose_sections, &NoseSection::half_width, y));
    const double wing = 10 * ramp(std::hypot((x - 9) / 11, (y + 37.5) / (y < -37.5 ? 9 : 13)), 1, 0.25);
    const double nose = std::cbrt(ridge * ridge * ridge + wing * wing * wing);
    const double socket = -7.5 * bump((x - 24) / 25, (y - 1) / 21);
    const double cheek = 3 * bump((x - 39) / 26, (y + 32) / 26);
    const double chin = 4 * bump(x / 30, (y + 99) / 17);
    return nose + socket + cheek + chin;
}

} // namespace

double parting_y(double x) {
    const double across = std::min(std::abs(x) / mouth_half_width, 1.0);
    return -67 + 2.2 * across * across * across - 0.6 * bump(x / 7);
}

void bind_to_jaw(Vertex& vertex, bool is_below) {
    constexpr double corner_share = 0.45;
    const Vec3d at = vertex.at;
    const double across = std::abs(at.x) / mouth_half_width;
    const double into_mouth = std::pow(std::max(0.0, 1 - across * across), 0.8);
    // Behind the corners the boundary climbs toward the jaw's hinge, and the cheek stretches over it.
    const double boundary_y = parting_y(at.x) + 22 * ramp(at.z, 72, 0) * ramp(across, 1.2, 2);
    const double off_boundary = (at.y - boundary_y) / (22 + 8 * ramp(across, 1, 2));
    const double apart = std::sin(pi / 2 * std::min(1.0, std::hypot(into_mouth, off_boundary)));
    vertex.lower = mix(corner_share, (across < 1 ? is_below : off_boundary < 0) ? 1.0 : 0.0, apart);
    vertex.jaw = vertex.lower * ramp(at.z, -15, 55) * ramp(at.y, -150, -108);
}

Vertex skin_at(double bearing_deg, double level) {
    Vertex vertex{.at = ring_point(bearing_deg, level)};
    vertex.at.z += relief(std::abs(vertex.at.x), vertex.at.y) * ramp(vertex.at.z, 20, 60);
    vertex.u = 0.5 + bearing_deg / 360;
    vertex.v = (crown_level - level) / (crown_level - lowest_level);
    vertex.head = ramp(level, -200, -135);
    bind_to_jaw(vertex, vertex.at.y < parting_y(vertex.at.x));
    return vertex;
}

Vertex face_at(double x, double y) {
    double bearing_deg = 0, level = y;
    // The rings are nearly level across the face, so correcting each coordinate in turn converges.
    for (int round = 0; round < 12; ++round) {
        bearing_deg = std::asin(x / spline(rings, &Ring::side_x, level)) * degrees_per_radian;
        level += y - ring_point(bearing_deg, level).y;
    }
    return skin_at(bearing_deg, level);
}

} // namespace morphkit::sample
