#include "model/rig/face_shapes.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/core/parallel.hpp"
#include "base/geometry/statistics.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/vrm.hpp"

namespace morphkit {
namespace {

/// Sculpted shapes never agree on a vertex this closely and this often; four jaw shapes come nearest.
constexpr float offset_agreement = 0.05F;
constexpr std::size_t fewest_sharers = 10;
/// Below this share of the usual shape's peak, deltas agree by chance, or because compression rounded them.
constexpr float faintest_offset = 0.1F;

void add_named_sources(const Mesh& mesh, int mesh_index, const Aliases& aliases, FaceShapes& shapes) {
    const std::vector<NameMatch> matches = match_targets(mesh, aliases);
    std::set<const StandardShape*> has_whole;
    std::set<std::string> seen;
    for (int t = 0; t < std::ssize(matches); ++t) {
        const auto [standard, spelling] = matches[t];
        if (standard == nullptr || !seen.insert(mesh.targets[t].name).second) continue;
        const bool adds_up = spelling == Spelling::piece || spelling == Spelling::part;
        if (adds_up || has_whole.insert(standard).second)
            shapes.all[standard - standard_shapes().data()].sources.push_back({mesh_index, t, spelling});
    }
}

/// On each mesh that the expression binds soundly, its binds take the place of the targets with the name.
void apply_binds(const Asset& asset, const VrmExpression& expression, const Aliases& aliases,
                 FaceShape& shape) {
    std::vector<ShapeSource> bound;
    for (const VrmBind& bind : expression.binds) {
        if (bind.mesh == none || bind.target == none ||
            bind.target >= std::ssize(asset.meshes[bind.mesh].targets))
            continue;
        const auto named = std::ranges::find_if(shape.sources, [&](const ShapeSource& source) {
            return source.mesh == bind.mesh && source.target == bind.target;
        });
        // A slip in the binds is for the rules to report, and must not hide the shape from its repair.
        const bool is_slip =
            named == shape.sources.end() &&
            match_name(aliased(asset.meshes[bind.mesh].targets[bind.target].name, aliases)).spelling <=
                Spelling::respelt;
        if (bind.weight <= 0 || (is_slip && !shape.sources.empty())) continue;
        const bool is_on_wrong_scale = bind.weight > 1 || bind.weight <= least_vrm_weight;
        bound.push_back(
            {bind.mesh, bind.target, named == shape.sources.end() ? Spelling::unknown : named->spelling,
             is_on_wrong_scale && named != shape.sources.end() ? 1 : std::min(bind.weight, 1.0F)});
    }
    std::erase_if(shape.sources, [&](const ShapeSource& source) {
        return std::ranges::find(bound, source.mesh, &ShapeSource::mesh) != bound.end();
    });
    shape.sources.insert(shape.sources.end(), bound.begin(), bound.end());
    std::ranges::stable_sort(shape.sources, {}, &ShapeSource::mesh);
}

void add_bound_sources(const Asset& asset, const Aliases& aliases, FaceShapes& shapes) {
    const std::vector<VrmExpression> expressions = vrm_expressions(asset);
    const std::vector<NameMatch> matches = match_expressions(expressions, aliases);
    for (std::size_t e = 0; e < expressions.size(); ++e) {
        if (!matches[e].is_known()) continue;
        FaceShape& shape = shapes.all[matches[e].shape - standard_shapes().data()];
        // A preset is the author's own mix, and only stands in for a shape that no target is named for.
        if (shape.sources.empty() || matches[e].spelling <= Spelling::respelt)
            apply_binds(asset, expressions[e], aliases, shape);
    }
}

void append(Shape& whole, const Shape& tail) {
    if (!tail.normals.empty()) whole.normals.resize(whole.vertices.size());
    whole.vertices.insert(whole.vertices.end(), tail.vertices.begin(), tail.vertices.end());
    whole.positions.insert(whole.positions.end(), tail.positions.begin(), tail.positions.end());
    whole.normals.insert(whole.normals.end(), tail.normals.begin(), tail.normals.end());
    if (!whole.normals.empty()) whole.normals.resize(whole.vertices.size());
}

void sum_sources(const FlatRig& rig, FaceShape& shape) {
    for (const FlatPart& part : rig.parts) {
        Shape sum;
        for (const ShapeSource& source : shape.sources) {
            if (source.mesh != part.mesh) continue;
            Shape piece = entries_between(rig.shapes[part.shapes[source.target]].deltas, part.first_vertex,
                                          part.first_vertex + part.vertex_count);
            sum = sum.vertices.empty() && source.weight == 1 ? std::move(piece)
                                                             : add_shapes(sum, piece, source.weight);
        }
        append(shape.deltas, sum);
    }
    shape.peak = largest_delta(shape.deltas);
}

/// The delta that most of the shapes give each vertex, where they agree on one.
Shape common_deltas(std::span<const FaceShape> shapes, std::size_t vertex_count) {
    std::vector<float> peaks;
    for (const FaceShape& shape : shapes)
        if (shape.peak > 0) peaks.push_back(shape.peak);
    const float faintest = faintest_offset * median(peaks);
    const std::size_t needed = std::max(fewest_sharers, peaks.size() / 3);
    std::vector<std::uint32_t> movers(vertex_count);
    for (const FaceShape& shape : shapes)
        for (std::size_t i = 0; i < shape.deltas.vertices.size(); ++i)
            movers[shape.deltas.vertices[i]] +=
                dot(shape.deltas.positions[i], shape.deltas.positions[i]) > faintest * faintest;

    Shape common;
    std::vector<std::size_t> cursors(shapes.size());
    std::vector<Vec3> deltas;
    for (std::uint32_t v = 0; v < vertex_count; ++v) {
        if (movers[v] < std::max(needed, peaks.size() / 2)) continue;
        deltas.clear();
        for (std::size_t s = 0; s < shapes.size(); ++s) {
            const Shape& shape = shapes[s].deltas;
            std::size_t& i = cursors[s];
            while (i < shape.vertices.size() && shape.vertices[i] < v) ++i;
            if (i < shape.vertices.size() && shape.vertices[i] == v) deltas.push_back(shape.positions[i]);
        }
        const Vec3 usual = median(deltas);
        const auto agrees = [&](Vec3 delta) {
            return length(delta - usual) < offset_agreement * length(usual);
        };
        if (length(usual) <= faintest || std::cmp_less(std::ranges::count_if(deltas, agrees), needed))
            continue;
        common.vertices.push_back(v);
        common.positions.push_back(usual);
    }
    return common;
}

} // namespace

FaceShapes no_face_shapes() {
    FaceShapes shapes;
    for (const StandardShape& standard : standard_shapes()) shapes.all.push_back({&standard});
    return shapes;
}

FaceShapes face_shapes(const Asset& asset, const FlatRig& rig, const Aliases& aliases) {
    FaceShapes shapes = no_face_shapes();
    for (const int mesh : drawn_meshes(rig)) add_named_sources(asset.meshes[mesh], mesh, aliases, shapes);
    if (is_vrm(asset)) add_bound_sources(asset, aliases, shapes);
    parallel_for(shapes.all.size(), [&](std::size_t s) { sum_sources(rig, shapes.all[s]); });
    return shapes;
}

SharedOffset find_shared_offset(const FaceShapes& shapes, std::size_t vertex_count) {
    // Visemes are left out of the search: they are much alike by nature.
    SharedOffset offset{common_deltas(std::span(shapes.all).first(arkit_count), vertex_count)};
    if (offset.deltas.vertices.empty()) return offset;
    for (const FaceShape& shape : shapes.all) {
        // A shape that moves these vertices on purpose has the offset if it shows on some of them.
        std::size_t agreeing = 0;
        for (std::size_t i = 0; i < offset.deltas.vertices.size(); ++i) {
            const Vec3 usual = offset.deltas.positions[i];
            agreeing += length(delta_at(shape.deltas, offset.deltas.vertices[i]) - usual) < length(usual) / 2;
        }
        if (4 * agreeing >= offset.deltas.vertices.size()) offset.sharers.push_back(shape.standard);
    }
    return offset;
}

FaceShapes without_offset(FaceShapes shapes, const SharedOffset& offset) {
    for (const StandardShape* sharer : offset.sharers) {
        FaceShape& shape = shapes.all[sharer - standard_shapes().data()];
        shape.deltas = add_shapes(shape.deltas, offset.deltas, -1);
        shape.peak = largest_delta(shape.deltas);
    }
    return shapes;
}

double dot(const Shape& a, const Shape& b) {
    double sum = 0;
    for (std::size_t i = 0, k = 0; i < a.vertices.size(); ++i) {
        while (k < b.vertices.size() && b.vertices[k] < a.vertices[i]) ++k;
        if (k < b.vertices.size() && b.vertices[k] == a.vertices[i])
            sum += dot(a.positions[i], b.positions[k]);
    }
    return sum;
}

Shape overlaid(const Shape& shape, const Shape& patch) {
    Shape result;
    std::ranges::set_union(shape.vertices, patch.vertices, std::back_inserter(result.vertices));
    for (const std::uint32_t v : result.vertices)
        result.positions.push_back(
            delta_at(std::ranges::binary_search(patch.vertices, v) ? patch : shape, v));
    drop_still_entries(result);
    return result;
}

std::vector<Vec3> displaced(std::vector<Vec3> positions, const Shape& shape) {
    for (std::size_t i = 0; i < shape.vertices.size(); ++i)
        positions[shape.vertices[i]] += shape.positions[i];
    return positions;
}

Vec3 delta_at(const Shape& shape, std::uint32_t vertex) {
    const auto found = std::ranges::lower_bound(shape.vertices, vertex);
    return found == shape.vertices.end() || *found != vertex
               ? Vec3{}
               : shape.positions[found - shape.vertices.begin()];
}

Vec3 delta_at(const Shape& shape, const SurfacePoint& point) {
    Vec3 sum;
    for (std::size_t k = 0; k < 3; ++k) sum += delta_at(shape, point.vertices[k]) * point.weights[k];
    return sum;
}

} // namespace morphkit
