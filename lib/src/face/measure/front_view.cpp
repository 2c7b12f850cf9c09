#include "face/measure/front_view.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>

#include "base/geometry/transform.hpp"

namespace morphkit {
namespace {

/// A quarter of a millimetre on a life-size head. Halving then finds an opening's edges more finely.
constexpr float scan_step = 0.004F;
constexpr int halvings = 4;
constexpr float most_steps = 2000;

/// Moves `shut` toward `clear` for as long as it stays covered.
FrontView::Sight find_edge(const FrontView::Cover& cover, float& shut, float clear) {
    FrontView::Sight edge = cover(shut).value_or(FrontView::Sight{});
    for (int i = 0; i < halvings; ++i) {
        const float middle = (shut + clear) / 2;
        const auto sight = cover(middle);
        (sight ? shut : clear) = middle;
        edge = sight.value_or(edge);
    }
    return edge;
}

} // namespace

struct Rectangle2d {
    float left, right, bottom, top;
};

/// Equal cells over the head. Those at the rim reach on without end.
class CellGrid {
public:
    CellGrid() = default;
    CellGrid(const Bounds& region, float cell_size)
        : origin_(region.min), per_unit_(1 / cell_size),
          columns_(std::floor(region.size().x * per_unit_) + 1),
          rows_(std::floor(region.size().y * per_unit_) + 1) {}

    std::size_t size() const { return static_cast<std::size_t>(columns_) * static_cast<std::size_t>(rows_); }
    std::uint32_t column_of(float x) const { return whole((x - origin_.x) * per_unit_, columns_); }
    std::uint32_t row_of(float y) const { return whole((y - origin_.y) * per_unit_, rows_); }
    /// The cells of a column lie side by side, since most callers scan columns.
    std::uint32_t cell(std::uint32_t column, std::uint32_t row) const {
        return column * static_cast<std::uint32_t>(rows_) + row;
    }

    std::size_t cells_under(const Rectangle2d& box) const {
        return std::size_t{column_of(box.right) - column_of(box.left) + 1} *
               (row_of(box.top) - row_of(box.bottom) + 1);
    }

    template <typename Visit>
    void for_each_cell(const Rectangle2d& box, Visit visit) const {
        const std::uint32_t last_column = column_of(box.right), first_row = row_of(box.bottom),
                            last_row = row_of(box.top);
        for (std::uint32_t column = column_of(box.left); column <= last_column; ++column)
            for (std::uint32_t at = cell(column, first_row), last = cell(column, last_row); at <= last; ++at)
                visit(at);
    }

private:
    static std::uint32_t whole(float at, float count) {
        return at > 0 ? static_cast<std::uint32_t>(std::min(at, count - 1)) : 0;
    }

