#include "io/assimp/parts.hpp"

#include <algorithm>

#include <assimp/scene.h>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"

namespace morphkit::imported {
namespace {

/// The stream of that name, filled up to the corners that are there already.
std::vector<float>& stream_for(PolygonMesh& polygons, const std::string& semantic, std::uint32_t width) {
    const auto found = std::ranges::find(polygons.attributes, semantic, &Attribute::semantic);
    return (found != polygons.attributes.end() ? *found
                                               : polygons.attributes.emplace_back(Attribute{semantic, width}))
        .values;
}

float finite_or_zero(float value) {
    return std::isfinite(value) ? value : 0;
}

std::optional<SourceTexture> texture_of(const aiScene& scene, const aiMaterial& material,
                                        std::initializer_list<aiTextureType> types) {
    for (const aiTextureType type : types) {
        aiString path;
        if (material.GetTexture(type, 0, &path) != aiReturn_SUCCESS || path.length == 0) continue;
        SourceTexture texture{{text_of(path)}};
        const aiTexture* embedded = scene.GetEmbeddedTexture(path.C_Str());
        if (embedded != nullptr && embedded->mHeight == 0)
            texture.embedded = {reinterpret_cast<const std::uint8_t*>(embedded->pcData), embedded->mWidth};
        return texture;
    }
    return std::nullopt;
}

} // namespace

std::string text_of(const aiString& text) {
    return valid_utf8({text.data, text.length});
}

std::vector<const aiNode*> nodes_of(const aiScene& scene) {
    std::vector<const aiNode*> nodes{scene.mRootNode};
    for (std::size_t n = 0; n < nodes.size(); ++n) {
        const aiNode& node = *nodes[n];
        nodes.insert(nodes.end(), node.mChildren, node.mChildren + node.mNumChildren);
    }
    return nodes;
}

void append_polygons(const aiMesh& mesh, std::span<const std::uint32_t> point_of, PolygonMesh& polygons) {
    const std::size_t first = polygons.corners.size();
    std::vector<unsigned> vertices;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        vertices.insert(vertices.end(), face.mIndices, face.mIndices + face.mNumIndices);
        polygons.polygon_ends.push_back(static_cast<std::uint32_t>(first + vertices.size()));
        polygons.materials.push_back(static_cast<int>(mesh.mMaterialIndex));
    }
    for (const unsigned v : vertices) {
        if (v >= point_of.size() || point_of[v] >= polygons.points.size())
            fail("a face uses a vertex that does not exist");
        polygons.corners.push_back(point_of[v]);
        polygons.normals.push_back(
            mesh.HasNormals() ? Vec3{mesh.mNormals[v].x, mesh.mNormals[v].y, mesh.mNormals[v].z} : Vec3{});
    }
    for (unsigned set = 0; mesh.HasTextureCoords(set); ++set) {
        std::vector<float>& uvs = stream_for(polygons, fmt::format("TEXCOORD_{}", set), 2);
        uvs.resize(2 * first);
        for (const unsigned v : vertices)
            uvs.insert(uvs.end(), {finite_or_zero(mesh.mTextureCoords[set][v].x),
                                   1 - finite_or_zero(mesh.mTextureCoords[set][v].y)});
    }
    for (unsigned set = 0; mesh.HasVertexColors(set); ++set) {
        std::vector<float>& colours = stream_for(polygons, fmt::format("COLOR_{}", set), 4);
        colours.resize(4 * first, 1);
        for (const unsigned v : vertices)
            for (unsigned k = 0; k < 4; ++k)
                colours.push_back(std::clamp(finite_or_zero(mesh.mColors[set][v][k]), 0.0F, 1.0F));
    }
    for (Attribute& attribute : polygons.attributes)
        attribute.values.resize(attribute.width * polygons.corners.size(), 1);
}

std::vector<SourceMaterial> materials_of(const aiScene& scene) {
    std::vector<SourceMaterial> materials;
    for (const aiMaterial* source : std::span(scene.mMaterials, scene.mNumMaterials)) {
        aiColor3D colour(0.8F, 0.8F, 0.8F), emissive;
        float opacity = 1, shininess = 0;
        source->Get(AI_MATKEY_COLOR_DIFFUSE, colour);
        source->Get(AI_MATKEY_COLOR_EMISSIVE, emissive);
        source->Get(AI_MATKEY_OPACITY, opacity);
        source->Get(AI_MATKEY_SHININESS, shininess);
        const auto finite = [](const aiColor3D& c) {
            return Vec3d{finite_or_zero(c.r), finite_or_zero(c.g), finite_or_zero(c.b)};
        };
        materials.push_back(
            {.name = text_of(source->GetName()),
             .colour = finite(colour),
             .opacity = finite_or_zero(opacity),
             .roughness = roughness_of_shininess(finite_or_zero(shininess)),
             .emissive = finite(emissive),
             .colour_map = texture_of(scene, *source, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}),
             .opacity_map = texture_of(scene, *source, {aiTextureType_OPACITY}),
             .normal_map = texture_of(scene, *source, {aiTextureType_NORMALS}),
             .emissive_map = texture_of(scene, *source, {aiTextureType_EMISSIVE}),
             .metallic_map = texture_of(scene, *source, {aiTextureType_METALNESS}),
             .roughness_map = texture_of(scene, *source, {aiTextureType_DIFFUSE_ROUGHNESS}),
             .specular_map = texture_of(scene, *source, {aiTextureType_SPECULAR}),
             .bump_map = texture_of(scene, *source, {aiTextureType_HEIGHT})});
        for (const auto& [type, name] :
             {std::pair(aiTextureType_LIGHTMAP, "ambient"), {aiTextureType_REFLECTION, "reflective"}})
            if (source->GetTextureCount(type) > 0) materials.back().unplaced_maps.emplace_back(name);
    }
    return materials;
}

} // namespace morphkit::imported
