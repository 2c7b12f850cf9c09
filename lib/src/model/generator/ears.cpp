#include "model/generator/parts.hpp"

namespace morphkit::sample {
namespace {

constexpr Vec3d ear_centre{71, -13, -5};

struct EarLoop {
    double size;  ///< Against the outline.
    double flare; ///< How much it leans out from the head toward the back.
    double lift;  ///< Millimetres outward.
};

/// From the root, behind the ear, over the rim and the inner ridge, into the bowl.
constexpr EarLoop ear_loops[] = {{0.7, 0, -5},   {0.93, 0.8, -1.5}, {1, 1, 1},       {0.87, 1, 3},
                                 {0.72, 1, 0.3}, {0.54, 1, 1.8},    {0.33, 0.4, 1.2}};

} // namespace

void add_ears(Part& skin) {
    constexpr std::size_t segments = 14;
    const auto ear_vertex = [](double up, double back, double out) {
        // The ear leans back, and follows the skull inward toward the jaw.
        Vertex vertex = skin_at(90 + back, ear_centre.y + up);
        return Vertex{ear_centre + Vec3d{out + 0.13 * up, up, -back - 0.2 * up}, vertex.u, vertex.v};
    };
    Part left;
    Loop last;
    for (const EarLoop& ring : ear_loops) {
        const Loop loop = add_loop(left, segments, [&](std::size_t k) {
            const double around = 2 * pi * static_cast<double>(k) / segments;
            const double back = 14 * ring.size * std::sin(around) * (1 + 0.25 * std::cos(around));
            return ear_vertex(27 * ring.size * std::cos(around), back,
                              ring.lift + ring.flare * 0.45 * (back + 12));
        });
        last = last.empty() ? loop : bridge(left, last, loop, Finish::skin);
    }
    cap(left, last, ear_vertex(-2, -1, 1.2), Finish::skin);
    add_pair(skin, left);
}

} // namespace morphkit::sample