    Vec3 origin_;
    float per_unit_ = 1, columns_ = 1, rows_ = 1;
};

namespace {

/// The finest grid that lists a triangle in a few cells, on average.
CellGrid grid_for(std::span<const Rectangle2d> boxes) {
    constexpr float cells_per_triangle = 1.5F, finest = 0.004F;
    constexpr std::size_t most_listings = 16;
    Bounds region;
    float count = 1;
    for (const Rectangle2d& box : boxes)
        if (const Vec3 middle{(box.left + box.right) / 2, (box.bottom + box.top) / 2, 0};
            head_region.contains(middle)) {
            region.add(middle);
            ++count;
        }
    if (region.empty()) return {};
    for (float size =
             std::max(std::sqrt(region.size().x * region.size().y / (cells_per_triangle * count)), finest);
         ; size *= 2) {
        const CellGrid grid(region, size);
        std::size_t listings = 0;
        for (const Rectangle2d& box : boxes) listings += grid.cells_under(box);
        if (listings <= most_listings * boxes.size()) return grid;
    }
}

} // namespace

// All rays are parallel, so a flat grid finds their triangles. It is built and searched in a fraction of the
// time of a bounding volume hierarchy.
struct FrontView::Scene {
    std::vector<std::uint32_t> vertices;
    std::vector<Vec3> given, corners; ///< As they came, and in face space.
    std::vector<Rectangle2d> boxes;
    CellGrid grid;
    std::vector<std::uint32_t> starts, listed; ///< The triangles of each cell, in order.
    mutable std::once_flag has_tree;
    mutable std::optional<TriangleTree> tree;
};

FrontView::FrontView(const FaceFrame& frame, std::span<const Vec3> world_positions,
                     std::span<const std::uint32_t> triangles) {
    const auto scene = std::make_shared<Scene>();
    scene->vertices.assign(triangles.begin(), triangles.end());
    scene->given.resize(triangles.size());
    scene->corners.resize(triangles.size());
    for (std::size_t i = 0; i < triangles.size(); ++i)
        scene->corners[i] = frame.to_face(scene->given[i] = world_positions[triangles[i]]);
    scene->boxes.resize(triangles.size() / 3);
    for (std::size_t t = 0; t < scene->boxes.size(); ++t) {
        const Vec3 a = scene->corners[3 * t], b = scene->corners[3 * t + 1], c = scene->corners[3 * t + 2];
        const Vec3 sum = a + b + c;
        scene->boxes[t] = std::isfinite(sum.x + sum.y + sum.z)
                              ? Rectangle2d{std::min({a.x, b.x, c.x}), std::max({a.x, b.x, c.x}),
                                            std::min({a.y, b.y, c.y}), std::max({a.y, b.y, c.y})}
                              : Rectangle2d{Bounds::far, Bounds::far, Bounds::far, Bounds::far};
    }
    const CellGrid& grid = scene->grid = grid_for(scene->boxes);
    // Counts are kept two places on, so that filling leaves each start where it belongs.
    std::vector<std::uint32_t>& starts = scene->starts;
    starts.resize(grid.size() + 2);
    for (const Rectangle2d& box : scene->boxes)
        grid.for_each_cell(box, [&](std::uint32_t cell) { ++starts[cell + 2]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    scene->listed.resize(starts.back());
    for (std::uint32_t t = 0; t < scene->boxes.size(); ++t)
        grid.for_each_cell(scene->boxes[t],
                           [&](std::uint32_t cell) { scene->listed[starts[cell + 1]++] = t; });
    scene_ = scene;
}

const TriangleTree& FrontView::tree() const {
    std::call_once(scene_->has_tree, [&scene = *scene_] {
        std::vector<Vec3> positions(
            scene.vertices.empty() ? 0 : std::ranges::max(scene.vertices) + std::size_t{1});
        for (std::size_t i = 0; i < scene.vertices.size(); ++i) positions[scene.vertices[i]] = scene.given[i];
        scene.tree.emplace(positions, scene.vertices);
    });
    return *scene_->tree;
}

std::optional<FrontView::Sight> FrontView::look(float x, float y, float from_z) const {
    const Scene& scene = *scene_;
    const std::uint32_t cell = scene.grid.cell(scene.grid.column_of(x), scene.grid.row_of(y));
    const Vec3* nearest = nullptr;
    Sight sight{.z = -Bounds::far};
    for (std::uint32_t i = scene.starts[cell]; i < scene.starts[cell + 1]; ++i) {
        const std::size_t t = scene.listed[i];
        if (const Rectangle2d& box = scene.boxes[t];
            y < box.bottom || y > box.top || x < box.left || x > box.right)
            continue;
        const Vec3* corner = &scene.corners[3 * t];
        // The products are exact, so two triangles get opposite values for the edge that they share, and no
        // ray passes between.
        const auto side = [&](const Vec3& from, const Vec3& to) {
            return double{from.x - x} * (to.y - y) - double{from.y - y} * (to.x - x);
        };
        const Vec3d sides{side(corner[1], corner[2]), side(corner[2], corner[0]), side(corner[0], corner[1])};
        if (std::min({sides.x, sides.y, sides.z}) < 0 && std::max({sides.x, sides.y, sides.z}) > 0) continue;
        const double total = sides.x + sides.y + sides.z;
        const auto z = static_cast<float>(dot(sides, Vec3d{corner[0].z, corner[1].z, corner[2].z}) / total);
        // Of a card with two sides, the front shows.
        if (!(z <= from_z && (z > sight.z || (z == sight.z && total > 0 && !sight.is_front)))) continue;
        nearest = corner;
        const std::uint32_t* vertices = &scene.vertices[3 * t];
        sight = {{{vertices[0], vertices[1], vertices[2]}, to_float(sides * (1 / total))}, z, total > 0};
    }
    if (nearest == nullptr) return std::nullopt;
    const Vec3d normal = cross(to_double(nearest[1] - nearest[0]), to_double(nearest[2] - nearest[0]));
    sight.facing = normal.z == 0 ? 0 : static_cast<float>(normal.z / length(normal));
    return sight;
}

std::optional<FrontView::Sight> FrontView::look_at_fronts(float x, float y) const {
    constexpr int most_layers = 8;
    auto sight = look(x, y);
    for (int layer = 0; sight && !sight->is_front && layer < most_layers; ++layer)
        sight = look(x, y, sight->z - scan_step / 4);
    return sight;
}

std::optional<FrontView::Opening> FrontView::widest_opening(const Cover& cover, float top, float bottom) {
    if (!(top > bottom)) return std::nullopt;
    const int steps = static_cast<int>(std::min((top - bottom) / scan_step + 1, most_steps));
    const auto height_of = [&](int step) {
        return top + (bottom - top) * static_cast<float>(step) / static_cast<float>(steps);
    };
    int last_shut = none, above = 0, below = 1;
    for (int step = 0; step <= steps; ++step) {
        if (!cover(height_of(step))) continue;
        if (last_shut != none && step - last_shut > below - above) {
            above = last_shut;
            below = step;
        }
        last_shut = step;
    }
    if (below - above < 2) return std::nullopt;
    Opening opening{.top = height_of(above), .bottom = height_of(below)};
    opening.edges = {find_edge(cover, opening.top, height_of(above + 1)).point,
                     find_edge(cover, opening.bottom, height_of(below - 1)).point};
    return opening;
}

} // namespace morphkit
