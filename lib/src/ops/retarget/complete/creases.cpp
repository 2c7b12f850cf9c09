#include "ops/retarget/complete/creases.hpp"

namespace morphkit {
namespace {

/// A groove is measured against the skin this far above and below it.
constexpr float groove_half_width = 0.035F;
/// A groove this deep counts as much as a line that is darker than its sides by this share.
constexpr float clear_groove = 0.012F, clear_darkness = 0.15F;
constexpr float crease_row = 0.004F, crease_blur = 1.3F, lid_blur = 3;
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

/// Moves each place of the line to the height that scores best, where a score of 1 is clear evidence. `blur`
/// is in columns.
void snap(std::vector<Vec3>& line, float reach, float blur,
          const std::function<float(Vec3 near, float y)>& score) {
    const auto row_count = static_cast<std::size_t>(2 * reach / crease_row) + 1;
    const auto rise = [&](std::size_t row) { return crease_row * static_cast<float>(row) - reach; };
    std::vector<std::vector<float>> scores(line.size());
    for (std::size_t i = 0; i < line.size(); ++i)
        for (std::size_t row = 0; row < row_count; ++row)
            scores[i].push_back(score(line[i], line[i].y + rise(row)) -
                                std::pow(rise(row) / reach, 2.0F) / 2);
    const std::vector<std::size_t> rows = best_rows(std::move(scores));
    // A step from one column to the next would show as a notch once the edges part.
    for (std::size_t i = 0; i < line.size(); ++i) {
        float sum = 0, total = 0;
        for (std::size_t j = 0; j < line.size(); ++j) {
            const float weight =
                std::exp(-std::pow((static_cast<float>(j) - static_cast<float>(i)) / blur, 2.0F));
            sum += weight * rise(rows[j]);
            total += weight;
        }
        line[i].y += sum / total;
    }
}

} // namespace

float snap_to_crease(const Workpiece& work, std::vector<Vec3>& line, float reach) {
    constexpr std::uint32_t side_px = 256;
    const std::optional<Albedo> albedo = work.albedo(
        bounds_of(line).centre(), line.back().x - line.front().x + 4 * (reach + groove_half_width), side_px);
    const auto brightness = [&](float x, float y) {
        return black_level + (albedo ? brightness_of(albedo->at(x, y)) : 0);
    };
    const auto depth = [&](Vec3 near, float y) {
        const auto seen = work.outer_skin.look(near.x + off_midline, y, near.z + 2 * recess_depth);
        return std::max(seen ? seen->z : -Bounds::far, near.z - recess_depth);
    };
    const auto groove = [&](Vec3 near, float y) {
        return (depth(near, y - groove_half_width) + depth(near, y + groove_half_width)) / 2 - depth(near, y);
    };
    snap(line, reach, crease_blur, [&](Vec3 near, float y) {
        const float sides =
            (brightness(near.x, y - groove_half_width) + brightness(near.x, y + groove_half_width)) / 2;
        return groove(near, y) / clear_groove + (1 - brightness(near.x, y) / sides) / clear_darkness;
    });
    float mean_groove = 0;
    for (Vec3& place : line) {
        mean_groove += groove(place, place.y) / static_cast<float>(line.size());
        place.z = depth(place, place.y);
    }
    return mean_groove;
}

void snap_to_painted_lids(const Albedo& albedo, Edges& lids) {
    constexpr float reach = 0.04F, step = 0.012F, clear_redness = 0.12F, clear_contrast = 0.3F;
    const auto strip = [&](float x, float y) {
        return (albedo.at(x - step, y) + albedo.at(x, y) + albedo.at(x + step, y)) / 3;
    };
    for (const float outward : {1.0F, -1.0F})
        snap(outward > 0 ? lids.upper : lids.lower, reach, lid_blur, [&](Vec3 near, float y) {
            const Vec3 lid = strip(near.x, y + outward * step), eye = strip(near.x, y - outward * step);
            const float contrast = (brightness_of(eye) - brightness_of(lid)) /
                                   (std::max(brightness_of(eye), brightness_of(lid)) + black_level);
            // Above, the white ends at dark lashes. A dark iris may end at light skin.
            // The crease above the lid may be a stronger edge, so no edge counts as more than clear.
            return std::tanh((redness_of(lid) - redness_of(eye)) / clear_redness) +
                   std::tanh(std::max(outward * contrast, -contrast / 2) / clear_contrast);
        });
}

} // namespace morphkit
