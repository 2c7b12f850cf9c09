// The lips, which touch at rest without sharing vertices, and the cavity behind them.
#include "model/generator/parts.hpp"

namespace morphkit::sample {
namespace {

/// The height of a lip's red part. The upper has a Cupid's bow.
double lip_height(Station station) {
    const double taper = 1 - station.across * station.across;
    return station.is_below ? 9.5 * std::pow(taper, 0.8)
                            : 7.6 * std::pow(taper, 0.95) - 1.1 * bump(station.across / 0.2);
}

struct LipLoop {
    double spread; ///< From the edge of the red, 0, to the border, 1.
    double height; ///< From the parting, 0, to the edge of the red, 1.
    double pout;   ///< Millimetres in front of the skin, in the middle of the mouth.
    double sunk;   ///< Millimetres behind it, all around.
    Finish finish; ///< Between this loop and the one before.
};

constexpr LipLoop lip_loops[] = {{0.55, 1, 0.3, 0, Finish::skin}, {0.2, 1, 1.5, 0, Finish::skin},
                                 {0, 1, 3.2, 0.3, Finish::skin},  {0, 0.68, 5.2, 0.6, Finish::lips},
                                 {0, 0.28, 4.9, 1, Finish::lips}, {0, 0, 1.6, 1.8, Finish::lips},
                                 {0, 0.35, 0, 4.5, Finish::lips}};

Vertex lip_vertex(Vec3d border, Station station, const LipLoop& loop) {
    const double x = mouth_half_width * station.across;
    const double y = parting_y(x) + (station.is_below ? -1 : 1) * loop.height * lip_height(station);
    // Loops of no width at the corners would make triangles of no area.
    const double widening = 1 + 0.03 * loop.height;
    Vertex vertex = face_at(mix(x * widening, border.x, loop.spread), mix(y, border.y, loop.spread));
    const double pout = station.is_below && loop.height == 1 ? 0.8 * loop.pout - 0.6 : loop.pout;
    vertex.at.z += pout * (1 - station.across * station.across) - loop.sunk;
    bind_to_jaw(vertex, station.is_below);
    return vertex;
}

struct CavityLoop {
    double half_width, half_height, middle_z, corner_z;
};

constexpr CavityLoop cavity_loops[] = {{30, 16, 84, 70}, {34, 20, 58, 52}, {26, 16, 34, 34}};

Vertex cavity_vertex(Vertex vertex, Station station, const CavityLoop& loop) {
    const double bend = station.across * station.across;
    const double rise = loop.half_height * std::pow(1 - bend, 0.35);
    vertex.at = {loop.half_width * station.across, parting_y(0) + (station.is_below ? -rise : rise),
                 mix(loop.middle_z, loop.corner_z, bend)};
    bind_to_jaw(vertex, station.is_below);
    return vertex;
}

} // namespace

void add_mouth(Part& skin, const Loop& border) {
    const std::size_t count = border.size();
    Loop last = border;
    for (const LipLoop& loop : lip_loops) {
        const Loop next = add_loop(skin, count, [&](std::size_t k) {
            return lip_vertex(skin.vertices[border[k]].at, station_of(k, count), loop);
        });
        last = bridge(skin, last, next, loop.finish);
    }
    for (const CavityLoop& loop : cavity_loops) {
        const Loop next = add_loop(skin, count, [&](std::size_t k) {
            return cavity_vertex(skin.vertices[last[k]], station_of(k, count), loop);
        });
        last = bridge(skin, last, next, Finish::mouth);
    }
    Vertex throat = face_at(0, parting_y(0));
    throat.at.z = 22;
    throat.lower = 0.5;
    throat.jaw = 0.2;
    cap(skin, last, throat, Finish::mouth);
}

} // namespace morphkit::sample
