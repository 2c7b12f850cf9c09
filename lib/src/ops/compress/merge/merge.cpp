#include "ops/compress/merge/merge.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "io/materials/texture_uses.hpp"
#include "model/rig/extensions.hpp"
#include "model/rig/restructure.hpp"
#include "model/rig/shapes.hpp"
#include "ops/compress/merge/atlas.hpp"
#include "ops/compress/merge/draws.hpp"
#include "ops/compress/merge/sliders.hpp"
#include "ops/compress/textures/references.hpp"

namespace morphkit {
namespace {

using merging::Piece;
using Draws = std::vector<std::vector<Piece*>>;

constexpr double most_morph_growth = 1.15;

/// The list of a VRM's first-person annotations, and the key by which each names its mesh.
std::pair<Json::json_pointer, const char*> annotations_of(const Asset& asset) {
    return is_vrm_0(asset)
               ? std::pair(Json::json_pointer("/extensions/VRM/firstPerson/meshAnnotations"), "mesh")
               : std::pair(Json::json_pointer("/extensions/VRMC_vrm/firstPerson/meshAnnotations"), "node");
}

/// Without the index of its mesh. Null if there is none.
Json first_person_of(const Asset& asset, const Piece& piece) {
    const auto [list, key] = annotations_of(asset);
    for (Json entry : parse_kept(is_vrm(asset) ? asset.kept : "").value(list, Json::array()))
        if (member(entry, key) == (is_vrm_0(asset) ? piece.mesh : piece.node)) {
            entry.erase(key);
            return entry;
        }
    return {};
}

std::uint64_t morph_texels_of(const Mesh& mesh) {
    std::uint64_t sum = 0;
    for (const VertexSet& set : mesh.vertex_sets)
        sum += merging::morph_texels(
            set.positions.size(), mesh.targets.size(),
            std::ranges::any_of(set.shapes, [](const Shape& shape) { return !shape.normals.empty(); }));
    return sum;
}

/// A shape that moves nothing is still a name that an app may ask for. It stays with the fullest piece of its
/// mesh.
void keep_dead_names(const Asset& asset, std::vector<Piece>& pieces) {
    std::set<std::string> kept;
    std::vector<Piece*> fullest;
    for (Piece& piece : pieces)
        for (const auto& entry : fullest.emplace_back(&piece)->targets) kept.insert(entry.first);
    std::ranges::stable_sort(fullest, std::greater{},
                             [](const Piece* piece) { return piece->targets.size(); });
    for (Piece* piece : fullest)
        for (int t = 0; t < std::ssize(asset.meshes[piece->mesh].targets); ++t)
            if (const std::string& name = asset.meshes[piece->mesh].targets[t].name; kept.insert(name).second)
                piece->targets[name] = t;
}

/// Puts a mesh for each draw in place of those that the pieces came from.
class Rebuilder {
public:
    Rebuilder(const Asset& old, const merging::Pieces& pieces)
        : old_(old), pieces_(pieces), asset_(old), expressions_(vrm_expressions(old)) {
        std::set<int> merged;
        for (const Piece& piece : pieces.all) {
            merged.insert(piece.mesh);
            Node& node = asset_.nodes[piece.node];
            node.mesh = node.skin = none;
            node.weights.clear();
        }
        std::vector<int> new_index;
        asset_.meshes.clear();
        for (int m = 0; m < std::ssize(old.meshes); ++m)
            if (new_index.emplace_back(merged.contains(m) ? none : static_cast<int>(asset_.meshes.size())) !=
                none)
                asset_.meshes.push_back(old.meshes[m]);
        for (Node& node : asset_.nodes)
            if (node.mesh != none) node.mesh = new_index[node.mesh];
        for (Clip& clip : asset_.clips)
            std::erase_if(clip.channels, [&](const Channel& channel) {
                return channel.property == Property::weights && channel.node != none &&
                       asset_.nodes[channel.node].mesh == none;
            });
        for (VrmExpression& expression : expressions_) {
            for (VrmBind& bind : expression.binds)
                bind.mesh = bind.mesh == none ? none : new_index[bind.mesh];
            std::erase_if(expression.binds, [](const VrmBind& bind) { return bind.mesh == none; });
        }
        for (int node = 0; node < std::ssize(old.nodes); ++node)
            if (asset_.nodes[node].mesh != none) annotate(node, {.node = node, .mesh = old.nodes[node].mesh});
    }

