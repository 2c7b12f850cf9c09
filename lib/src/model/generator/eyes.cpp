// Eyeballs, lids and lashes. The lids are shells around the eyeball that turn about its centre.
#include "base/geometry/transform.hpp"
#include "model/generator/parts.hpp"

namespace morphkit::sample {
namespace {

constexpr double opening_half_width = 13.2;
/// A blend shape moves the lid along a chord, which dips this far toward the eyeball at half weight.
constexpr double chord_clearance = 0.9;
constexpr double lid_thickness = 1.2;

double almond(double outward) {
    return std::max(0.0, 1 - outward * outward);
}

/// Heights of the lids' rims. `outward` runs from -1 at the nose to 1 at the temple.
double rim_y(double outward, bool is_below) {
    const double corners = -0.9 + 0.9 * outward;
    return is_below ? corners - 4.2 * std::pow(almond(outward), 0.85) * (1 + 0.15 * outward)
                    : corners + 6.1 * std::pow(almond(outward), 0.75) * (1 - 0.12 * outward);
}

double shell_z(double x, double y, double radius) {
    const double from_centre = std::hypot(std::abs(x) - left_eye.x, y);
    return left_eye.z + std::sqrt(std::max(0.0, radius * radius - from_centre * from_centre));
}

struct LidLoop {
    double spread;  ///< From the rim, 0, to the border, 1.
    double turning; ///< Its share of the rim's turn.
    double slack;
};

constexpr LidLoop lid_loops[] = {
    {0.68, 0.08, 0.75}, {0.42, 0.35, 0.35}, {0.22, 0.75, 0.08}, {0.04, 1, 0}, {0, 1, 0}};

Vertex lid_vertex(Vec3d border, Station station, const LidLoop& loop) {
    const double side = std::copysign(1.0, border.x), outward = side * station.across;
    const double x = side * (left_eye.x + opening_half_width * outward), y = rim_y(outward, station.is_below);
    const double inner_radius = eye_radius + 0.35 + chord_clearance * almond(outward);
    const double outer_radius = inner_radius + lid_thickness;

    Vertex vertex = face_at(mix(x, border.x, loop.spread), mix(y, border.y, loop.spread));
    const double sunk = std::max(0.0, face_at(x, y).at.z - shell_z(x, y, outer_radius));
    const double on_shell = shell_z(vertex.at.x, vertex.at.y, outer_radius + 1.5 * loop.spread);
    vertex.at.z = loop.spread == 0 ? shell_z(x, y, inner_radius)
                                   : std::max(on_shell, vertex.at.z - sunk * ramp(loop.spread, 1, 0));

    // The upper lid does most of the closing.
    const double shut_y = mix(rim_y(outward, true), rim_y(outward, false), 0.15);
    const double arm = std::hypot(y, shell_z(x, y, inner_radius) - left_eye.z);
    vertex.closing = loop.turning * (std::asin(y / arm) - std::asin(shut_y / arm));
    vertex.slack = loop.slack;
    return vertex;
}

} // namespace

std::vector<Vertex> add_eyelids(Part& skin, const Loop& border) {
    Loop last = border;
    for (const LidLoop& loop : lid_loops) {
        const Loop next = add_loop(skin, border.size(), [&](std::size_t k) {
            return lid_vertex(skin.vertices[border[k]].at, station_of(k, border.size()), loop);
        });
        last = bridge(skin, last, next, Finish::skin);
    }
    std::vector<Vertex> rim;
    for (std::size_t k = 0; k <= border.size() / 2; ++k) rim.push_back(skin.vertices[last[k]]);
    return rim;
}

Part make_lashes(const std::vector<Vertex>& left_rim) {
    Part left;
    const auto add_row = [&](double reach, double lift) {
        return add_loop(left, left_rim.size(), [&](std::size_t k) {
            Vertex vertex = left_rim[k];
            const double outward = (vertex.at.x - left_eye.x) / opening_half_width;
            const double fullness = 0.15 + 0.85 * ramp(outward, -1.1, 0.1) * ramp(outward, 1.5, 0.7);
            vertex.at += normalized(vertex.at - left_eye) * (0.9 + reach * (0.7 + 2 * fullness));
            vertex.at.y += fullness * lift;
            return vertex;
        });
    };
    // A wedge, not a card, so that it shows from the front whether the eye is open or shut.
    const Loop above = add_row(0.15, 1.1), tips = add_row(1.2, 0.3), below = add_row(-0.1, -0.3);
    add_strip(left, above, tips, Finish::lashes);
    add_strip(left, tips, below, Finish::lashes);
    Part lashes{.name = "Lashes"};
    add_pair(lashes, left);
    project_uvs(lashes);
    return lashes;
}

Part make_eyes() {
    constexpr std::size_t segments = 16;
    /// Degrees from the line of sight, and what lies between the loop and the one before it.
    constexpr std::pair<double, Finish> circles[] = {{85, Finish::sclera}, {62, Finish::sclera},
                                                     {43, Finish::sclera}, {25, Finish::sclera},
                                                     {23, Finish::pupil},  {9.5, Finish::iris}};
    Part left;
    const auto add_circle = [&](double degrees) {
        return add_loop(left, segments, [&](std::size_t k) {
            const double around = 2 * pi * static_cast<double>(k) / segments,
                         off = degrees / degrees_per_radian;
            const Vec3d direction{std::sin(off) * std::sin(around), std::sin(off) * std::cos(around),
                                  std::cos(off)};
            return Vertex{.at = left_eye + direction * eye_radius, .tissue = Tissue::eyeball};
        });
    };
    Loop last = add_circle(130);
    cap(left, {last.rbegin(), last.rend()},
        {.at = left_eye - Vec3d{0, 0, eye_radius}, .tissue = Tissue::eyeball}, Finish::sclera);
    for (const auto& [degrees, finish] : circles) last = bridge(left, last, add_circle(degrees), finish);
    cap(left, last, {.at = left_eye + Vec3d{0, 0, eye_radius}, .tissue = Tissue::eyeball}, Finish::pupil);
    Part eyes{.name = "Eyes"};
    add_pair(eyes, left);
    project_uvs(eyes);
    return eyes;
}

} // namespace morphkit::sample
