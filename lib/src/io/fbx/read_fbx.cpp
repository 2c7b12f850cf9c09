#include "io/fbx/read_fbx.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "io/fbx/geometry.hpp"
#include "io/fbx/losses.hpp"
#include "io/fbx/materials.hpp"
#include "io/fbx/moved_skins.hpp"
#include "io/fbx/takes.hpp"
#include "model/rig/skin_binding.hpp"
#include "model/rig/visibility.hpp"

namespace morphkit {
namespace fbx {
namespace {

/// Its thresholds and switches, each as name, type, value and unit.
Json lod_properties(const Document& document, const Object& group) {
    Json list = Json::array();
    for (const Record& each : group["Properties70"].children)
        if (each.values.size() > first_property_value && !each.text(1).starts_with("Color") &&
            each.text(1) != "KString")
            list.push_back({document.decoded(each.text()), document.decoded(each.text(1)),
                            each.real(first_property_value),
                            document.decoded(each.text(first_property_value + 1))});
    return list;
}

std::string extras_of(const Document& document, const Object& model) {
    Json extras = Json::object();
    for (const Record& property : model["Properties70"].children) {
        if (!is_user_property(property) || property.text() == "morphkit") continue;
        Json values = Json::array();
        for (std::size_t i = first_property_value; i < property.values.size(); ++i) {
            if (property.values[i].kind != Value::Kind::text)
                values.push_back(property.real(i));
            else if (values.empty())
                values.push_back(document.decoded(property.text(i)));
        }
        // A lone number is followed by its slider's range.
        const std::string type = lower_case(property.text(1));
        const bool is_list = type.starts_with("vector") || type.starts_with("color");
        if (!values.empty()) extras[document.decoded(property.text())] = is_list ? values : values[0];
    }
    for (const Object* group : model.members_of("NodeAttribute", "LodGroup"))
        extras["morphkit"]["lodGroup"] = lod_properties(document, *group);
    return extras.empty() ? "" : dump_kept({{"extras", extras}});
}

void read_metadata(const Document& document, Asset& asset) {
    const Object info = document.scene_info();
    Json root = parse_kept(asset.kept);
    if (const std::string_view text = info.own_property("Copyright").text(first_property_value);
        !text.empty())
        root["asset"]["copyright"] = document.decoded(text);
    for (const char* field : metadata_fields)
        if (const std::string_view text = info["MetaData"][field].text(); !text.empty())
            root["asset"]["extras"][lower_case(field)] = document.decoded(text);
    asset.kept = dump_kept(root);
}

/// "Visibility" holds for a node's children too, except in Blender's files. "Show" is the node's alone.
void hide_nodes(const Document& document, const Hierarchy& hierarchy, Loaded& loaded) {
    const std::size_t count = hierarchy.models.size();
    std::vector<bool> hides_children(count), is_hidden(count);
    std::vector<Node>& nodes = loaded.asset.nodes;
    bool shows_mesh = false, hides_mesh = false;
    for (std::size_t m = 0; m < count; ++m) {
        const Object& model = *hierarchy.models[m].object;
        const int parent = hierarchy.models[m].parent;
        // A LOD group switches its levels off itself, and a skeleton is hidden so that its bones do not show.
        const bool may_hide = model.subtype != "LimbNode" && (parent == none || !is_lod_group(nodes[parent]));
        const bool is_off =
            (may_hide && model.number("Visibility", 1) == 0) ||
            (parent != none && hides_children[parent] && model.number("Visibility Inheritance", 1) != 0);
        hides_children[m] = is_off && !document.is_from("Blender");
        is_hidden[m] = hides_children[m] ||
                       (nodes[m].mesh != none && (is_off || (may_hide && model.number("Show", 1) == 0)));
        if (nodes[m].mesh != none) (is_hidden[m] ? hides_mesh : shows_mesh) = true;
    }
    if (hides_mesh && !shows_mesh)
        loaded.notes.push_back({Note::Kind::loss, "fbx/hidden", "every mesh is hidden, so all are drawn"});
    for (std::size_t m = 0; m < count && shows_mesh; ++m)
        if (const int parent = hierarchy.models[m].parent;
            is_hidden[m] != (parent != none && is_hidden[parent]))
            set_hidden(nodes[m], is_hidden[m]);
}

/// It moves the mesh but not the node's children, so it is baked into the vertices.
Mat4 geometric_transform(const Object& model) {
    return to_matrix({model.vector("GeometricTranslation"),
                      euler_rotation(model.vector("GeometricRotation"), 0),
                      model.vector("GeometricScaling", {1, 1, 1})});
}

bool is_instanced(const Object& geometry) {
    return std::ranges::count(geometry.owners, "Model", [](const Link& link) { return link.object->kind; }) >
           1;
}

class MeshReader {
public:
    MeshReader(const Document& document, const Hierarchy& hierarchy, Loaded& loaded)
        : document_(document), hierarchy_(hierarchy), loaded_(loaded), materials_(document) {}