    void add(std::span<Piece* const> draw) {
        const std::vector<merging::Slider> sliders = merging::sliders_of(old_, draw);
        const Piece& chief = **std::ranges::max_element(draw, {}, [](const Piece* piece) {
            return std::pair(piece->targets.size(), piece->indices.size());
        });
        const int node = host_for(chief),
                  mesh = asset_.nodes[node].mesh = static_cast<int>(asset_.meshes.size());
        Mesh& made =
            asset_.meshes.emplace_back(merging::joined_mesh(draw, merging::targets_of(old_, sliders)));
        made.name = old_.meshes[chief.mesh].name;
        made.kept = old_.meshes[chief.mesh].kept;
        for (std::size_t c = 0; c < old_.clips.size(); ++c)
            if (std::optional<Channel> channel = merging::merged_channel(old_, old_.clips[c], sliders))
                asset_.clips[c].channels.emplace_back(std::move(*channel)).node = node;
        const std::vector<VrmExpression> before = vrm_expressions(old_);
        for (std::size_t e = 0; e < before.size(); ++e)
            for (const VrmBind& bind : before[e].binds)
                for (int t = 0; t < std::ssize(sliders); ++t)
                    if (bind.mesh == old_.nodes[sliders[t].node].mesh && bind.target == sliders[t].target)
                        expressions_[e].binds.push_back({mesh, t, bind.weight});
        annotate(node, chief);
    }

    Asset finish() && {
        for (const VrmExpression& expression : expressions_) set_vrm_expression(asset_, expression);
        if (Json root = parse_kept(asset_.kept); root.contains(annotations_of(asset_).first)) {
            root[annotations_of(asset_).first] = annotations_;
            asset_.kept = dump_kept(root);
        }
        std::erase_if(asset_.clips, [](const Clip& clip) { return clip.channels.empty(); });
        std::vector<Skin> skins;
        std::map<int, int> new_skin;
        for (Node& node : asset_.nodes) {
            if (node.skin == none) continue;
            if (new_skin.try_emplace(node.skin, static_cast<int>(skins.size())).second)
                skins.push_back(asset_.skins[node.skin]);
            node.skin = new_skin[node.skin];
        }
        asset_.skins = std::move(skins);
        return std::move(asset_);
    }

private:
    /// The piece's own node where that will do, so that code which knows its name finds the mesh.
    int host_for(const Piece& chief) {
        const merging::Carrier& carrier = pieces_.carriers[chief.carrier];
        const bool is_skinned = !carrier.skin.joints.empty();
        int node = is_skinned && old_.nodes[chief.node].skin != none ? chief.node : carrier.node;
        if (asset_.nodes[node].mesh != none) {
            asset_.nodes[node].children.push_back(static_cast<int>(asset_.nodes.size()));
            node = static_cast<int>(asset_.nodes.size());
            asset_.nodes.push_back({.name = chief.name + "_" + std::to_string(asset_.meshes.size())});
        }
        if (is_skinned && skins_.try_emplace(chief.carrier, static_cast<int>(asset_.skins.size())).second)
            asset_.skins.push_back(carrier.skin);
        if (is_skinned) asset_.nodes[node].skin = skins_[chief.carrier];
        return node;
    }

    void annotate(int node, const Piece& like) {
        if (Json entry = first_person_of(old_, like); entry.is_object())
            annotations_.emplace_back(entry)[annotations_of(old_).second] =
                is_vrm_0(old_) ? asset_.nodes[node].mesh : node;
    }

