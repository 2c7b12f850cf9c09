#include "support/faces.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "model/generator/head.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/mesh_normals.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit::test {
namespace {

int target_index(const Mesh& mesh, std::string_view name) {
    const auto found = std::ranges::find(mesh.targets, name, &Target::name);
    return found == mesh.targets.end() ? none : static_cast<int>(found - mesh.targets.begin());
}

} // namespace

Asset head() {
    static const Asset sound = sample::make_head();
    return sound;
}

int mesh_index(const Asset& asset, std::string_view name) {
    return static_cast<int>(std::ranges::find(asset.meshes, name, &Mesh::name) - asset.meshes.begin());
}

void edit_shape(Asset& asset, std::string_view name, const std::function<Vec3(Vec3, Vec3)>& change,
                std::string_view meshes) {
    for (Mesh& mesh : asset.meshes) {
        const int target = target_index(mesh, name);
        if (target == none || !matches_glob(mesh.name, meshes)) continue;
        for (VertexSet& set : mesh.vertex_sets) {
            std::vector<Vec3> deltas =
                dense_deltas(set.shapes[target], set.shapes[target].positions, set.positions.size());
            for (std::size_t v = 0; v < deltas.size(); ++v) deltas[v] = change(set.positions[v], deltas[v]);
            set.shapes[target] = sparse_shape(deltas);
        }
        recompute_normal_deltas(mesh, std::array{static_cast<std::size_t>(target)});
    }
}

void scale_shape(Asset& asset, std::string_view name, float factor, std::string_view meshes) {
    edit_shape(
        asset, name, [&](Vec3, Vec3 delta) { return delta * factor; }, meshes);
}

void add_to_shape(Asset& asset, const std::string& name, std::string_view other, float weight) {
    for (int m = 0; m < std::ssize(asset.meshes); ++m) {
        Mesh& mesh = asset.meshes[m];
        const int from = target_index(mesh, other);
        if (from == none) continue;
        const int to =
            target_index(mesh, name) != none ? target_index(mesh, name) : add_target(asset, m, {name});
        for (VertexSet& set : mesh.vertex_sets)
            set.shapes[to] = add_shapes(set.shapes[to], set.shapes[from], weight);
    }
}

void rename_shapes(Asset& asset, const std::map<std::string, std::string>& names) {
    for (Mesh& mesh : asset.meshes)
        for (Target& target : mesh.targets)
            if (names.contains(target.name)) target.name = names.at(target.name);
}

void remove_shape(Asset& asset, std::string_view name, std::string_view meshes) {
    for (int m = 0; m < std::ssize(asset.meshes); ++m) {
        std::vector<bool> is_removed;
        for (const Target& target : asset.meshes[m].targets)
            is_removed.push_back(matches_glob(target.name, name) &&
                                 matches_glob(asset.meshes[m].name, meshes));
        remove_targets(asset, m, is_removed);
    }
}

void remove_mesh(Asset& asset, std::string_view name) {
    for (Node& node : asset.nodes)
        if (node.mesh != none && matches_glob(asset.meshes[node.mesh].name, name))
            node.mesh = node.skin = none;
}

void place(Asset& asset, const Transform& transform) {
    asset.nodes.push_back({.children = asset.scenes[0].roots, .transform = transform});
    asset.scenes[0].roots = {static_cast<int>(asset.nodes.size()) - 1};
}

Asset with_second_head(Asset asset, const Asset& second, float shift_m, const std::string& suffix) {
    for (const Node& node : second.nodes) {
        if (node.mesh == none) continue;
        asset.scenes[0].roots.push_back(static_cast<int>(asset.nodes.size()));
        asset.nodes.push_back({.name = node.name + suffix,
                               .transform = {.translation = {shift_m, 0, 0}},
                               .mesh = static_cast<int>(asset.meshes.size())});
        for (VertexSet& set : asset.meshes.emplace_back(second.meshes[node.mesh]).vertex_sets) {
            set.influences = 0;
            set.joints.clear();
            set.weights.clear();
        }
    }
    return asset;
}

