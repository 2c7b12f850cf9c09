// A face is known by its skin: the node that its shapes move most. A second skin is a node that moves as
// much under the same shapes, and either stands elsewhere (another character) or covers the same surface
// (another LOD). Every other node then joins a skin by its scene, its place, its name or its parent.

#include "face/propose/face_groups.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "base/geometry/bounds.hpp"
#include "base/geometry/islands.hpp"
#include "base/geometry/statistics.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

/// A shape that moves a node by less than this share of its peak leaves it still.
constexpr float still_share = 0.05F;
/// Two LODs of a head differ by less than this factor in how much surface a shape moves, and how far.
constexpr float greatest_work_ratio = 3;
/// As shares of the size of the moving region: how far around it two LODs are compared, and how near their
/// surfaces lie there.
constexpr float compared_reach = 0.75F, surface_tolerance = 0.06F;
/// As a share of their size, how nearly the boxes of two LODs of one part agree.
constexpr float box_tolerance = 0.08F;

struct DrawnNode {
    int index = none;
    std::uint32_t first_vertex = 0, end_vertex = 0;
    std::string stem; ///< The name, in lower case and without an LOD number.
    int lod = none;
    std::vector<int> ancestors; ///< From the node itself to its root.
    std::set<std::size_t> scenes;
    Bounds bounds, moving;
    bool is_blended = false; ///< All of it.
    std::vector<float> work; ///< For each standard shape, the sum of area times distance moved.
    float share = 0;         ///< The sum over the shapes of its share of their work.

    /// The most detailed sorts first.
    auto detail() const { return std::tuple(lod, std::int64_t{first_vertex} - end_vertex, index); }
};

/// "Head_LOD1" gives "head" and 1. Without such a number it is `none`.
std::pair<std::string, int> split_lod(const std::string& name) {
    const auto is_digit = [](unsigned char c) { return std::isdigit(c) != 0; };
    std::string stem = lower_case(name);
    std::erase_if(stem, [](unsigned char c) { return std::ispunct(c) != 0 || c == ' '; });
    const std::size_t at = stem.rfind("lod");
    if (at == std::string::npos || !is_digit(stem[at + 3])) return {stem, none};
    const int lod = stem[at + 3] - '0';
    return {stem.erase(at, 4), lod};
}

std::vector<DrawnNode> describe_nodes(const Asset& asset, const FlatRig& rig) {
    const std::vector<int> parents = parents_of(asset);
    std::vector<DrawnNode> nodes;
    for (const FlatPart& part : rig.parts) {
        if (nodes.empty() || nodes.back().index != part.node) {
            DrawnNode& node = nodes.emplace_back(DrawnNode{part.node, part.first_vertex});
            node.is_blended =
                std::ranges::all_of(asset.meshes[part.mesh].primitives, [&](const Primitive& primitive) {
                    return primitive.material != none &&
                           member(parse_kept(asset.materials[primitive.material].kept), "alphaMode") ==
                               "BLEND";
                });
            std::tie(node.stem, node.lod) = split_lod(part.name);
            for (int above = part.node; above != none; above = parents[above]) {
                node.ancestors.push_back(above);
                if (node.lod == none) node.lod = split_lod(asset.nodes[above].name).second;
            }
            for (std::size_t s = 0; s < asset.scenes.size(); ++s)
                if (std::ranges::count(asset.scenes[s].roots, node.ancestors.back()) > 0)
                    node.scenes.insert(s);
        }
        nodes.back().end_vertex = part.first_vertex + part.vertex_count;
        for (const Vec3 position : std::span(rig.positions).subspan(part.first_vertex, part.vertex_count))
            nodes.back().bounds.add(position);
    }
    return nodes;
}

void measure_work(const FlatRig& rig, const FaceShapes& shapes, std::vector<DrawnNode>& nodes) {
    const std::vector<Vec3> areas = vertex_areas(rig.positions, rig.triangles);
    for (const FaceShape& shape : shapes.all) {
        float total = 0;
        std::size_t i = 0;
        for (DrawnNode& node : nodes) {
            float& work = node.work.emplace_back(0);
            for (; i < shape.deltas.vertices.size() && shape.deltas.vertices[i] < node.end_vertex; ++i) {
                const float distance = length(shape.deltas.positions[i]);
                if (distance <= still_share * shape.peak) continue;
                work += distance * length(areas[shape.deltas.vertices[i]]);
                node.moving.add(rig.positions[shape.deltas.vertices[i]]);
            }
            total += work;
        }
        for (DrawnNode& node : nodes) node.share += total > 0 ? node.work.back() / total : 0;
    }
}

bool share_scene(const DrawnNode& a, const DrawnNode& b) {
    return a.scenes.empty() || std::ranges::find_first_of(a.scenes, b.scenes) != a.scenes.end();
}

