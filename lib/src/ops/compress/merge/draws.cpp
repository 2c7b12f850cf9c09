#include "ops/compress/merge/draws.hpp"

#include <algorithm>
#include <set>

#include "model/rig/shapes.hpp"
#include "ops/compress/merge/sliders.hpp"

namespace morphkit::merging {
namespace {

struct Draw {
    std::vector<std::size_t> members;
    std::set<std::string> targets;
    std::uint64_t vertices = 0;
    bool has_normals = false;

    std::int64_t texels() const {
        return static_cast<std::int64_t>(morph_texels(vertices, targets.size(), has_normals));
    }

    Draw with(const Draw& other) const {
        Draw both{members, targets, vertices + other.vertices, has_normals || other.has_normals};
        both.members.insert(both.members.end(), other.members.begin(), other.members.end());
        both.targets.insert(other.targets.begin(), other.targets.end());
        return both;
    }
};

/// Adds a piece's values of one attribute. Colours that it lacks are white.
void append_attribute(Attribute& joined, const VertexSet& set) {
    const Attribute* own = find_attribute(set.attributes, joined.semantic);
    const float absent = joined.semantic.starts_with("COLOR_") ? 1 : 0;
    for (std::size_t v = 0; v < set.positions.size(); ++v)
        for (std::size_t k = 0; k < joined.width; ++k)
            joined.values.push_back(own != nullptr && k < own->width ? own->values[own->width * v + k]
                                                                     : absent);
    if (own != nullptr && (own->stored_as != joined.stored_as || own->normalized != joined.normalized))
        joined = {joined.semantic, joined.width, std::move(joined.values)};
}

void append_shape(Shape& joined, const Shape& own, std::uint32_t first, bool has_normals) {
    for (const std::uint32_t v : own.vertices) joined.vertices.push_back(first + v);
    joined.positions.insert(joined.positions.end(), own.positions.begin(), own.positions.end());
    joined.normals.insert(joined.normals.end(), own.normals.begin(), own.normals.end());
    if (has_normals) joined.normals.resize(joined.vertices.size());
}

bool turns_normals(const Piece& piece) {
    return std::ranges::any_of(piece.vertices.shapes, [](const Shape& shape) {
        return !shape.normals.empty() && !shape.vertices.empty();
    });
}

} // namespace

std::uint64_t morph_texels(std::uint64_t vertices, std::uint64_t targets, bool has_normals) {
    return vertices * targets * (has_normals ? 2 : 1);
}

std::vector<std::vector<Piece*>> choose_draws(const Asset& asset, std::vector<Piece>& pieces,
                                              std::span<const std::string> kinds, std::uint64_t allowance) {
    std::vector<Draw> draws;
    std::vector<std::vector<bool>> may_join(pieces.size(), std::vector<bool>(pieces.size()));
    auto spare = static_cast<std::int64_t>(allowance);
    for (std::size_t p = 0; p < pieces.size(); ++p) {
        Draw& draw =
            draws.emplace_back(Draw{{p}, {}, pieces[p].vertices.positions.size(), turns_normals(pieces[p])});
        for (const auto& entry : pieces[p].targets) draw.targets.insert(entry.first);
        spare -= draw.texels();
        for (std::size_t q = 0; q < p; ++q)
            may_join[p][q] = may_join[q][p] =
                kinds[p] == kinds[q] && are_driven_alike(asset, pieces[p], pieces[q]);
    }
    const auto can_join = [&](const Draw& a, const Draw& b) {
        return std::ranges::all_of(a.members, [&](std::size_t p) {
            return std::ranges::all_of(b.members, [&](std::size_t q) { return bool(may_join[p][q]); });
        });
    };
    // The cheapest pair first.
    for (;;) {
        std::tuple<std::int64_t, std::size_t, std::size_t> best{std::max<std::int64_t>(spare, 0) + 1, 0, 0};
        for (std::size_t a = 0; a < draws.size() && std::get<0>(best) > 0; ++a)
            for (std::size_t b = a + 1; b < draws.size(); ++b)
                if (can_join(draws[a], draws[b]))
                    best = std::min(
                        best,
                        {draws[a].with(draws[b]).texels() - draws[a].texels() - draws[b].texels(), a, b});
        const auto [cost, a, b] = best;
        if (a == b) break;
        spare -= cost;
        draws[a] = draws[a].with(draws[b]);
        draws.erase(draws.begin() + static_cast<std::ptrdiff_t>(b));
    }
    std::vector<std::vector<Piece*>> chosen;
    for (const Draw& draw : draws) {
        chosen.emplace_back();
        for (const std::size_t p : draw.members) chosen.back().push_back(&pieces[p]);
    }
    return chosen;
}

Mesh joined_mesh(std::span<Piece* const> pieces, std::vector<Target> targets) {
    VertexSet set{.shapes = std::vector<Shape>(targets.size())};
    Primitive primitive{.material = pieces[0]->material};
    const bool has_normals =
        std::ranges::any_of(pieces, [](const Piece* piece) { return turns_normals(*piece); });
    // An engine derives the tangents of a mesh that has none, but cannot do that for some vertices only.
    const bool has_tangents = std::ranges::all_of(pieces, [](const Piece* piece) {
        return find_attribute(piece->vertices.attributes, "TANGENT") != nullptr;
    });
    for (const Piece* piece : pieces) {
        set.influences = std::max(set.influences, piece->vertices.influences);
        for (const Attribute& own : piece->vertices.attributes) {
            const auto known = std::ranges::find(set.attributes, own.semantic, &Attribute::semantic);
            if (known != set.attributes.end())
                known->width = std::max(known->width, own.width);
            else if (own.semantic != "TANGENT" || has_tangents)
                set.attributes.push_back({own.semantic, own.width, {}, own.stored_as, own.normalized});
        }
    }
    for (const Piece* piece : pieces) {
        const VertexSet& own = piece->vertices;
        const auto first = static_cast<std::uint32_t>(set.positions.size());
        set.positions.insert(set.positions.end(), own.positions.begin(), own.positions.end());
        set.normals.insert(set.normals.end(), own.normals.begin(), own.normals.end());
        for (Attribute& attribute : set.attributes) append_attribute(attribute, own);
        for (std::size_t v = 0; v < own.positions.size(); ++v)
            for (std::size_t k = 0; k < set.influences; ++k) {
                set.joints.push_back(k < own.influences ? own.joints[v * own.influences + k] : 0);
                set.weights.push_back(k < own.influences ? own.weights[v * own.influences + k] : 0);
            }
        for (std::size_t t = 0; t < targets.size(); ++t)
            if (const auto found = piece->targets.find(targets[t].name); found != piece->targets.end())
                append_shape(set.shapes[t], own.shapes[found->second], first, has_normals);
        for (const std::uint32_t v : piece->indices) primitive.indices.push_back(first + v);
    }
    return {
        .vertex_sets = {std::move(set)}, .primitives = {std::move(primitive)}, .targets = std::move(targets)};
}

} // namespace morphkit::merging
