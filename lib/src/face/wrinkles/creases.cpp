#include "face/wrinkles/creases.hpp"

#include <numbers>

#include "base/geometry/ramp.hpp"
#include "face/wrinkles/noise.hpp"

namespace morphkit {
namespace {

constexpr float step_mm = 1.25F, step_reach = 2 * step_mm, cell_mm = 4;
/// Skin between two starts. Less than the finest spacing squared, so that no gap stays empty.
constexpr float start_area_mm2 = 5;
/// As shares of the spacing.
constexpr float furrow_half_width = 0.6F, shortest_line = 2, longest_half = 9, taper = 1.6F;
/// Lines appear at the first compression, are started at the second, and are deepest at the third.
constexpr float faintest_fold = 0.006F, least_start = 0.014F, deepest_fold = 0.1F;
/// A deep fold takes up the slack of the skin around it. None starts below this share of the strongest.
constexpr float weakest_start = 0.25F;
/// Cosines. Lines within 40 degrees keep their distance; a line ends where the strain turns it sharply.
constexpr float same_direction = 0.77F, sharpest_turn = 0.96F;
/// A line wanders off its course by this many radians, over about this many spacings.
constexpr float wander = 0.13F, wander_length = 3;

/// Smooth, from -1 to 1.
float meander(float distance, Vec3 phases) {
    constexpr float turn = 2 * std::numbers::pi_v<float>;
    return 0.6F * std::sin(turn * (distance + phases.x)) +
           0.4F * std::sin(turn * (2.3F * distance + phases.y));
}

float compression_across(const CreasePoint& point, const Tensor& compression) {
    return dot(point.across, compression * point.across) - dot(point.along, compression * point.along);
}

} // namespace

float CreasePoint::share_at(Vec3 point) const {
    const Vec3 arm = point - at;
    const float ahead = dot(arm, along), aside = (dot(arm, arm) - ahead * ahead) / (half_width * half_width);
    return aside < 1 ? std::max(0.0F, 1 - std::abs(ahead) / step_reach) * (step_mm / step_reach) * (1 - aside)
                     : 0;
}

Vec3 CreasePoint::slope_at(Vec3 point, float blur) const {
    const float share = share_at(point);
    if (share == 0) return {};
    // A narrow floor between round shoulders, as in Bando, Kuratate and Nishita 2002, "A simple method for
    // modeling wrinkles on human skin". The height is about -(1 - |x|)^4, and the gain makes its depth 1.
    constexpr float floor_width = 0.09F, gain = 5.5F;
    const float x = dot(point - at, across) / half_width, rest = 1 - std::abs(x),
                rounding = std::max(floor_width, blur / half_width);
    return across *
           (share * gain * rest * rest * rest * x / (std::sqrt(x * x + rounding * rounding) * half_width));
}

float CreasePoint::depth_under(const SkinStrain& strain) const {
    // A buckled sheet deepens quickly at first, and then more slowly.
    constexpr float power = 0.7F;
    const float share = (compression_across(*this, strain.compression.at(place)) - faintest_fold) /
                        (deepest_fold - faintest_fold);
    return share > 0 ? prominence * std::pow(std::min(share, 1.0F), power) : 0;
}

Creases::Creases(const SoftSkin& skin, std::uint32_t seed) : skin_(&skin), surface_(skin.at, skin.triangles) {
    // A surface with no face may be far larger than what moves on it.
    constexpr float most_starts = 4e5F;
    float total = 0;
    for (const Vec3 area : vertex_areas(skin.at, skin.triangles)) total += length(area);
    const float start_area = std::max(start_area_mm2, total / most_starts);
    float owed = 0;
    for (std::size_t i = 0; i < skin.triangles.size(); i += 3) {
        const std::array corners{skin.triangles[i], skin.triangles[i + 1], skin.triangles[i + 2]};
        const Vec3 first = skin.at[corners[0]];
        owed += length(cross(skin.at[corners[1]] - first, skin.at[corners[2]] - first)) / (2 * start_area);
        const int count = owed <= most_starts ? static_cast<int>(owed) : 0;
        owed -= static_cast<float>(count);
        for (int k = 0; k < count; ++k) {
            const std::uint64_t key = scrambled(std::uint64_t{seed} << 32 | starts_.size());
            Vec3 shares = random_triple(key);
            if (shares.x + shares.y > 1) shares = Vec3{1, 1, 1} - shares;
            starts_.push_back({{corners, {shares.x, shares.y, 1 - shares.x - shares.y}}, key});
        }
    }
}

std::span<const std::uint32_t> Creases::near(Vec3 point) const {
    const auto cell = cells_.find(cell_key(floored(point / cell_mm)));
    return cell == cells_.end() ? std::span<const std::uint32_t>() : cell->second;
}

std::optional<CreasePoint> Creases::point_at(const SurfacePoint& place, const SkinStrain& strain,
                                             float least_compression) const {
    constexpr float least_softness = 0.3F;
    const Tensor compression = strain.compression.at(place);
    if (compression.trace() < least_compression || value_at(place, skin_->softness) < least_softness)
        return std::nullopt;
    const Vec3 normal = normalized(place.in(skin_->normals)),
               u = normalized(cross(normal, std::abs(normal.x) < 0.7F ? Vec3{1, 0, 0} : Vec3{0, 1, 0})),
               v = cross(normal, u);
    const float angle =
        std::atan2(2 * dot(u, compression * v), dot(u, compression * u) - dot(v, compression * v)) / 2;
    const Vec3 across = u * std::cos(angle) + v * std::sin(angle);
    const CreasePoint point{place, place.in(skin_->at), cross(normal, across), across,
                            furrow_half_width * value_at(place, skin_->spacing)};
    return compression_across(point, compression) >= least_compression ? std::optional(point) : std::nullopt;
}

bool Creases::is_taken(Vec3 at, Vec3 along) const {
    return std::ranges::any_of(near(at), [&](std::uint32_t i) {
        return std::abs(dot(points_[i].along, along)) > same_direction && points_[i].share_at(at) > 0;
    });
}

/// The steps after `from`, the way that it points.
std::vector<CreasePoint> Creases::follow(CreasePoint from, const SkinStrain& strain,
                                         std::uint64_t key) const {
    const Vec3 random = random_triple(key);
    const float spacing = from.half_width / furrow_half_width,
                longest = longest_half * spacing * (0.5F + 0.5F * random.z);
    std::vector<CreasePoint> line;
    Vec3 course = from.along;
    while (static_cast<float>(line.size()) * step_mm < longest) {
        const std::optional<SurfaceHit> hit = surface_.closest(from.at + from.along * step_mm, step_mm);
        std::optional<CreasePoint> next = hit ? point_at(hit->point, strain, faintest_fold) : std::nullopt;
        // At an open edge the nearest point stops moving.
        if (!next || length(next->at - from.at) < step_mm / 2) break;
        if (dot(next->along, course) < 0) next->along = -next->along;
        if (dot(next->across, from.across) < 0) next->across = -next->across;
        if (dot(next->along, course) < sharpest_turn || is_taken(next->at, next->along)) break;
        course = next->along;
        const float veer =
            wander * meander(static_cast<float>(line.size()) * step_mm / (wander_length * spacing), random);
        next->along = normalized(course + next->across * veer);
        next->across = normalized(next->across - course * veer);
        from = line.emplace_back(*next);
    }
    return line;
}

void Creases::add(std::vector<CreasePoint> line, std::uint64_t key) {
    const Vec3 random = random_triple(key);
    constexpr float deepest_half_width = 5.4F;
    for (std::size_t i = 0; i < line.size(); ++i) {
        CreasePoint& point = line[i];
        const float spacing = point.half_width / furrow_half_width,
                    from_end = static_cast<float>(std::min(i + 1, line.size() - i)) * step_mm,
                    swell = meander(static_cast<float>(i) * step_mm / (2 * wander_length * spacing), random);
        // Fine lines are shallower in step, so that all have walls of one steepness.
        point.prominence = point.half_width / deepest_half_width * (0.7F + 0.3F * random.z) *
                           (0.85F + 0.15F * swell) * ramp(from_end, 0, taper * spacing);
        const float reach = std::hypot(point.half_width, step_reach);
        const Vec3 first = floored((point.at - Vec3{reach, reach, reach}) / cell_mm);
        const int across = static_cast<int>(2 * reach / cell_mm) + 2;
        for (int k = 0; k < across * across * across; ++k) {
            const std::array offset{k % across, k / across % across, k / across / across};
            const Vec3 cell = first + Vec3{float(offset[0]), float(offset[1]), float(offset[2])};
            constexpr float half_diagonal = 0.87F * cell_mm;
            if (length((cell + Vec3{0.5F, 0.5F, 0.5F}) * cell_mm - point.at) < reach + half_diagonal)
                cells_[cell_key(cell)].push_back(static_cast<std::uint32_t>(points_.size()));
        }
        points_.push_back(point);
    }
}

void Creases::trace(const SkinStrain& strain, std::uint32_t family) {
    std::vector<std::tuple<float, CreasePoint, std::uint64_t>> starts;
    for (const auto& [place, key] : starts_)
        if (const std::optional<CreasePoint> point = point_at(place, strain, least_start))
            // The noise keeps an even strain from giving lines in rows of one length.
            starts.emplace_back(compression_across(*point, strain.compression.at(place)) *
                                    value_at(place, skin_->softness) * (1 + 0.1F * random_triple(key).z),
                                *point, key);
    std::ranges::stable_sort(starts, std::greater<>(), [](const auto& start) { return std::get<0>(start); });
    for (auto& [compression, start, key] : starts) {
        if (compression < weakest_start * std::min(std::get<0>(starts[0]), 2 * deepest_fold)) break;
        const float spacing = start.half_width / furrow_half_width;
        const Vec3 clearance = start.across * (0.9F * spacing - start.half_width);
        if (is_taken(start.at, start.along) || is_taken(start.at + clearance, start.along) ||
            is_taken(start.at - clearance, start.along))
            continue;
        CreasePoint turned = start;
        turned.along = -start.along;
        std::vector<CreasePoint> line = follow(turned, strain, key + 1);
        std::ranges::reverse(line);
        line.push_back(start);
        std::ranges::copy(follow(start, strain, key + 2), std::back_inserter(line));
        if (static_cast<float>(line.size()) * step_mm < shortest_line * spacing) continue;
        for (CreasePoint& point : line) point.family = family;
        add(std::move(line), key + 3);
    }
}

} // namespace morphkit
