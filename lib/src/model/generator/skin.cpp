// The skin is a grid of bearings and levels, with rectangular holes that the openings fill with loops.
#include "model/generator/parts.hpp"

namespace morphkit::sample {
namespace {

/// A run of grid lines. Holes begin and end where bands do, whatever the resolution.
using Band = std::vector<double>;

const std::vector<Band> bearing_bands = {{0, 2.8},
                                         {2.8, 6, 9.5},
                                         {9.5, 12.5, 15.5, 19, 23, 27, 31, 35},
                                         {35, 40, 46},
                                         {46, 54, 64, 76, 90, 108, 130, 155, 180}};
enum BearingEdge { midline, nostril_inner, nostril_outer, mouth_outer, eye_outer };

const std::vector<Band> level_bands = {{lowest_level, -195, -170, -148, -130, -118, -109, -101, -93, -85},
                                       {-85, -76, -67},
                                       {-67, -58, -50},
                                       {-50, -47, -44.8},
                                       {-44.8, -42.8},
                                       {-42.8, -40.5},
                                       {-40.5, -37.5, -33.5, -28.5, -22.5, -16},
                                       {-16, -10.5, -5, 0},
                                       {0, 5.5, 11, 17},
                                       {17, 23, 30, 40, 53, 70, 88, 107, 128, crown_level}};
enum LevelEdge { mouth_bottom = 1, mouth_top = 3, nostril_bottom, nostril_top = 6, eye_bottom, eye_top = 9 };

struct Lines {
    std::vector<double> places;
    std::vector<int> band_starts;
};

Lines lay_lines(const std::vector<Band>& bands, double resolution) {
    Lines lines;
    for (const Band& band : bands) {
        lines.band_starts.push_back(static_cast<int>(lines.places.size()));
        const auto spans = static_cast<double>(band.size() - 1);
        const int count = std::max(1, static_cast<int>(std::lround(spans * resolution)));
        for (int i = 0; i < count; ++i) {
            const double along = spans * i / count;
            const auto key = static_cast<std::size_t>(along);
            lines.places.push_back(mix(band[key], band[key + 1], along - std::floor(along)));
        }
    }
    lines.places.push_back(bands.back().back());
    return lines;
}

/// In grid lines. Columns count from the midline, and are negative on the character's right.
struct Hole {
    int left, right, bottom, top;

    Hole opposite() const { return {-right, -left, bottom, top}; }
    bool holds_cell(int column, int row) const {
        return column >= left && column < right && row >= bottom && row < top;
    }
};

/// Makes each vertex when it is first asked for, so that holes leave none unused. The outermost columns
/// coincide, which is the UV seam.
class Grid {
public:
    Grid(Part& part, std::vector<double> bearings, std::vector<double> levels)
        : part_(&part), bearings_(std::move(bearings)), levels_(std::move(levels)) {}

    std::uint32_t vertex(int column, int row) {
        if (levels_[row] == crown_level) column = 0;
        const auto [entry, is_new] = made_.try_emplace({column, row});
        if (is_new)
            entry->second =
                add_vertex(*part_, skin_at(std::copysign(bearings_[std::abs(column)], column), levels_[row]));
        return entry->second;
    }

    void fill_around(const std::vector<Hole>& holes) {
        const int columns = static_cast<int>(bearings_.size()) - 1;
        for (int row = 0; row + 1 < static_cast<int>(levels_.size()); ++row) {
            for (int column = -columns; column < columns; ++column) {
                if (std::ranges::any_of(holes, [&](Hole hole) { return hole.holds_cell(column, row); }))
                    continue;
                const Loop below{vertex(column, row), vertex(column + 1, row)};
                const Loop above{vertex(column, row + 1), vertex(column + 1, row + 1)};
                add_strip(*part_, above, below, Finish::skin);
            }
        }
    }

    Loop border(const Hole& hole) {
        const int middle = (hole.bottom + hole.top) / 2;
        Loop loop;
        for (int row = middle; row < hole.top; ++row) loop.push_back(vertex(hole.left, row));
        for (int column = hole.left; column < hole.right; ++column) loop.push_back(vertex(column, hole.top));
        for (int row = hole.top; row > hole.bottom; --row) loop.push_back(vertex(hole.right, row));
        for (int column = hole.right; column > hole.left; --column)
            loop.push_back(vertex(column, hole.bottom));
        for (int row = hole.bottom; row < middle; ++row) loop.push_back(vertex(hole.left, row));
        return loop;
    }

private:
    Part* part_;
    std::vector<double> bearings_, levels_;
    std::map<std::pair<int, int>, std::uint32_t> made_;
};

} // namespace

SkinParts make_skin(double resolution) {
    const Lines bearings = lay_lines(bearing_bands, resolution), levels = lay_lines(level_bands, resolution);
    const std::vector<int>&column = bearings.band_starts, &row = levels.band_starts;
    const Hole mouth{-column[mouth_outer], column[mouth_outer], row[mouth_bottom], row[mouth_top]};
    const Hole nostril{column[nostril_inner], column[nostril_outer], row[nostril_bottom], row[nostril_top]};
    const Hole eye{column[nostril_outer], column[eye_outer], row[eye_bottom], row[eye_top]};

    Part head{.name = "Head"};
    Grid grid(head, bearings.places, levels.places);
    grid.fill_around({mouth, nostril, nostril.opposite(), eye, eye.opposite()});
    add_mouth(head, grid.border(mouth));
    add_nostril(head, grid.border(nostril));
    add_nostril(head, grid.border(nostril.opposite()));
    const std::vector<Vertex> left_rim = add_eyelids(head, grid.border(eye));
    add_eyelids(head, grid.border(eye.opposite()));
    add_ears(head);
    return {head, make_lashes(left_rim)};
}

void add_nostril(Part& skin, const Loop& border) {
    Vertex middle = skin.vertices[border[0]];
    const Vertex opposite = skin.vertices[border[border.size() / 2]];
    middle.at = mix(middle.at, opposite.at, 0.5);
    middle.u = mix(middle.u, opposite.u, 0.5);
    const Loop rim = add_loop(skin, border.size(), [&](std::size_t k) {
        Vertex vertex = skin.vertices[border[k]];
        const bool is_corner = k % (border.size() / 2) != 0 && k % (border.size() / 4) != 0;
        const double inward = is_corner ? 0.35 : 0.15;
        vertex.at = mix(vertex.at, middle.at, inward) + Vec3d{0, 0.5, -0.3};
        vertex.u = mix(vertex.u, middle.u, inward);
        vertex.v = mix(vertex.v, middle.v, inward);
        return vertex;
    });
    middle.at += {0, 4, -3};
    cap(skin, bridge(skin, border, rim, Finish::skin), middle, Finish::mouth);
}

} // namespace morphkit::sample
