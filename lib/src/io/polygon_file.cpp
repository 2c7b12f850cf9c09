#include "io/polygon_file.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/disjoint_sets.hpp"
#include "base/geometry/transform.hpp"
#include "base/geometry/weld.hpp"
#include "io/points.hpp"
#include "io/units.hpp"
#include "model/rig/visibility.hpp"

namespace morphkit {
namespace {

/// For each polygon, the first group that shared points join it to.
std::vector<std::uint32_t> joined_groups(const PolygonFile& file) {
    const PolygonMesh& polygons = file.polygons;
    const auto count = static_cast<std::uint32_t>(file.group_names.size());
    DisjointSets joined(count);
    std::vector<std::uint32_t> first_user(polygons.points.size(), count);
    for (std::size_t polygon = 0, corner = 0; polygon < file.groups.size(); ++polygon)
        for (; corner < polygons.polygon_ends[polygon]; ++corner) {
            std::uint32_t& user = first_user[polygons.corners[corner]];
            if (user == count) user = file.groups[polygon];
            joined.join(user, file.groups[polygon]);
        }
    std::vector<std::uint32_t> leaders(count), groups = file.groups;
    for (std::uint32_t group = count; group-- > 0;) leaders[joined.find(group)] = group;
    for (std::uint32_t& group : groups) group = leaders[joined.find(group)];
    return groups;
}

/// The chosen polygons, without the points.
PolygonMesh select_polygons(const PolygonMesh& all, std::span<const std::uint32_t> chosen) {
    PolygonMesh part;
    for (const Attribute& attribute : all.attributes)
        part.attributes.push_back({attribute.semantic, attribute.width});
    for (const std::uint32_t polygon : chosen) {
        const std::size_t first = polygon == 0 ? 0 : all.polygon_ends[polygon - 1],
                          end = all.polygon_ends[polygon];
        const auto append = [&](auto& to, const auto& from, std::size_t width) {
            if (!from.empty()) to.insert(to.end(), from.data() + first * width, from.data() + end * width);
        };
        append(part.corners, all.corners, 1);
        append(part.normals, all.normals, 1);
        for (std::size_t a = 0; a < all.attributes.size(); ++a)
            append(part.attributes[a].values, all.attributes[a].values, all.attributes[a].width);
        part.polygon_ends.push_back(static_cast<std::uint32_t>(part.corners.size()));
        part.materials.push_back(all.materials[polygon]);
    }
    const auto is_absent = [](float value) { return !std::isfinite(value); };
    std::erase_if(part.attributes,
                  [&](const Attribute& a) { return std::ranges::all_of(a.values, is_absent); });
    for (Attribute& attribute : part.attributes) std::ranges::replace_if(attribute.values, is_absent, 1.0F);
    return part;
}

} // namespace

void add_polygon_file(PolygonFile file, std::string_view text, const fs::path& path,
                      const ReadOptions& options, Loaded& loaded) {
    std::vector<Vec3>& points = file.polygons.points;
    check_limit(std::max(points.size(), file.polygons.corners.size() / 6), options.limits.vertices,
                "vertices", "vertices");
    const double unit = choose_unit(bounds_of(points), options, loaded.notes, text);
    for (Vec3& point : points) point = to_float(to_double(point) * unit);
    file.groups.resize(file.polygons.polygon_ends.size());
    if (file.group_names.empty()) file.group_names.emplace_back();

    Asset& asset = loaded.asset;
    Scene& scene = asset.scenes.emplace_back();
    const Buckets polygons_of(joined_groups(file), file.group_names.size());
    for (std::size_t group = 0; group < file.group_names.size(); ++group) {
        if (polygons_of[group].empty()) continue;
        PolygonMesh part = select_polygons(file.polygons, polygons_of[group]);
        part.points.swap(points);
        Mesh mesh = mesh_from_polygons(part);
        part.points.swap(points);
        if (mesh.primitives.empty()) continue;
        mesh.name = file.group_names[group].empty() ? valid_utf8(mesh_stem(path)) : file.group_names[group];
        scene.roots.push_back(static_cast<int>(asset.nodes.size()));
        asset.nodes.push_back({.name = mesh.name, .mesh = static_cast<int>(asset.meshes.size())});
        if (file.hidden_groups.size() < file.group_names.size() &&
            std::ranges::count(file.hidden_groups, group) > 0)
            set_hidden(asset.nodes.back(), true);
        asset.meshes.push_back(std::move(mesh));
    }
    if (asset.meshes.empty()) fail("the file holds no faces");
    const int source = keep_source(std::move(file.polygons), asset);
    for (Mesh& mesh : asset.meshes) mesh.source = source;
    add_materials(std::move(file.materials), path, options, loaded);
}

void note_loose_edges(std::size_t count, std::vector<Note>& notes) {
    if (count > 0)
        notes.push_back({Note::Kind::loss, "import/loose-edges",
                         fmt::format("{} left out", counted(count, "line or point", "lines or points"))});
}

} // namespace morphkit
