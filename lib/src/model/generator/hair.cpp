// The brows and a cap of short hair, both laid over the skin.
#include "model/generator/parts.hpp"

namespace morphkit::sample {
namespace {

struct BrowSection {
    double at; ///< Millimetres from the midline.
    double y, half_height;
};

constexpr BrowSection brow_sections[] = {{12, 17.2, 1.2}, {15, 18, 2.5}, {27, 20.6, 2.4},
                                         {39, 21.8, 2},   {47, 20, 1.3}, {54, 16, 0.3}};

struct HairlinePoint {
    double at; ///< The bearing.
    double level;
};

constexpr HairlinePoint hairline[] = {{0, 66},    {20, 65},   {40, 60},  {54, 46}, {64, 24},
                                      {72, -4},   {80, -6},   {88, 14},  {99, 14}, {112, -14},
                                      {132, -52}, {156, -72}, {180, -76}};

/// Rows from the hairline, 0, to the crown, 1, and how far each stands off the scalp.
constexpr std::pair<double, double> hair_rows[] = {{0, -1},   {0.025, 2.5}, {0.14, 5.5}, {0.3, 8},
                                                   {0.47, 9}, {0.64, 9},    {0.82, 9}};

Vertex hair_vertex(double bearing_deg, double level, double thickness) {
    Vertex vertex = skin_at(bearing_deg, level);
    vertex.at += normalized(vertex.at - Vec3d{0, std::min(vertex.at.y, 20.0), -5}) * thickness;
    return {vertex.at, vertex.u, vertex.v, Tissue::bone};
}

} // namespace

Part make_brows() {
    constexpr std::size_t sections = 13;
    Part left;
    const auto add_row = [&](double up, double lift) {
        return add_loop(left, sections, [&](std::size_t k) {
            const double x = mix(12.0, 54.0, static_cast<double>(k) / (sections - 1));
            Vertex vertex = face_at(x, spline(brow_sections, &BrowSection::y, x) +
                                           up * spline(brow_sections, &BrowSection::half_height, x));
            vertex.at.z += lift;
            return vertex;
        });
    };
    const Loop top = add_row(1, 0.5), middle = add_row(0, 1.2), bottom = add_row(-1, 0.6);
    add_strip(left, top, middle, Finish::hair);
    add_strip(left, middle, bottom, Finish::hair);
    Part brows{.name = "Brows"};
    add_pair(brows, left);
    project_uvs(brows);
    return brows;
}

Part make_hair() {
    constexpr int half = std::size(hairline) + 2;
    constexpr double bearings[half] = {0, 10, 20, 31, 43, 54, 64, 72, 80, 88, 99, 112, 132, 156, 180};
    Part hair{.name = "Hair"};
    Loop last;
    for (const auto& row : hair_rows) {
        const Loop loop = add_loop(hair, 2 * half - 1, [&](std::size_t k) {
            const int column = static_cast<int>(k) - (half - 1);
            const double bearing = bearings[std::abs(column)];
            const double edge = spline(hairline, &HairlinePoint::level, bearing);
            return hair_vertex(std::copysign(bearing, column), mix(edge, crown_level, row.first), row.second);
        });
        if (!last.empty()) add_strip(hair, loop, last, Finish::hair);
        last = loop;
    }
    add_strip(hair, Loop(last.size(), add_vertex(hair, hair_vertex(0, crown_level, 9))), last, Finish::hair);
    return hair;
}

} // namespace morphkit::sample
