#include "face/wrinkles/wrinkle_set.hpp"

#include <numeric>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/geometry/bounded_quadratic.hpp"
#include "base/geometry/transform.hpp"

namespace morphkit {
namespace {

/// Nine images in all, which leaves a material's own within the 16 that every GPU can bind.
constexpr std::uint32_t most_maps = 3, most_regions = 18;
/// Masks are smooth, so they need few texels.
constexpr std::uint32_t map_to_mask = 4;

/// The regions, before they are images.
struct RegionPlan {
    std::vector<WrinkleRegion> regions;
    std::vector<std::vector<float>> depths;     ///< For each region, those of the crease points that it owns.
    std::vector<std::vector<float>> map_depths; ///< For each map, the sum of its regions'.
    std::vector<SliderGroup> map_poses;
};

double product(std::span<const float> a, std::span<const float> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

std::vector<float> family_depths(const Wrinkles& wrinkles, std::size_t family, const SliderGroup& pose) {
    const std::vector<CreasePoint>& points = wrinkles.creases().points();
    std::vector<float> depths = wrinkles.relief(pose).depths;
    for (std::size_t i = 0; i < points.size(); ++i)
        if (points[i].family != family) depths[i] = 0;
    return depths;
}

/// The usual folds in their order, then the others from the one with most lines. None is without lines,
/// or has a twin, which might find no room and leave the face lopsided.
std::vector<std::size_t> ranked_folds(const Wrinkles& wrinkles) {
    std::vector<float> amounts(wrinkles.folds().size());
    for (const CreasePoint& point : wrinkles.creases().points()) amounts.at(point.family) += point.prominence;
    std::vector<std::size_t> order;
    for (std::size_t f = 0; f < amounts.size(); ++f)
        if (amounts[f] > 0 && !wrinkles.folds()[f].has_twin) order.push_back(f);
    std::ranges::stable_sort(order, std::greater<>(), [&](std::size_t f) {
        return wrinkles.folds()[f].is_usual ? std::numeric_limits<float>::max() : amounts[f];
    });
    return order;
}

/// Lines that cross in one map could not be shown apart, so a fold goes where it crosses fewest.
std::uint32_t emptiest_map(const Creases& creases, const RegionPlan& plan, std::span<const float> depths) {
    std::array<float, most_maps> overlaps{};
    for (std::size_t i = 0; i < depths.size(); ++i) {
        if (depths[i] == 0) continue;
        const Vec3 at = creases.points()[i].at;
        for (const std::uint32_t other : creases.near(at))
            for (std::size_t m = 0; m < plan.map_depths.size(); ++m)
                overlaps[m] += depths[i] * plan.map_depths[m][other] * creases.points()[other].share_at(at);
    }
    return static_cast<std::uint32_t>(std::ranges::min_element(overlaps) - overlaps.begin());
}

RegionPlan plan_regions(const Wrinkles& wrinkles) {
    RegionPlan plan;
    for (const std::size_t family : ranked_folds(wrinkles)) {
        const Fold& fold = wrinkles.folds()[family];
        if (plan.regions.size() + fold.parts.size() > most_regions) break;
        const std::vector<float> whole = family_depths(wrinkles, family, fold.whole);
        const std::uint32_t map = emptiest_map(wrinkles.creases(), plan, whole);
        if (map == plan.map_depths.size()) {
            plan.map_depths.emplace_back(whole.size());
            plan.map_poses.push_back(fold.whole);
        }
        std::vector<float>& pose = plan.map_poses[map].weights;
        for (std::size_t s = 0; s < pose.size(); ++s) pose[s] = std::max(pose[s], fold.whole.weights[s]);
        const std::size_t first = plan.depths.size();
        for (const SliderGroup& part : fold.parts) {
            plan.regions.push_back({part.name, map});
            plan.depths.push_back(family_depths(wrinkles, family, part));
        }
        // The parts share out the depth that they reach together.
        for (std::size_t i = 0; i < whole.size(); ++i) {
            float sum = 0;
            for (std::size_t r = first; r < plan.depths.size(); ++r) sum += plan.depths[r][i];
            for (std::size_t r = first; r < plan.depths.size() && sum > 0; ++r)
                plan.map_depths[map][i] += plan.depths[r][i] *= whole[i] / sum;
        }
    }
    return plan;
}

/// For each shape, the mix of regions that comes nearest to its own lines, by bounded least squares.
void fit_drivers(const Wrinkles& wrinkles, RegionPlan& plan) {
    constexpr double ridge = 1e-3, least_weight = 0.05;
    const std::size_t count = plan.regions.size();
    std::vector<double> gram;
    for (std::size_t k = 0; k < count * count; ++k)
        gram.push_back(product(plan.depths[k / count], plan.depths[k % count]) +
                       (k / count == k % count ? ridge : 0));
    const std::vector<SliderGroup> sliders = single_sliders(wrinkles.face());
    std::vector<std::vector<double>> mixes(sliders.size(), std::vector<double>(count));
    parallel_for(sliders.size(), [&](std::size_t s) {
        const std::vector<float> depths = wrinkles.relief(sliders[s]).depths;
        std::vector<double> sides;
        for (const std::vector<float>& region : plan.depths) sides.push_back(product(region, depths));
        minimise_in_unit_box(gram, sides, mixes[s]);
    });
    for (std::size_t s = 0; s < sliders.size(); ++s) {
        for (std::size_t r = 0; r < count; ++r)
            if (mixes[s][r] >= least_weight)
                plan.regions[r].drivers.emplace_back(shape_of(sliders[s]),
                                                     std::round(100 * mixes[s][r]) / 100);
    }
}

/// A region's share of the lines of its map that reach a place.
float mask_at(const Creases& creases, const RegionPlan& plan, std::size_t region, Vec3 at) {
    // Fades the mask where the lines do, and keeps it off bare skin.
    constexpr float faint = 1e-3F;
    const std::vector<float>& of_map = plan.map_depths[plan.regions[region].map];
    float own = 0, all = faint;
    for (const std::uint32_t i : creases.near(at)) {
        if (of_map[i] == 0) continue;
        const float share = creases.points()[i].share_at(at);
        own += share * plan.depths[region][i];
        all += share * of_map[i];
    }
    return own / all;
}

} // namespace

WrinkleSet wrinkle_set(const Wrinkles& wrinkles, const WrinkleBaker& baker) {
    RegionPlan plan = plan_regions(wrinkles);
    if (plan.regions.empty()) fail("no shape compresses the skin, so there are no wrinkles to map");
    fit_drivers(wrinkles, plan);
    WrinkleSet set{.regions = plan.regions};
    for (std::size_t m = 0; m < plan.map_depths.size(); ++m)
        set.maps.push_back(baker.detail_map({wrinkles.relief(plan.map_poses[m]).strain, plan.map_depths[m]}));
    const UvLayout layout(wrinkles.face().rig, baker.uvs(), baker.chart(),
                          baker.layout().side() / map_to_mask);
    for (std::size_t first = 0; first < set.regions.size(); first += WrinkleSet::masks_an_image)
        set.masks.push_back(baked_image(layout.side(), [&](std::uint32_t column, std::uint32_t row) {
            const std::optional<TrianglePoint> point = layout.at(column, row);
            Vec3 colour;
            for (std::size_t k = 0; point && k < WrinkleSet::masks_an_image && first + k < set.regions.size();
                 ++k)
                colour[k] = mask_at(wrinkles.creases(), plan, first + k,
                                    wrinkles.place_of(*point).in(wrinkles.skin().at));
            return colour;
        }));
    return set;
}

WrinkleError measure_set(const WrinkleSet& set, const Wrinkles& wrinkles, const WrinkleBaker& baker,
                         std::span<const SliderGroup> expressions) {
    // Two steps of an 8-bit normal.
    constexpr float least_slope = 2 / 127.0F;
    const auto angle = [](Vec3 a, Vec3 b) {
        const Vec3 p{a.x, a.y, 1}, q{b.x, b.y, 1};
        return degrees_per_radian * std::atan2(length(cross(p, q)), dot(p, q));
    };
    const std::size_t mask_px = set.masks[0].width, map_px = set.maps[0].width;
    std::vector<Vec3d> sums(expressions.size());
    parallel_for(expressions.size(), [&](std::size_t e) {
        const Relief relief = wrinkles.relief(expressions[e]);
        std::vector<float> amounts;
        for (const WrinkleRegion& region : set.regions) {
            float sum = 0;
            for (const auto& [shape, weight] : region.drivers) sum += weight * expressions[e].weights[shape];
            amounts.push_back(std::min(sum, 1.0F));
        }
        // One texel of the maps for each of the masks.
        for (std::size_t texel = 0; texel < mask_px * mask_px; ++texel) {
            const auto column =
                           static_cast<std::uint32_t>((2 * (texel % mask_px) + 1) * map_px / (2 * mask_px)),
                       row = static_cast<std::uint32_t>((2 * (texel / mask_px) + 1) * map_px / (2 * mask_px));
            const std::optional<TrianglePoint> point = baker.layout().at(column, row);
            if (!point) continue;
            const Vec3 exact = baker.slope(relief, *point);
            Vec3 played;
            for (std::size_t r = 0; r < amounts.size(); ++r)
                if (const float mask = set.masks[r / WrinkleSet::masks_an_image]
                                           .rgba[4 * texel + r % WrinkleSet::masks_an_image];
                    mask > 0)
                    played +=
                        slope_of_colour(&set.maps[set.regions[r].map].rgba[4 * (row * map_px + column)]) *
                        (amounts[r] * mask / 255);
            if (std::max(length(exact), length(played)) > least_slope)
                sums[e] += {std::pow(angle(exact, played), 2), std::pow(angle(exact, {}), 2), 1};
        }
    });
    const Vec3d sum = std::accumulate(sums.begin(), sums.end(), Vec3d{});
    return sum.z > 0 ? WrinkleError{std::sqrt(sum.x / sum.z), std::sqrt(sum.y / sum.z)} : WrinkleError{};
}

} // namespace morphkit