    void attach(int node) {
        const Object& model = *hierarchy_.models[node].object;
        const std::vector<const Object*> geometries = model.members_of("Geometry", "Mesh");
        if (geometries.empty()) return;
        const Object& geometry = *geometries[0];
        // A material may fill several slots, so repeats count.
        std::vector<int> slots;
        for (const Link& link : model.members)
            if (link.object->kind == "Material")
                slots.push_back(materials_.index_of(*link.object, uv_set_names(geometry), loaded_.notes));
        if (slots.empty()) slots.push_back(materials_.index_of_plain());

        // Instances share a mesh unless their materials or geometric transforms differ.
        const Mat4 mesh_from_file = hierarchy_.space.matrix() * geometric_transform(model);
        const auto [entry, is_new] =
            meshes_.try_emplace({&geometry, slots, mesh_from_file.values}, reads_.size());
        if (is_new)
            reads_.push_back({&model, &geometry, mesh_from_file, std::move(slots), geometries.size() > 1});
        users_.emplace_back(node, entry->second);
    }

    /// Reads the meshes of the attached nodes, and adds them to the asset.
    void read_meshes() {
        parallel_for(reads_.size(), [&](std::size_t r) {
            try {
                read_mesh(reads_[r]);
            } catch (const Error& error) {
                fail(error.code(), "{}{}", reads_[r].label(), error.what());
            }
        });
        Asset& asset = loaded_.asset;
        for (Read& read : reads_) {
            for (const Note& note : read.notes)
                loaded_.notes.push_back({note.kind, note.code, read.label() + note.message});
            if (read.mesh.primitives.empty()) continue;
            read.index = static_cast<int>(asset.meshes.size());
            read.mesh.source = static_cast<int>(asset.source.meshes.size());
            asset.meshes.push_back(std::move(read.mesh));
            asset.source.meshes.push_back(std::move(read.source));
            sliders_.push_back(std::move(read.sliders));
        }
        for (const auto& [node, r] : users_) asset.nodes[node].mesh = reads_[r].index;
    }

    void bind_skins() {
        for (const auto& [node, r] : users_) {
            if (!reads_[r].skin) continue;
            BoundSkin bound = *reads_[r].skin;
            // Other programs let the joints alone place a mesh, but instances would then coincide.
            if (document_.is_from("Maya") || is_instanced(*reads_[r].geometry))
                follow_moved_mesh(document_, hierarchy_, node, bound, loaded_);
            bind_skin(loaded_.asset, node, std::move(bound.skin));
        }
        give_skins_a_common_root(loaded_.asset);
    }

    const std::vector<SourceMaterial>& materials() const { return materials_.materials(); }
    const std::vector<std::vector<Slider>>& sliders() const { return sliders_; }

private:
    struct Read {
        const Object *model, *geometry;
        Mat4 mesh_from_file;
        std::vector<int> slots;
        bool has_more_geometries;

        Mesh mesh;
        SourceMesh source;
        std::vector<Slider> sliders;
        std::optional<BoundSkin> skin;
        std::vector<Note> notes;
        int index = none; ///< In the asset.

