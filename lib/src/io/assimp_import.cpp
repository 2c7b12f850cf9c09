#include "io/assimp_import.hpp"

#include <algorithm>
#include <numeric>

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/scene.h>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/core/unicode.hpp"
#include "base/geometry/transform.hpp"
#include "io/assimp/confined_files.hpp"
#include "io/assimp/parts.hpp"
#include "io/images/srgb.hpp"
#include "io/points.hpp"
#include "io/polygon_file.hpp"
#include "io/units.hpp"
#include "model/rig/flat_rig.hpp"
#include "model/rig/visibility.hpp"

namespace morphkit {
namespace {

/// Assimp keeps a PLY file's points in their order, in one mesh.
PolygonFile ply_polygons(const aiScene& scene, std::vector<Vec3> points) {
    PolygonFile file{.polygons = {std::move(points)}, .materials = imported::materials_of(scene)};
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
        std::vector<std::uint32_t> point_of(mesh->mNumVertices);
        std::iota(point_of.begin(), point_of.end(), 0U);
        imported::append_polygons(*mesh, point_of, file.polygons);
    }
    for (Attribute& attribute : file.polygons.attributes)
        if (attribute.semantic.starts_with("COLOR_")) make_linear(attribute.values);
    return file;
}

/// Assimp adds a default material to most scenes.
std::vector<SourceMaterial> keep_used(std::vector<SourceMaterial> materials, Asset& asset) {
    std::vector<SourceMaterial> used;
    std::vector<int> new_index(materials.size(), none);
    for (Mesh& mesh : asset.meshes)
        for (Primitive& primitive : mesh.primitives) {
            if (primitive.material < 0 || primitive.material >= std::ssize(materials))
                fail("a face uses a material that does not exist");
            int& index = new_index[primitive.material];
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
    note_loose_edges(loose, notes);
}

Loaded import_file(ByteView bytes, const fs::path& path, const ReadOptions& options) {
    const std::string extension = extension_of(path);
    // Assimp reads some forty more, and drops the shapes of most without a word.
    if (extension != ".dae" && extension != ".ply" && extension != ".stl")
        fail(ErrorCode::unsupported,
             "the format is not one that morphkit reads; export FBX or glTF with blend shapes on");
    std::vector<Vec3> points;
    const auto [edited, morphs, hidden_nodes, animates_shapes] =
        extension == ".dae" ? imported::prepare_collada(decoded_text(bytes), options.limits.nesting)
                            : imported::Collada();
    if (extension == ".ply") points = parse_ply_points(bytes);
    if (extension == ".ply" && points.empty()) fail("the file holds no vertices");
    check_limit(points.size(), options.limits.vertices, "vertices", "vertices");

    Loaded loaded{.sources = {path}};
    Assimp::Importer importer;

    importer.SetIOHandler(
        new ConfinedFiles(path, edited.empty() ? bytes : bytes_of(edited), options, loaded));
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene* scene = importer.ReadFile(path.string(), 0);
    if (scene == nullptr || scene->mRootNode == nullptr)
        fail("the file cannot be read: {}", printable(valid_utf8(trimmed(importer.GetErrorString()))));
    check_contents(*scene, options.limits, loaded.notes);

    if (extension == ".ply") {
        add_polygon_file(ply_polygons(*scene, std::move(points)), as_text(bytes), path, options, loaded);
        return loaded;
    }
    if (extension == ".dae") {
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
    for (Node& node : loaded.asset.nodes)
        if (hidden_nodes.contains(node.name)) set_hidden(node, true);
    if (!morphs.empty() && animates_shapes)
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
