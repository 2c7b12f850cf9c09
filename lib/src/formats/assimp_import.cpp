#include "formats/assimp_import.hpp"

#include <algorithm>
#include <numeric>

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/scene.h>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/assimp/confined_files.hpp"
#include "formats/assimp/parts.hpp"
#include "formats/points.hpp"
#include "formats/units.hpp"
#include "geometry/disjoint_sets.hpp"
#include "geometry/transform.hpp"
#include "rig/flat_rig.hpp"

namespace morphkit {
namespace {

/// A point's number is split over two coordinates, so that single precision holds it exactly.
constexpr std::uint32_t label_base = 4096;

/// Assimp gives an OBJ's corners but not their `v` lines, and closed lips share positions. So it gets a copy
/// in which each position spells the number of its line.
std::string with_labels_for_positions(std::string_view text, std::vector<Vec3>& points) {
    std::string labelled;
    const char* copied = text.data() + (text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    for_each_obj_point(text, [&](Vec3 point, std::string_view coordinates) {
        labelled.append(copied, coordinates.data());
        fmt::format_to(std::back_inserter(labelled), "{} {} 0", points.size() / label_base,
                       points.size() % label_base);
        copied = coordinates.data() + coordinates.size();
        points.push_back(point);
    });
    return labelled.append(copied, text.data() + text.size()) + '\n';
}

std::vector<std::uint32_t> source_points_of(const aiMesh& mesh, bool is_labelled, std::size_t point_count) {
    std::vector<std::uint32_t> points(mesh.mNumVertices);
    std::iota(points.begin(), points.end(), 0U);
    for (unsigned v = 0; v < mesh.mNumVertices; ++v) {
        const double label = is_labelled ? std::round(mesh.mVertices[v].x) * double{label_base} +
                                               std::round(mesh.mVertices[v].y)
                                         : v;
        if (!(label >= 0 && label < static_cast<double>(point_count)))
            fail("a face uses a vertex that does not exist");
        points[v] = static_cast<std::uint32_t>(label);
    }
    return points;
}

/// For each node, the first node that it is joined to by shared points.
std::vector<std::size_t> surfaces_of(std::span<const aiNode* const> nodes,
                                     std::span<const std::vector<std::uint32_t>> points_of_mesh,
                                     std::size_t point_count) {
    const auto count = static_cast<std::uint32_t>(nodes.size());
    DisjointSets joined(count);
    std::vector<std::uint32_t> first_user(point_count, count);
    for (std::uint32_t n = 0; n < count; ++n)
        for (const unsigned mesh : std::span(nodes[n]->mMeshes, nodes[n]->mNumMeshes))
            for (const std::uint32_t point : points_of_mesh[mesh]) {
                first_user[point] = std::min(first_user[point], n);
                joined.join(first_user[point], n);
            }
    std::vector<std::size_t> leaders(count);
    for (std::uint32_t n = 0; n < count; ++n) leaders[n] = joined.find(n);
    return leaders;
}

/// One mesh for each object or group of an OBJ or PLY. Groups that share points are one mesh, so that no
/// seam shows between them.
void add_surfaces(const aiScene& scene, std::vector<Vec3> points, bool is_labelled, const fs::path& path,
                  Asset& asset) {
    const std::vector<const aiNode*> nodes = imported::nodes_of(scene);
    std::vector<std::vector<std::uint32_t>> points_of_mesh;
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes))
        points_of_mesh.push_back(source_points_of(*mesh, is_labelled, points.size()));
    const std::vector<std::size_t> leaders = surfaces_of(nodes, points_of_mesh, points.size());