bool move_in_one_place(const DrawnNode& a, const DrawnNode& b) {
    return length(a.moving.centre() - b.moving.centre()) <
           std::max(length(a.moving.size()), length(b.moving.size())) / 2;
}

/// For each shape that moves both, the work on `b` over that on `a`.
std::vector<float> work_ratios(const DrawnNode& a, const DrawnNode& b) {
    std::vector<float> ratios;
    for (std::size_t s = 0; s < a.work.size(); ++s)
        if (a.work[s] > 0 && b.work[s] > 0) ratios.push_back(b.work[s] / a.work[s]);
    return ratios;
}

/// Whether `other` lies on nearly all of the face of `skin`. A beard or a set of teeth does not.
bool covers_face(const FlatRig& rig, const DrawnNode& skin, const DrawnNode& other) {
    constexpr std::uint32_t samples = 2000;
    const TriangleTree surface(rig.positions, triangles_where(rig.triangles, [&](std::uint32_t v) {
                                   return v >= other.first_vertex && v < other.end_vertex;
                               }));
    const float size = length(skin.moving.size());
    std::size_t near = 0, far = 0;
    for (std::uint32_t v = skin.first_vertex; v < skin.end_vertex;
         v += 1 + (skin.end_vertex - skin.first_vertex) / samples)
        if (length(rig.positions[v] - skin.moving.centre()) < compared_reach * size)
            ++(surface.closest(rig.positions[v], surface_tolerance * size) ? near : far);
    return near > 3 * far;
}

/// Whether `node`, which the shapes move less than `skin`, is no part of the same face.
bool is_another_face(const FlatRig& rig, const DrawnNode& skin, const DrawnNode& node) {
    const std::vector<float> ratios = work_ratios(skin, node);
    // Two eyeballs stand apart too, but under shapes of their own.
    if (ratios.size() < 2) return false;
    if (!share_scene(skin, node) || !move_in_one_place(skin, node)) return true;
    if (skin.lod != none && node.lod != none && skin.lod != node.lod) return true;
    // Stubble and make-up are shells over the skin.
    if (node.is_blended != skin.is_blended) return false;
    const auto live_shapes = std::ranges::count_if(skin.work, [](float work) { return work > 0; });
    return 2 * std::ssize(ratios) > live_shapes && median(ratios) > 1 / greatest_work_ratio &&
           covers_face(rig, skin, node);
}

/// Without shapes, only names and scenes tell heads apart. The largest node of each stands for its skin.
bool is_named_apart(const DrawnNode& skin, const DrawnNode& node) {
    return !share_scene(skin, node) || std::max(skin.lod, 0) != std::max(node.lod, 0);
}

using Skins = std::vector<const DrawnNode*>;

Skins find_skins(const FlatRig& rig, const std::vector<DrawnNode>& nodes) {
    Skins candidates, skins;
    for (const DrawnNode& node : nodes) candidates.push_back(&node);
    std::ranges::stable_sort(candidates, std::greater{}, [](const DrawnNode* node) {
        return std::pair(node->share, node->end_vertex - node->first_vertex);
    });
    const bool has_motion = candidates.front()->share > 0;
    for (const DrawnNode* node : candidates)
        if (std::ranges::all_of(skins, [&](const DrawnNode* skin) {
                return has_motion ? is_another_face(rig, *skin, *node) : is_named_apart(*skin, *node);
            }))
            skins.push_back(node);
    std::ranges::sort(skins, {}, &DrawnNode::detail);
    return skins;
}

bool are_one_head(const DrawnNode& a, const DrawnNode& b) {
    return share_scene(a, b) && (a.share == 0 || move_in_one_place(a, b));
}

bool are_lods_of_one_part(const DrawnNode& a, const DrawnNode& b) {
    return (a.stem == b.stem && a.lod != b.lod) ||
           length(a.bounds.min - b.bounds.min) + length(a.bounds.max - b.bounds.max) <=
               box_tolerance * length(a.bounds.size());
}