        std::string label() const { return fmt::format("mesh \"{}\": ", printable(model->name)); }
    };

    /// Returns the number of points.
    std::size_t read_surface(Read& read) const {
        PolygonMesh polygons =
            read_polygons(document_, *read.geometry, read.mesh_from_file, read.slots, read.notes);
        read.mesh = mesh_from_polygons(polygons);
        read.source = {std::move(polygons.points), std::move(polygons.corners),
                       std::move(polygons.polygon_ends)};
        return read.source.points.size();
    }

    void read_mesh(Read& read) const {
        const Object& geometry = *read.geometry;
        Mesh& mesh = read.mesh;
        SourceMesh& source = read.source;
        if (read.has_more_geometries)
            read.notes.push_back(
                {Note::Kind::loss, "fbx/stacked-meshes", "only the first of its geometries is kept"});
        const std::size_t point_count = read_surface(read);
        if (mesh.primitives.empty()) {
            if (point_count > 0)
                read.notes.push_back(
                    {Note::Kind::loss, "fbx/loose-edges", "it has points but no faces, and was left out"});
            return;
        }
        mesh.name = read.model->name;
        for (const Record& layer : geometry.record->children)
            if (layer.name == "LayerElementUV" || layer.name == "LayerElementColor")
                (layer.name == "LayerElementUV" ? source.uv_set_names : source.colour_set_names)
                    .push_back(document_.decoded(layer["Name"].text()));
        read.sliders = read_shapes(document_, geometry, read.mesh_from_file, point_count, mesh, read.notes);
        for (const Object* deformer : geometry.members_of("Deformer", "BlendShape"))
            if (source.deformer.empty()) source.deformer = deformer->name;
        for (std::size_t s = 0; s < read.sliders.size(); ++s)
            if (const Object* channel = read.sliders[s].owner; channel != &geometry)
                source.channel_names.emplace(mesh.targets[s].name, channel->name);
        read.skin = read_skin(document_, geometry, hierarchy_, point_count, mesh, read.notes);
    }

    const Document& document_;
    const Hierarchy& hierarchy_;
    Loaded& loaded_;
    MaterialReader materials_;
    std::map<std::tuple<const Object*, std::vector<int>, std::array<double, 16>>, std::size_t> meshes_;
    std::vector<Read> reads_;
    std::vector<std::pair<int, std::size_t>> users_; ///< Each node, and what is read for it.
    std::vector<std::vector<Slider>> sliders_;
};

Loaded read(const Document& document, const fs::path& path, const ReadOptions& options) {
    Loaded loaded{.sources = {path}};
    const Hierarchy hierarchy = read_hierarchy(document, options, loaded.asset);
    if (hierarchy.models.empty()) fail("the FBX file holds no nodes");
    MeshReader meshes(document, hierarchy, loaded);
    for (int node = 0; node < static_cast<int>(hierarchy.models.size()); ++node) {
        loaded.asset.nodes[node].kept = extras_of(document, *hierarchy.models[node].object);
        meshes.attach(node);
        if (const Object& model = *hierarchy.models[node].object; model.record->text(2) == "LimbNode")
            loaded.asset.source.bone_names.push_back(model.name);
    }
    meshes.read_meshes();
    hide_nodes(document, hierarchy, loaded);
    read_metadata(document, loaded.asset);
    add_materials(meshes.materials(), path, options, loaded);
    add_takes(document, hierarchy, meshes.sliders(), loaded);
    meshes.bind_skins();
    note_losses(document, loaded.notes);
    record_folded(document, loaded.sources.size() > 1, loaded.asset);
    return loaded;
}

} // namespace
} // namespace fbx

Loaded read_fbx(ByteView bytes, const fs::path& path, const ReadOptions& options, std::vector<Take>* loose) {
    return naming_file(path, [&] {
        const fbx::Document document(bytes, options.limits);
        Loaded loaded = fbx::read(document, path, options);
        if (loose != nullptr) *loose = fbx::loose_curves(document);
        return loaded;
    });
}

} // namespace morphkit
