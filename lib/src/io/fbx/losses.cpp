#include "io/fbx/losses.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "io/fbx/curves.hpp"
#include "io/fbx/space.hpp"

namespace morphkit::fbx {
namespace {

constexpr std::size_t most_names_shown = 5;

struct LostKind {
    std::string_view code;
    bool (*matches)(const Object&);
    std::string_view what;
};

bool has_member(const Object& object, std::string_view kind, std::string_view subtype) {
    return !object.members_of(kind, subtype).empty();
}

bool has_other_geometry(const Object& model) {
    return model.kind == "Model" &&
           std::ranges::any_of(model.members_of("Geometry"),
                               [](const Object* geometry) { return geometry->subtype != "Mesh"; });
}

bool has_limits(const Object& model) {
    // On a node that stands still they only guide the animator.
    const auto is_keyed = [](const Link& link) { return link.property.starts_with("Lcl "); };
    return std::ranges::any_of(model.members, is_keyed) &&
           std::ranges::any_of(model["Properties70"].children, [](const Record& property) {
               const std::string name(property.text());
               return property.integer(first_property_value) != 0 &&
                      (matches_glob(name, "*tionM??X") || matches_glob(name, "*tionM??Y") ||
                       matches_glob(name, "*tionM??Z"));
           });
}

bool is_subdivided(const Object& model) {
    constexpr int least_smooth_display = 2; // Below it, only the cage is shown.
    return model.kind == "Model" &&
           std::ranges::any_of(model.members_of("Geometry", "Mesh"), [](const Object* geometry) {
               return (*geometry)["Smoothness"].integer() >= least_smooth_display &&
                      ((*geometry)["PreviewDivisionLevels"].integer() > 0 ||
                       (*geometry)["RenderDivisionLevels"].integer() > 0);
           });
}

/// Whether the object is a mesh with faces, or a deformer of one within `levels` connections.
bool deforms_faces(const Object& object, int levels) {
    if (object.kind == "Geometry") {
        const std::vector<Value>& corners = object["PolygonVertexIndex"].values;
        return corners.size() > 1 || (corners.size() == 1 && corners[0].integer != 0);
    }
    return levels > 0 && std::ranges::any_of(object.owners, [&](const Link& link) {
               return deforms_faces(*link.object, levels - 1);
           });
}

bool has_curves_without_mesh(const Object& object) {
    return (object.subtype == "BlendShapeChannel" ||
            (object.kind == "Geometry" && object["Shape"].exists())) &&
           object.first_member("AnimationCurveNode") != nullptr && !deforms_faces(object, 2);
}

bool has_user_properties(const Object& object) {
    // Blender repeats the sliders on the geometry, and a bone's properties on its attribute.
    return (object.kind == "Material" || object.kind == "AnimationStack" || object.kind == "Texture") &&
           std::ranges::any_of(object["Properties70"].children, is_user_property);
}

bool has_vector(const Object& object, std::initializer_list<std::string_view> names) {
    return object.kind == "Model" &&
           std::ranges::any_of(names, [&](std::string_view name) { return object.vector(name) != Vec3d{}; });
}

/// What the asset lacks and glTF has no use for.
std::vector<std::string_view> folded_of(const Document& document, const Object& o) {
    constexpr std::int32_t cubic_flag = 0x8;
    const auto is_cubic = [](std::int32_t flags) { return (flags & cubic_flag) != 0; };
    const std::pair<bool, std::string_view> kinds[] = {
        {has_vector(o, {"RotationPivot", "ScalingPivot", "RotationOffset", "ScalingOffset",
                        "GeometricTranslation", "GeometricRotation"}),
         "pivots"},
        {has_vector(o, {"PreRotation", "PostRotation"}), "joint orientations"},
        {o.kind == "Model" && o.number("RotationOrder") != 0, "rotation orders"},
        {o.kind == "Model" && o.number("InheritType") == 2, "scale compensation"},
        {o.kind == "AnimationCurve" &&
             std::ranges::any_of(document.array<std::int32_t>(o["KeyAttrFlags"]), is_cubic),
         "the tangents of keys"},
        {o["LayerElementTangent"].exists(), "the tangents of meshes"},
        {o["LayerElementSmoothing"].exists(), "smoothing groups"},
        {o["LayerElementEdgeCrease"].exists() || o["LayerElementVertexCrease"].exists(), "creases"},
        {o.kind.starts_with("Collection") || o.kind.starts_with("Selection"), "display layers and sets"},
        {o.kind == "Implementation" ||
             (o.kind == "Material" && std::ranges::any_of(o["Properties70"].children,
                                                          [](const Record& each) {
                                                              return each.text().find('|') !=
                                                                     std::string_view::npos;
                                                          })),
         "the program's own shaders"}};
    std::vector<std::string_view> found;
    for (const auto& [is_there, name] : kinds)
        if (is_there) found.push_back(name);
    return found;
}

const std::array<LostKind, 10> lost_kinds{{
    {"fbx/subdivision", is_subdivided,
     "subdivision is not applied, so the control mesh is drawn; apply it before export"},
    {"fbx/curves-without-mesh", has_curves_without_mesh,
     "the curves of shapes whose mesh has no faces are left out; export them with the mesh"},
    {"fbx/constraint", [](const Object& o) { return o.kind == "Constraint"; },
     "constraints are not evaluated; bake them before export"},
    {"fbx/nurbs", has_other_geometry, "NURBS, patches and lines are left out; convert them to polygons"},
    {"fbx/camera",
     [](const Object& o) { return o.kind == "Model" && has_member(o, "NodeAttribute", "Camera"); },
     "cameras became plain nodes"},
    {"fbx/light",
     [](const Object& o) { return o.kind == "Model" && has_member(o, "NodeAttribute", "Light"); },
     "lights became plain nodes"},
    {"fbx/user-property", [](const Object& o) { return o.kind != "Model" && has_user_properties(o); },
     "only nodes keep their user properties"},
    {"fbx/cache", [](const Object& o) { return o.kind == "Deformer" && o.subtype == "VertexCacheDeformer"; },
     "vertex caches are left out"},
    {"fbx/limits", has_limits, "limits on translation and rotation are not applied"},
    {"fbx/audio", [](const Object& o) { return o.kind == "Audio"; }, "sound is left out"},
}};

void add_loss(std::vector<Note>& notes, std::string_view code, std::string_view what,
              std::vector<std::string> names) {
    if (names.empty()) return;
    const std::size_t more = names.size() - std::min(names.size(), most_names_shown);
    names.resize(names.size() - more);
    notes.push_back({Note::Kind::loss, std::string(code),
                     fmt::format("{}: {}{}", what, printable(joined(names)),
                                 more > 0 ? fmt::format(" and {} more", more) : "")});
}

bool is_carried(const Link& target) {
    if (target.property.empty() || target.object->kind == "AnimationLayer") return true;
    if (target.object->kind == "Model" && target.property.starts_with("Lcl ")) return true;
    if (target.object->subtype == "BlendShapeChannel") return true;
    // Version 7100 drives shapes through the geometry's properties, and Blender repeats its curves there.
    return target.object->kind == "Geometry" &&
           ((*target.object)["Shape"].exists() || has_member(*target.object, "Deformer", "BlendShape"));
}

bool changes(const Document& document, const Object& curve_node) {
    return std::ranges::any_of(curve_node.members_of("AnimationCurve"), [&](const Object* curve) {
        const auto values = document.array<float>((*curve)["KeyValueFloat"]);
        return std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
    });
}

} // namespace

bool is_user_property(const Record& property) {
    static const std::vector<std::string> bookkeeping{
        "MaxHandle", "currentUVSet", "filmboxTypeID", "lockInfluenceWeights", "mr *", "mr_*"};
    return property.text(3).find('U') != std::string_view::npos &&
           !matches_any_glob(property.text(), bookkeeping);
}

void record_folded(const Document& document, bool links_textures, Asset& asset) {
    std::set<std::string_view> folded;
    for (const Object& object : document.objects())
        for (const std::string_view name : folded_of(document, object)) folded.insert(name);
    if (links_textures) folded.insert("links to the textures, which are embedded");
    asset.source.folded = {folded.begin(), folded.end()};
    for (const Clip& clip : asset.clips) asset.source.take_names.push_back(clip.name);
}

void note_losses(const Document& document, std::vector<Note>& notes) {
    for (const LostKind& kind : lost_kinds) {
        std::vector<std::string> names;
        for (const Object& object : document.objects())
            if (kind.matches(object)) names.push_back(object.name);
        add_loss(notes, kind.code, kind.what, std::move(names));
    }
    std::vector<std::string> properties;
    for (const Object& object : document.objects()) {
        if (object.kind != "AnimationCurveNode" || std::ranges::any_of(object.owners, [](const Link& l) {
                return !l.property.empty() && is_carried(l);
            }))
            continue;
        for (const Link& target : object.owners)
            if (!is_carried(target) && changes(document, object))
                properties.push_back(target.object->name + "." + document.decoded(target.property));
    }
    std::ranges::sort(properties);
    properties.erase(std::unique(properties.begin(), properties.end()), properties.end());
    add_loss(notes, "fbx/animated-property", "only transforms and shapes can be animated",
             std::move(properties));

    const auto has_tangents = [](const Object& object) { return object["LayerElementTangent"].exists(); };
    if (std::ranges::any_of(document.objects(), has_tangents))
        notes.push_back({Note::Kind::info, "fbx/tangents",
                         "tangents are left to the engine, which derives them from normals and UVs"});
}

} // namespace morphkit::fbx