void split_skin_halves(Asset& asset) {
    Mesh& skin = asset.meshes[mesh_index(head(), "Head")];
    VertexSet& set = skin.vertex_sets[0];
    std::vector<std::uint32_t> twice(2 * set.positions.size());
    const auto count = static_cast<std::uint32_t>(set.positions.size());
    for (std::uint32_t v = 0; v < twice.size(); ++v) twice[v] = v % count;
    set = select_vertices(set, twice);
    for (std::uint32_t v = count; v < twice.size(); ++v) set.positions[v].z += 2e-5F;
    for (Primitive& primitive : skin.primitives)
        for (std::uint32_t* corners = primitive.indices.data();
             corners != primitive.indices.data() + primitive.indices.size(); corners += 3)
            if ((set.positions[corners[0]] + set.positions[corners[1]] + set.positions[corners[2]]).x > 0)
                for (std::size_t k = 0; k < 3; ++k) corners[k] += count;
}

void merge_meshes(Asset& asset) {
    Mesh whole{
        .vertex_sets = {{}}, .primitives = {{}}, .targets = asset.meshes[mesh_index(asset, "Head")].targets};
    VertexSet& all = whole.vertex_sets[0];
    all.shapes.resize(whole.targets.size());
    for (const Mesh& mesh : asset.meshes) {
        const VertexSet& set = mesh.vertex_sets[0];
        const auto first = static_cast<std::uint32_t>(all.positions.size());
        all.positions.insert(all.positions.end(), set.positions.begin(), set.positions.end());
        for (const std::uint32_t v : triangles_of(mesh, 0)) whole.primitives[0].indices.push_back(first + v);
        for (std::size_t t = 0; t < mesh.targets.size(); ++t) {
            Shape moved{set.shapes[t].vertices, set.shapes[t].positions};
            for (std::uint32_t& v : moved.vertices) v += first;
            Shape& sum = all.shapes[target_index(whole, mesh.targets[t].name)];
            sum = add_shapes(sum, moved);
        }
    }
    asset = {.scenes = {{.roots = {0}}}, .nodes = {{.mesh = 0}}, .meshes = {whole}};
}

void add_joint(Asset& asset, const std::string& name, Vec3 at, std::string_view meshes,
               const std::function<float(Vec3)>& share) {
    Skin& skin = asset.skins[0];
    const int skull = skin.joints[1], joint = static_cast<int>(asset.nodes.size());
    const Mat4 world_from_skull = world_matrices(asset, neutral_pose(asset))[skull];
    asset.nodes[skull].children.push_back(joint);
    asset.nodes.push_back(
        {.name = name, .transform = {transform_point(inverse(world_from_skull), to_double(at))}});
    skin.joints.push_back(joint);
    skin.inverse_binds.push_back(translation_matrix(-to_double(at)));
    for (Mesh& mesh : asset.meshes) {
        VertexSet& set = mesh.vertex_sets[0];
        for (std::size_t v = 0; matches_glob(mesh.name, meshes) && v < set.positions.size(); ++v) {
            const float weight = share(set.positions[v]);
            if (weight == 0) continue;
            for (std::size_t slot = 4 * v; slot < 4 * v + 3; ++slot) set.weights[slot] *= 1 - weight;
            set.joints[4 * v + 3] = static_cast<std::uint16_t>(skin.joints.size() - 1);
            set.weights[4 * v + 3] = weight;
        }
    }
}

void make_vrm(Asset& asset, int version) {
    asset.kept = fmt::format(R"({{"extensions":{{"{0}":{{}}}},"extensionsUsed":["{0}"]}})",
                             version == 0 ? "VRM" : "VRMC_vrm");
    if (version == 0) place(asset, {.rotation = {0, 1, 0, 0}});
}

std::string faults_of(const Validation& validation) {
    std::vector<std::string> faults;
    for (const Finding& finding : validation.findings)
        if (finding.severity != Severity::info)
            faults.emplace_back(trimmed(finding.rule + " " + finding.shape));
    std::ranges::sort(faults);
    return joined(faults);
}

std::string faults_of(const Asset& asset, const ValidateOptions& options) {
    return faults_of(validate(asset, options));
}

Finding finding_of(const Validation& validation, std::string_view rule) {
    const auto found = std::ranges::find(validation.findings, rule, &Finding::rule);
    if (found == validation.findings.end()) fail("no finding of {} among: {}", rule, faults_of(validation));
    return *found;
}

} // namespace morphkit::test