/// The skins whose faces the node is a part of.
Skins owners_of(const DrawnNode& node, const std::vector<DrawnNode>& nodes, Skins skins) {
    if (std::ranges::count(skins, &node) > 0) return {&node};
    std::erase_if(skins, [&](const DrawnNode* skin) { return !share_scene(*skin, node); });
    if (skins.empty()) return skins;
    const DrawnNode* nearest = *std::ranges::min_element(skins, {}, [&](const DrawnNode* skin) {
        return length((skin->share > 0 ? skin->moving : skin->bounds).centre() - node.bounds.centre());
    });
    std::erase_if(skins, [&](const DrawnNode* skin) { return !are_one_head(*nearest, *skin); });

    const auto keep_best = [&](const auto& merit) {
        const auto best = merit(*std::ranges::max_element(skins, {}, merit));
        std::erase_if(skins, [&](const DrawnNode* skin) { return merit(skin) < best; });
    };
    keep_best([&](const DrawnNode* skin) { return node.lod != none && skin->lod == node.lod; });
    keep_best([&](const DrawnNode* skin) {
        return node.ancestors.end() - std::ranges::find_first_of(node.ancestors, skin->ancestors);
    });

    // The nth version of a part goes with the nth LOD, and the last also with those that have none.
    std::size_t rank = 0, count = 0;
    for (const DrawnNode& other : nodes) {
        if (!share_scene(node, other) || !are_lods_of_one_part(node, other)) continue;
        ++count;
        rank += other.detail() < node.detail() ? 1 : 0;
    }
    // Parts that are layers of each other, such as an eye and its cornea, multiply the count.
    rank /= std::max<std::size_t>(count / skins.size(), 1);
    const auto first = skins.begin() + static_cast<std::ptrdiff_t>(std::min(rank, skins.size() - 1));
    return {first, rank + 1 == count ? skins.end() : first + 1};
}

} // namespace

std::vector<FaceGroup> group_faces(const Asset& asset, const FlatRig& rig, const FaceShapes& shapes) {
    std::vector<DrawnNode> nodes = describe_nodes(asset, rig);
    if (nodes.size() < 2) return {};
    measure_work(rig, shapes, nodes);
    const Skins skins = find_skins(rig, nodes);
    if (skins.size() < 2) return {};
    std::vector<FaceGroup> groups;
    for (const DrawnNode* skin : skins) {
        const auto first =
            std::ranges::find_if(skins, [&](const DrawnNode* other) { return are_one_head(*other, *skin); });
        const bool is_first = first == skins.end() || *first == skin;
        groups.push_back({skin->index, is_first ? none : static_cast<int>(first - skins.begin())});
    }
    for (const DrawnNode& node : nodes)
        for (const DrawnNode* skin : owners_of(node, nodes, skins))
            groups[std::ranges::find(skins, skin) - skins.begin()].nodes.push_back(node.index);
    for (FaceGroup& group : groups) std::ranges::sort(group.nodes);
    return groups;
}

FlatRig with_others_hidden(FlatRig rig, std::span<const int> nodes) {
    std::vector<bool> is_shown(rig.positions.size());
    for (const FlatPart& part : rig.parts)
        std::fill_n(is_shown.begin() + part.first_vertex, part.vertex_count,
                    std::ranges::binary_search(nodes, part.node));
    std::vector<int> materials;
    for (std::size_t t = 0; t < rig.triangle_materials.size(); ++t)
        if (is_shown[rig.triangles[3 * t]]) materials.push_back(rig.triangle_materials[t]);
    rig.triangle_materials = std::move(materials);
    std::erase_if(rig.triangles, [&](std::uint32_t v) { return !is_shown[v]; });
    for (FlatShape& shape : rig.shapes) {
        std::vector<std::uint32_t> entries, vertices;
        for (std::uint32_t i = 0; i < shape.deltas.vertices.size(); ++i) {
            if (!is_shown[shape.deltas.vertices[i]]) continue;
            entries.push_back(i);
            vertices.push_back(shape.deltas.vertices[i]);
        }
        shape.deltas = select_entries(shape.deltas, entries, std::move(vertices));
    }
    return rig;
}

FlatRig only_nodes(const FlatRig& rig, std::span<const int> nodes) {
    FlatRig shown = with_others_hidden(rig, nodes);
    FlatRig own{.triangles = std::move(shown.triangles), .triangle_materials = shown.triangle_materials};
    std::vector<std::uint32_t> new_vertex(rig.positions.size());
    std::map<int, int> new_shape;
    for (FlatPart part : rig.parts) {
        if (!std::ranges::binary_search(nodes, part.node)) continue;
        const std::uint32_t first = std::exchange(part.first_vertex, own.positions.size());
        for (std::uint32_t v = first; v < first + part.vertex_count; ++v) {
            new_vertex[v] = static_cast<std::uint32_t>(own.positions.size());
            own.positions.push_back(rig.positions[v]);
            own.normals.push_back(rig.normals[v]);
        }
        for (int& shape : part.shapes) {
            const auto [entry, is_new] = new_shape.try_emplace(shape, own.shapes.size());
            if (is_new) own.shapes.push_back(std::move(shown.shapes[shape]));
            shape = entry->second;
        }
        own.parts.push_back(std::move(part));
    }
    for (std::uint32_t& v : own.triangles) v = new_vertex[v];
    for (FlatShape& shape : own.shapes)
        for (std::uint32_t& v : shape.deltas.vertices) v = new_vertex[v];
    return own;
}

} // namespace morphkit
