#include "io/fbx/geometry.hpp"

#include <algorithm>
#include <numeric>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "io/images/srgb.hpp"

namespace morphkit::fbx {
namespace {

constexpr std::int32_t unmapped = -1;

/// For each corner, its entry in a layer's values. Empty for a mapping that is not known.
std::vector<std::int32_t> corner_entries(const Document& document, const Record& layer,
                                         std::string_view index_name, const PolygonMesh& mesh) {
    const std::string_view mapping = layer["MappingInformationType"].text();
    document.budget().take(mesh.corners.size(), 5 * sizeof(float));
    std::vector<std::int32_t> entries(mesh.corners.size());
    if (mapping == "ByPolygonVertex") {
        std::iota(entries.begin(), entries.end(), 0);
    } else if (mapping == "ByVertice" || mapping == "ByVertex" || mapping == "ByControlPoint") {
        std::ranges::copy(mesh.corners, entries.begin());
    } else if (mapping == "ByPolygon") {
        for (std::size_t polygon = 0, corner = 0; polygon < mesh.polygon_ends.size(); ++polygon)
            while (corner < mesh.polygon_ends[polygon])
                entries[corner++] = static_cast<std::int32_t>(polygon);
    } else if (mapping != "AllSame") {
        return {};
    }
    if (layer["ReferenceInformationType"].text() == "Direct" || !layer[index_name].exists()) return entries;
    const auto indices = document.array<std::int32_t>(layer[index_name]);
    for (std::int32_t& entry : entries)
        entry = static_cast<std::size_t>(entry) < indices.size() ? indices[entry] : unmapped;
    return entries;
}

/// A layer's values for each corner. Corners that it misses get `fallback`; Maya marks unmapped faces so.
/// `has_too_few` is set if there are any such.
std::vector<float> corner_values(const Document& document, const Record& layer, const std::string& name,
                                 std::string_view index_name, std::size_t width, float fallback,
                                 const PolygonMesh& mesh, bool* has_too_few = nullptr) {
    const auto stored = document.array<float>(layer[name]);
    if (stored.empty()) return {};
    const std::vector<std::int32_t> entries = corner_entries(document, layer, index_name, mesh);
    std::vector<float> values(entries.size() * width, fallback);
    const std::size_t count = stored.size() / width;
    for (std::size_t corner = 0; corner < entries.size(); ++corner) {
        const auto entry = static_cast<std::size_t>(entries[corner]);
        if (entry >= count && has_too_few != nullptr) *has_too_few = true;
        for (std::size_t k = 0; k < width && entry < count; ++k)
            if (std::isfinite(stored[entry * width + k]))
                values[corner * width + k] = stored[entry * width + k];
    }
    return values;
}

void read_corners(const Document& document, const Object& geometry, PolygonMesh& mesh) {
    const auto indices = document.array<std::int32_t>(geometry["PolygonVertexIndex"]);
    check_limit(indices.size() / 6, document.budget().limits().vertices, "vertices", "vertices");
    mesh.corners.reserve(indices.size());
    for (const std::int32_t index : indices) {
        // A polygon's last index is stored with its bits inverted.
        const auto point = static_cast<std::uint32_t>(index < 0 ? ~index : index);
        if (point >= mesh.points.size()) fail("a polygon uses point {} of {}", point, mesh.points.size());
        mesh.corners.push_back(point);
        if (index < 0 || mesh.corners.size() == indices.size())
            mesh.polygon_ends.push_back(static_cast<std::uint32_t>(mesh.corners.size()));
    }
}

void read_materials(const Document& document, const Object& geometry, std::span<const int> materials,
                    PolygonMesh& mesh) {
    const Record& layer = geometry["LayerElementMaterial"];
    const auto slots = document.array<std::int32_t>(layer["Materials"]);
    const bool is_uniform = layer["MappingInformationType"].text() == "AllSame";
    for (std::size_t polygon = 0; polygon < mesh.polygon_ends.size(); ++polygon) {
        const auto slot = static_cast<std::size_t>(
            slots.empty() ? 0 : slots[is_uniform ? 0 : std::min(polygon, slots.size() - 1)]);
        mesh.materials.push_back(materials.empty() ? none : materials[slot < materials.size() ? slot : 0]);
    }
}

void read_attributes(const Document& document, const Object& geometry, PolygonMesh& mesh) {
    int uv_sets = 0, colour_sets = 0;
    for (const Record& layer : geometry.record->children) {
        if (layer.name == "LayerElementUV") {
            std::vector<float> uvs = corner_values(document, layer, "UV", "UVIndex", 2, 0, mesh);
            uvs.resize(2 * mesh.corners.size()); // An empty set keeps its place, since textures count on it.
            for (std::size_t v = 1; v < uvs.size(); v += 2) uvs[v] = 1 - uvs[v];
            mesh.attributes.push_back({fmt::format("TEXCOORD_{}", uv_sets++), 2, std::move(uvs)});
        } else if (layer.name == "LayerElementColor") {
            std::vector<float> colours = corner_values(document, layer, "Colors", "ColorIndex", 4, 1, mesh);
            for (float& value : colours) value = std::clamp(value, 0.0F, 1.0F);
            make_linear(colours);
            if (!colours.empty())
                mesh.attributes.push_back({fmt::format("COLOR_{}", colour_sets++), 4, std::move(colours)});
        }
    }
}

/// A mirror that is baked into the points would turn the faces inside out.
void reverse_polygons(PolygonMesh& mesh) {
    std::size_t first = 0;
    for (const std::size_t end : mesh.polygon_ends) {
        for (std::size_t a = first + 1, b = end - 1; a < b; ++a, --b) {
            std::swap(mesh.corners[a], mesh.corners[b]);
            if (!mesh.normals.empty()) std::swap(mesh.normals[a], mesh.normals[b]);
            for (Attribute& attribute : mesh.attributes)
                for (std::size_t k = 0; k < attribute.width; ++k)
                    std::swap(attribute.values[a * attribute.width + k],
                              attribute.values[b * attribute.width + k]);
        }
        first = end;
    }
}

} // namespace

Vectors::Vectors(const Document& document, const Record& record) : numbers_(document.array<double>(record)) {
    if (numbers_.size() % 3 != 0)
        fail("the array \"{}\" has {} numbers, which are not whole points", record.name, numbers_.size());
}

PolygonMesh read_polygons(const Document& document, const Object& geometry, const Mat4& mesh_from_file,
                          std::span<const int> materials, std::vector<Note>& notes) {
    PolygonMesh mesh;
    const Record& points = geometry["Vertices"];
    if (points.values.size() == 1)
        check_limit(points.values[0].integer / 3, document.budget().limits().vertices, "vertices",
                    "vertices");
    const Vectors stored(document, points);
    for (std::size_t p = 0; p < stored.size(); ++p) {
        mesh.points.push_back(to_float(transform_point(mesh_from_file, stored[p])));
        if (!std::isfinite(length(to_double(mesh.points.back()))))
            fail("point {} is not a finite number", mesh.points.size() - 1);
    }
    read_corners(document, geometry, mesh);
    read_materials(document, geometry, materials, mesh);
    read_attributes(document, geometry, mesh);

    const Mat4 for_normals = normal_matrix(mesh_from_file);
    const Record& layer = geometry["LayerElementNormal"];
    bool has_too_few = false;
    std::vector<float> normals =
        corner_values(document, layer, "Normals", "NormalsIndex", 3, 0, mesh, &has_too_few);
    // With too few values there is no telling which corner each was meant for.
    if (has_too_few) {
        normals.clear();
        notes.push_back({Note::Kind::warning, "fbx/normals",
                         "it has too few normals for its polygons, so all were computed again"});
    }
    mesh.normals.reserve(normals.size() / 3);
    for (std::size_t i = 0; i < normals.size(); i += 3)
        mesh.normals.push_back(
            transform_vector(for_normals, Vec3{normals[i], normals[i + 1], normals[i + 2]}));
    if (determinant(mesh_from_file) < 0) reverse_polygons(mesh);

    std::size_t lines = 0;
    for (std::size_t p = 0; p < mesh.polygon_ends.size(); ++p)
        lines += mesh.polygon_ends[p] - (p == 0 ? 0 : mesh.polygon_ends[p - 1]) < 3;
    if (lines > 0)
        notes.push_back({Note::Kind::loss, "fbx/loose-edges",
                         fmt::format("{} of fewer than three corners left out", counted(lines, "polygon"))});
    return mesh;
}

std::vector<std::string_view> uv_set_names(const Object& geometry) {
    std::vector<std::string_view> names;
    for (const Record& layer : geometry.record->children)
        if (layer.name == "LayerElementUV") names.push_back(layer["Name"].text());
    return names;
}

} // namespace morphkit::fbx
