// Finds the line that lips or lids meet along, and opens the skin there.
#include <queue>

#include "ops/retarget/complete/workpiece.hpp"

namespace morphkit {
namespace {

/// A cut reaches no skin further than this before or behind its line.
constexpr float cut_depth = 0.3F;
/// Around a cut the skin bends, and needs edges no longer than this.
constexpr float fine_reach = 0.22F, fine_edge = 0.055F;

/// A groove is measured against the skin this far above and below it.
constexpr float groove_half_width = 0.035F;
/// A groove this deep counts as much as a line that is darker than its sides by this share.
constexpr float clear_groove = 0.012F, clear_darkness = 0.15F;
constexpr float crease_row = 0.004F;

/// For each column the row whose scores, less the cost of climbing between them, have the greatest sum
/// (Viterbi).
std::vector<std::size_t> best_rows(std::vector<std::vector<float>> scores) {
    constexpr float climb_cost = 0.03F;
    const auto best_before = [&](std::size_t column, std::size_t row) {
        std::pair<float, std::size_t> best{-Bounds::far, 0};
        for (std::size_t other = 0; other < scores[0].size(); ++other) {
            const float climb = static_cast<float>(other) - static_cast<float>(row);
            best = std::max(best, {scores[column - 1][other] - climb_cost * climb * climb, other});
        }
        return best;
    };
    for (std::size_t column = 1; column < scores.size(); ++column)
        for (std::size_t row = 0; row < scores[0].size(); ++row)
            scores[column][row] += best_before(column, row).first;
    std::vector<std::size_t> rows(scores.size(),
                                  std::ranges::max_element(scores.back()) - scores.back().begin());
    for (std::size_t column = rows.size() - 1; column > 0; --column)
        rows[column - 1] = best_before(column, rows[column]).second;
    return rows;
}

/// Dijkstra's algorithm, in which an edge costs more the further its ends are from the line.
std::vector<SurfaceEdit::Point> path_along(const SurfaceEdit& skin, std::span<const float> offsets,
                                           Vec3 first, Vec3 last) {
    constexpr float tolerance = 0.004F;
    const std::vector<Vec3>& places = skin.places();
    const std::vector<std::uint32_t> triangles =
        triangles_where(skin.triangles(), [&](std::uint32_t p) { return !std::isnan(offsets[p]); });
    if (triangles.empty()) return {};
    const auto nearest = [&](Vec3 place) {
        return *std::ranges::min_element(triangles, {}, [&](std::uint32_t p) {
            return length(places[p] - place) + 2 * std::abs(offsets[p]);
        });
    };
    const Neighbours neighbours(triangles, unwelded(places.size()));
    const std::uint32_t start = nearest(first), end = nearest(last);
    std::map<std::uint32_t, std::uint32_t> came_from;
    using Step = std::tuple<float, std::uint32_t, std::uint32_t>;
    std::priority_queue<Step, std::vector<Step>, std::greater<>> waiting;
    for (waiting.emplace(0, end, end); !waiting.empty() && !came_from.contains(start);) {
        const auto [cost, point, from] = waiting.top();
        waiting.pop();
        if (!came_from.try_emplace(point, from).second) continue;
        for (const std::uint32_t next : neighbours[point]) {
            const float off = (std::abs(offsets[point]) + std::abs(offsets[next])) / tolerance;
            waiting.emplace(cost + length(places[next] - places[point]) * (1 + off), next, point);
        }
    }
    if (!came_from.contains(start)) return {};
    std::vector<SurfaceEdit::Point> path{start};
    while (path.back() != end) path.push_back(came_from[path.back()]);
    return path;
}

} // namespace

Vec3 line_at(std::span<const Vec3> line, float x) {
    const auto next = std::ranges::find_if(line, [&](Vec3 place) { return place.x > x; });
    if (next == line.begin() || next == line.end()) return next == line.end() ? line.back() : line.front();
    const Vec3 last = *(next - 1);
    return last + (*next - last) * ((x - last.x) / (next->x - last.x));
}

Bounds box_around(const Edges& edges) {
    constexpr Vec3 margin{0.3F, 0.25F, 0.5F};
    Bounds box;
    for (const auto* line : {&edges.upper, &edges.lower})
        for (const Vec3 place : *line) {
            box.add(place - margin);
            box.add(place + margin);
        }
    return box;
}

float snap_to_crease(const Workpiece& work, std::vector<Vec3>& line, float reach) {
    constexpr std::uint32_t side_px = 256;
    const Vec3 centre = bounds_of(line).centre();
    const float side = line.back().x - line.front().x + 4 * (reach + groove_half_width);
    const std::optional<Bitmap> albedo = work.albedo(centre, side, side_px);
    const auto brightness = [&](float x, float y) {
        const auto pixel = [&](float offset) {
            return static_cast<std::size_t>(std::clamp(0.5F + offset / side, 0.0F, 0.999F) * side_px);
        };
        const std::uint8_t* rgb =
            albedo ? &albedo->rgba[4 * (pixel(centre.y - y) * side_px + pixel(x - centre.x))] : nullptr;
        constexpr float black = 30; // Keeps noise in the dark from counting as contrast.
        return black + (rgb != nullptr ? static_cast<float>(rgb[0] + rgb[1] + rgb[2]) : 0);
    };
    const auto depth = [&](Vec3 near, float y) {
        const auto seen = work.outer_skin.look(near.x + off_midline, y);
        return std::max(seen ? seen->z : -Bounds::far, near.z - recess_depth);
    };
    const auto groove = [&](Vec3 near, float y) {
        return (depth(near, y - groove_half_width) + depth(near, y + groove_half_width)) / 2 - depth(near, y);
    };
    const auto height = [&](Vec3 near, std::size_t row) {
        return near.y - reach + crease_row * static_cast<float>(row);
    };
    std::vector<std::vector<float>> scores;
    for (const Vec3 place : line) {
        std::vector<float>& column = scores.emplace_back();
        for (std::size_t row = 0; height(place, row) <= place.y + reach; ++row) {
            const float y = height(place, row), off = (y - place.y) / reach;
            const float sides =
                (brightness(place.x, y - groove_half_width) + brightness(place.x, y + groove_half_width)) / 2;
            column.push_back(groove(place, y) / clear_groove +
                             (1 - brightness(place.x, y) / sides) / clear_darkness - off * off / 2);
        }
        column.resize(scores[0].size());
    }
    const std::vector<std::size_t> rows = best_rows(std::move(scores));
    float mean_groove = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const float y = height(line[i], rows[i]);
        mean_groove += groove(line[i], y) / static_cast<float>(line.size());
        line[i] = {line[i].x, y, depth(line[i], y)};
    }
    return mean_groove;
}

