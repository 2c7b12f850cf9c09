#include "morphkit/compress.hpp"

#include <algorithm>
#include <utility>

#include "base/core/fail.hpp"
#include "base/core/side_by_side.hpp"
#include "base/geometry/transform.hpp"
#include "face/propose/life_scale.hpp"
#include "io/fit_to_engine.hpp"
#include "io/gltf/meshopt_codec.hpp"
#include "io/gltf/read_gltf.hpp"
#include "io/loader_support.hpp"
#include "model/rig/deviation.hpp"
#include "model/rig/visibility.hpp"
#include "ops/compress/lighten.hpp"
#include "ops/compress/size_budget.hpp"

namespace morphkit {
namespace {

/// Whatever their order and their first corners, which the codec may change.
std::uint64_t triangle_checksum(const Primitive& primitive) {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < primitive.indices.size(); ++i) {
        const std::uint64_t a = primitive.indices[i], b = primitive.topology == Topology::triangles
                                                              ? primitive.indices[i - i % 3 + (i + 1) % 3]
                                                              : i;
        const std::uint64_t edge = (a << 32 | b) * 0x9E3779B97F4A7C15;
        sum += edge ^ edge >> 29;
    }
    return sum;
}

void check_same_structure(const Asset& decoded, const Asset& reference) {
    for (std::size_t m = 0; m < reference.meshes.size(); ++m) {
        const Mesh &a = decoded.meshes[m], &b = reference.meshes[m];
        for (std::size_t p = 0; p < b.primitives.size(); ++p)
            if (a.vertex_sets[a.primitives[p].vertex_set].positions.size() !=
                    b.vertex_sets[b.primitives[p].vertex_set].positions.size() ||
                triangle_checksum(a.primitives[p]) != triangle_checksum(b.primitives[p]))
                fail("mesh {} did not decode to the same triangles, so nothing was written", m);
    }
}

/// Reading merges the sets that came out the same and drops those that nothing draws. This undoes both.
void match_vertex_sets(Asset& decoded, const Asset& reference) {
    for (std::size_t m = 0; m < reference.meshes.size(); ++m) {
        Mesh& mesh = decoded.meshes[m];
        const std::vector<Primitive>& wanted = reference.meshes[m].primitives;
        if (mesh.vertex_sets.size() == reference.meshes[m].vertex_sets.size() &&
            std::ranges::equal(mesh.primitives, wanted, {}, &Primitive::vertex_set, &Primitive::vertex_set))
            continue;
        std::vector<VertexSet> sets = reference.meshes[m].vertex_sets;
        for (std::size_t p = 0; p < wanted.size(); ++p)
            sets[wanted[p].vertex_set] =
                mesh.vertex_sets[std::exchange(mesh.primitives[p].vertex_set, wanted[p].vertex_set)];
        mesh.vertex_sets = std::move(sets);
    }
}

void check_options(const CompressOptions& options) {
    if (!(options.simplify_ratio > 0 && options.simplify_ratio <= 1))
        fail(ErrorCode::invalid_options, "the share of triangles to keep must be above 0, and up to 1");
    if (options.merge && options.keep_order)
        fail(ErrorCode::invalid_options, "merged meshes cannot keep their order");
    if (options.lossless && options.max_size_bytes)
        fail(ErrorCode::invalid_options, "a lossless file has nothing to trade for size");
    if (options.codec == Codec::meshopt_khr && !gltf::has_khr_meshopt())
        fail("the codec meshopt-khr needs a build with meshoptimizer 1.0 or later");
    if (options.lossless && (options.codec == Codec::draco || options.codec == Codec::predictive))
        fail("a lossless file needs a meshopt codec or none, not draco or predictive");
}

} // namespace

Compressed compress(Asset asset, const CompressOptions& asked) {
    EncodingOptions options = for_engine(asked);
    check_options(options);
    constexpr double loosest_default = 50;
    const double usual_mm = life_size_error_mm * life_scale(asset, options.hints);
    const double budget_mm =
        options.lossless
            ? 0
            : options.max_error_mm.value_or(usual_mm * (options.max_size_bytes ? loosest_default : 1));
    auto [notes, simplification, missed_budgets] = lighten(asset, options);
    if (!missed_budgets.empty())
        return {.fits = false, .notes = std::move(notes), .missed_budgets = std::move(missed_budgets)};
    std::ranges::move(fit_to_engine(asset, options.engine), std::back_inserter(notes));
    Attempt made;
    if (options.max_size_bytes) {
        made = fit_size(asset, usual_mm, budget_mm, options);
    } else {
        std::vector<ImageReport> images =
            compress_textures(asset, options.textures, options.engine, options.hints);
        made = attempt(std::move(asset), budget_mm, options);
        made.images = std::move(images);
    }

    constexpr std::uint64_t unlimited = ~std::uint64_t{0};
    Asset decoded =
        read_gltf(made.glb, {}, {.limits = {unlimited, unlimited, unlimited, unlimited, 1'000'000}}).asset;
    check_same_structure(decoded, made.reference);
    match_vertex_sets(decoded, made.reference);
    Deviation deviation;
    std::optional<double> clip_mm, expression_mm;
    LoaderSupport loaders;
    side_by_side({[&] { deviation = deviation_of(decoded, made.reference); },
                  [&] { clip_mm = clip_deviation_mm(decoded, made.reference); },
                  [&] { expression_mm = expression_deviation_mm(decoded, made.reference, options.hints); },
                  [&] { loaders = loader_support(made.glb, decoded); }});
    // What single precision itself may cost a budget of zero.
    constexpr double noise_mm = 1e-3, noise_deg = 1e-3;
    if (deviation.position_mm.max > std::max(made.budget_mm, noise_mm) ||
        deviation.normal_deg.max > std::max(options.max_normal_error_deg, noise_deg))
        fail("the result is off by {:.4f} mm and {:.2f} degrees, which is over the budget, so nothing was "
             "written; try a lossless file",
             deviation.position_mm.max, deviation.normal_deg.max);
    const bool fits = made.glb.size() <= options.max_size_bytes.value_or(unlimited);
    if (!options.engine.empty()) require_support(loaders, engine_named(options.engine));
    const std::uint64_t draw_calls = draw_calls_of(decoded);
    return {std::move(made.glb),
            std::move(decoded),
            made.budget_mm,
            fits,
            deviation,
            clip_mm,
            expression_mm,
            std::move(loaders),
            std::move(made.images),
            std::move(simplification),
            options.codec == Codec::predictive ||
                !(options.keep_transforms || options.floats_only || options.lossless),
            std::move(notes),
            draw_calls};
}

} // namespace morphkit