    const Asset& old_;
    const merging::Pieces& pieces_;
    Asset asset_;
    std::vector<VrmExpression> expressions_;
    std::map<std::size_t, int> skins_; ///< By carrier.
    Json annotations_ = Json::array();
};

/// Only those that the atlases replaced: an app may use a material that nothing drew before.
void remove_replaced(Asset& asset, std::set<int> replaced, std::span<const TextureUse> old_uses) {
    for (const Mesh& mesh : asset.meshes)
        for (const Primitive& primitive : mesh.primitives) replaced.erase(primitive.material);
    replaced.erase(none);
    for (Mesh& mesh : asset.meshes)
        for (Primitive& primitive : mesh.primitives)
            primitive.material -=
                static_cast<int>(std::distance(replaced.begin(), replaced.lower_bound(primitive.material)));
    for (auto material = replaced.rbegin(); material != replaced.rend(); ++material)
        asset.materials.erase(asset.materials.begin() + *material);
    std::vector<bool> is_removed(asset.images.size());
    for (const TextureUse& use : old_uses) is_removed[use.image] = true;
    for (const TextureUse& use : texture_uses(asset)) is_removed[use.image] = false;
    remove_images(asset, is_removed);
    declare_image_formats(asset);
    assign_image_roles(asset);
}

} // namespace

std::vector<Note> merge_meshes(Asset& asset, std::uint32_t largest_atlas, const FaceHints& hints) {
    for (const std::string& name : used_extensions(asset))
        if (!is_known_extension(name) || name == khr_animation_pointer)
            fail("meshes cannot be merged, since the extension {} may refer to them", name);
    for (Mesh& mesh : asset.meshes) unshare_vertex_sets(mesh);
    std::vector<std::uint64_t> texels_before;
    for (const Mesh& mesh : asset.meshes) texels_before.push_back(morph_texels_of(mesh));
    // Splitting a mesh that cannot be merged would only add a draw.
    std::set<int> meshes;
    for (const Piece& piece : merging::pieces_of(asset, hints).all) meshes.insert(piece.mesh);
    double allowance = 0;
    for (const int mesh : meshes) {
        allowance += most_morph_growth * double(texels_before[mesh]);
        drop_noise(asset.meshes[mesh]);
        if (std::ranges::count(empty_targets(asset.meshes[mesh]), false) > 0) split_still(asset, mesh);
    }

    merging::Pieces pieces = merging::pieces_of(asset, hints);
    keep_dead_names(asset, pieces.all);
    std::vector<std::string> kinds;
    std::map<const Piece*, std::string> atlas_of;
    std::set<int> old_materials;
    std::map<std::string, std::set<std::string>> by_extensions;
    for (const Piece& piece : pieces.all) {
        const merging::AtlasKind kind = merging::atlas_kind(asset, piece);
        if (!kind.obstacle.empty())
            pieces.left.push_back(
                fmt::format("\"{}\" keeps its own material, since {}", piece.name, kind.obstacle));
        kinds.push_back(fmt::format("{} {} {} {}", piece.carrier, piece.vertices.normals.empty(),
                                    dump_json(first_person_of(asset, piece)), kind.key));
        atlas_of[&piece] = kind.key;
        if (kind.obstacle.empty() && piece.material != none)
            by_extensions[dump_json(member(parse_kept(asset.materials[piece.material].kept), "extensions"))]
                .insert(piece.name);
        old_materials.insert(piece.material);
    }
    for (const auto& [extensions, names] : by_extensions)
        if (by_extensions.size() > 1 && extensions != "null")
            pieces.left.push_back(joined(std::vector(names.begin(), names.end())) +
                                  " stay apart from the rest, since their materials have other extensions");
    Draws draws = merging::choose_draws(asset, pieces.all, kinds, static_cast<std::uint64_t>(allowance));
    std::map<std::string, Draws> atlases;
    for (std::vector<Piece*>& draw : draws) {
        // What blends is drawn in order, so from the back.
        std::ranges::stable_sort(draw, {}, &Piece::depth);
        if (std::ranges::count(draw, draw[0]->material, &Piece::material) < std::ssize(draw))
            atlases[atlas_of[draw[0]]].push_back(draw);
    }
    std::vector<Note> notes;
    const std::vector<TextureUse> old_uses = texture_uses(asset);
    for (const auto& [key, sharers] : atlases) merging::pack_atlas(asset, sharers, largest_atlas, notes);
    Rebuilder rebuilder(asset, pieces);
    for (const std::vector<Piece*>& draw : draws) rebuilder.add(draw);
    asset = std::move(rebuilder).finish();
    if (!atlases.empty()) remove_replaced(asset, old_materials, old_uses);
    for (const std::string& text : std::set(pieces.left.begin(), pieces.left.end()))
        notes.push_back({Note::Kind::info, "merge/left", printable(text)});
    return notes;
}

} // namespace morphkit