SurfaceEdit::Loop carve(SurfaceEdit& skin, const Edges& edges) {
    // Finer at the edges themselves, whose corners a cut would otherwise round off.
    for (const auto* line : {&edges.upper, &edges.lower}) {
        skin.refine_near(*line, fine_reach, fine_edge);
        skin.refine_near(*line, fine_edge / 2, fine_edge / 2);
    }
    std::vector<float> inside;
    for (const Vec3 at : skin.places()) {
        const Vec3 top = line_at(edges.upper, at.x), bottom = line_at(edges.lower, at.x);
        inside.push_back(std::abs(at.z - bottom.z) > cut_depth
                             ? NAN
                             : std::min({top.y - at.y, at.y - bottom.y, at.x - edges.upper.front().x,
                                         edges.upper.back().x - at.x}));
    }
    skin.remove_above_zero(std::move(inside));
    return skin.hole_within(box_around(edges));
}

SurfaceEdit::Loop slit_along(SurfaceEdit& skin, std::span<const Vec3> line) {
    skin.refine_near(line, fine_reach, fine_edge);
    std::vector<float> offsets;
    for (const Vec3 at : skin.places()) {
        const Vec3 arm = at - line_at(line, at.x);
        const bool is_near =
            std::abs(arm.z) < cut_depth && std::abs(arm.y) < fine_reach && std::abs(arm.x) < fine_edge;
        offsets.push_back(is_near ? arm.y : NAN);
    }
    skin.split_at_zero(offsets);
    skin.slit(path_along(skin, offsets, line.front(), line.back()));
    return skin.hole_within(box_around({{line.begin(), line.end()}}));
}

} // namespace morphkit