    std::vector<PolygonMesh> surfaces(nodes.size());
    for (std::size_t n = 0; n < nodes.size(); ++n)
        for (const unsigned mesh : std::span(nodes[n]->mMeshes, nodes[n]->mNumMeshes)) {
            surfaces[leaders[n]].points.swap(points);
            imported::append_polygons(*scene.mMeshes[mesh], points_of_mesh[mesh], surfaces[leaders[n]]);
            surfaces[leaders[n]].points.swap(points);
        }
    Scene& roots = asset.scenes.emplace_back();
    for (std::size_t n = 0; n < nodes.size(); ++n) {
        if (surfaces[n].corners.empty()) continue;
        surfaces[n].points.swap(points);
        Mesh mesh = mesh_from_polygons(surfaces[n]);
        surfaces[n].points.swap(points);
        if (mesh.primitives.empty()) continue;
        mesh.name = imported::text_of(nodes[n]->mName);
        if (n == 0 || mesh.name == "defaultobject" || mesh.name == "default")
            mesh.name = valid_utf8(path.stem().string());
        roots.roots.push_back(static_cast<int>(asset.nodes.size()));
        asset.nodes.push_back({.name = mesh.name, .mesh = static_cast<int>(asset.meshes.size())});
        asset.meshes.push_back(std::move(mesh));
    }
}

/// Assimp adds a default material to most scenes.
std::vector<SourceMaterial> keep_used(std::vector<SourceMaterial> materials, Asset& asset) {
    std::vector<SourceMaterial> used;
    std::vector<int> new_index(materials.size(), none);
    for (Mesh& mesh : asset.meshes)
        for (Primitive& primitive : mesh.primitives) {
            int& index = new_index.at(primitive.material);
            if (index == none) {
                index = static_cast<int>(used.size());
                used.push_back(std::move(materials[primitive.material]));
            }
            primitive.material = index;
        }
    return used;
}

void check_contents(const aiScene& scene, const Limits& limits, std::vector<Note>& notes) {
    std::size_t loose = 0;
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
        check_limit(mesh->mNumVertices / 6, limits.vertices, "vertices", "vertices");
        loose += std::ranges::count_if(std::span(mesh->mFaces, mesh->mNumFaces),
                                       [](const aiFace& face) { return face.mNumIndices < 3; });
    }
    if (loose > 0)
        notes.push_back({Note::Kind::loss, "import/loose-edges",
                         fmt::format("{} left out", counted(loose, "line or point", "lines or points"))});
}

Loaded import_file(ByteView bytes, const fs::path& path, const ReadOptions& options) {
    const std::string extension = extension_of(path);
    std::vector<Vec3> points;
    std::string edited;
    imported::Morphs morphs;
    if (extension == ".obj") edited = with_labels_for_positions(as_text(bytes), points);
    if (extension == ".dae") morphs = imported::extract_morphs(edited.assign(as_text(bytes)));
    if (extension == ".ply") points = parse_ply_points(bytes);
    if (has_points_extension(path) && points.empty()) fail("the file holds no vertices");
    check_limit(points.size(), options.limits.vertices, "vertices", "vertices");

    Loaded loaded{.sources = {path}};
    Assimp::Importer importer;
    if (!importer.IsExtensionSupported(extension)) fail("the format is not one that morphkit reads");
    importer.SetIOHandler(
        new ConfinedFiles(path, edited.empty() ? bytes : bytes_of(edited), options, loaded));
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene* scene = importer.ReadFile(path.string(), 0);
    if (scene == nullptr || scene->mRootNode == nullptr)
        fail("the file cannot be read: {}", printable(valid_utf8(trimmed(importer.GetErrorString()))));
    check_contents(*scene, options.limits, loaded.notes);

    if (has_points_extension(path)) {
        const double unit = choose_unit(bounds_of(points), options, loaded.notes, as_text(bytes));
        for (Vec3& point : points) point = to_float(to_double(point) * unit);
        add_surfaces(*scene, std::move(points), extension == ".obj", path, loaded.asset);
    } else if (extension == ".dae" || extension == ".zae") {
        // Assimp has put the file's unit into the root's scale.
        const aiMatrix4x4& root = scene->mRootNode->mTransformation;
        const double stated = length(Vec3d{root.a1, root.b1, root.c1});
        imported::add_scene(*scene, morphs, options.metres_per_unit.value_or(stated), loaded);
        if (stated > 0) loaded.asset.nodes[0].transform.scale *= 1 / stated;
    } else {
        Loaded as_stored;
        imported::add_scene(*scene, morphs, 1, as_stored);
        imported::add_scene(*scene, morphs,
                            choose_unit(bounds_of(flatten(as_stored.asset).positions), options, loaded.notes),
                            loaded);
    }
    if (!morphs.empty() &&
        (edited.find("-weights(") != std::string::npos || edited.find("MORPH_WEIGHT") != std::string::npos))
        loaded.notes.push_back(
            {Note::Kind::loss, "import/shape-animation",
             "the animation of a DAE file's shapes is left out; export FBX or glTF to keep it"});
    if (loaded.asset.meshes.empty()) fail("the file holds no faces");
    add_materials(keep_used(imported::materials_of(*scene), loaded.asset), path, options, loaded);
    return loaded;
}

} // namespace

Loaded import_with_assimp(ByteView bytes, const fs::path& path, const ReadOptions& options) {
    return naming_file(path, [&] { return import_file(bytes, path, options); });
}

} // namespace morphkit
