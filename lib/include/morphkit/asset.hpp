#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "morphkit/math.hpp"

// The model follows glTF: metres, +Y up, and objects that refer to each other by index.
// A member named `kept` is the text of a JSON object, or empty. It holds those of the object's glTF
// properties that have no member here, such as extras and extensions, and is written back as it is.
namespace morphkit {

/// An index that refers to nothing.
inline constexpr int none = -1;

using Bytes = std::vector<std::uint8_t>;

enum class ComponentType { int8, uint8, int16, uint16, uint32, float32 };

/// A vertex stream without a member of its own: TEXCOORD_n, COLOR_n, TANGENT or an application's.
struct Attribute {
    std::string semantic;
    std::uint32_t width = 0;
    std::vector<float> values;
    /// How the source stored the values, which a plain write repeats.
    ComponentType stored_as = ComponentType::float32;
    bool normalized = false;

    friend bool operator==(const Attribute&, const Attribute&) = default;
};

/// What one morph target does to one vertex set. Each stream has an entry for each of `vertices`.
struct Shape {
    std::vector<std::uint32_t> vertices; ///< Ascending.
    std::vector<Vec3> positions;
    std::vector<Vec3> normals; ///< Empty when the shape leaves normals alone.
    std::vector<Attribute> attributes;

    friend bool operator==(const Shape&, const Shape&) = default;
};

/// Vertices that one or more primitives of a mesh draw.
struct VertexSet {
    std::vector<Vec3> positions;
    std::vector<Vec3> normals; ///< May be empty.
    std::vector<Attribute> attributes;
    std::uint32_t influences = 0; ///< Entries per vertex in `joints` and `weights`: a multiple of four.
    std::vector<std::uint16_t> joints;
    std::vector<float> weights;
    /// Per vertex, the FBX control point or OBJ `v` line that it came from. Empty if the format has none.
    std::vector<std::uint32_t> source_points;
    std::vector<Shape> shapes; ///< One for each of the mesh's targets.

    friend bool operator==(const VertexSet&, const VertexSet&) = default;
};

enum class Topology { points, lines, line_loop, line_strip, triangles };

struct Primitive {
    std::uint32_t vertex_set = 0;
    Topology topology = Topology::triangles;
    std::vector<std::uint32_t> indices;
    int material = none;
    std::string kept;

    friend bool operator==(const Primitive&, const Primitive&) = default;
};

struct Target {
    std::string name; ///< Empty if the file gives none.
    float default_weight = 0;
    /// For an in-between: the target whose channel passes through this one, and at which weight.
    int in_between_of = none;
    float in_between_at = 0;

    friend bool operator==(const Target&, const Target&) = default;
};

struct Mesh {
    std::string name;
    std::vector<VertexSet> vertex_sets;
    std::vector<Primitive> primitives;
    std::vector<Target> targets;
    std::string kept;
    int source = none; ///< In `Asset::source.meshes`. The groups of an OBJ file share one.

    friend bool operator==(const Mesh&, const Mesh&) = default;
};

struct Node {
    std::string name;
    std::vector<int> children;
    Transform transform;
    std::optional<Mat4> matrix; ///< Replaces `transform`. An animated node has none.
    int mesh = none;
    int skin = none;
    std::vector<float> weights; ///< Unless empty, replaces the mesh's default weights.
    std::string kept;

    friend bool operator==(const Node&, const Node&) = default;
};

struct Skin {
    std::string name;
    std::vector<int> joints;
    std::vector<Mat4> inverse_binds; ///< One for each joint.
    std::string kept;

    friend bool operator==(const Skin&, const Skin&) = default;
};

enum class Property { translation, rotation, scale, weights, other };
enum class Interpolation { step, linear, cubic };

struct Channel {
    int node = none;
    Property property = Property::weights;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times; ///< Seconds, ascending.
    std::uint32_t width = 0;  ///< Numbers in one value. For weights, the mesh's number of targets.
    /// One value a key. A cubic key has three: arriving tangent, value, leaving tangent.
    std::vector<float> values;
    std::string kept;
    std::string kept_sampler;

    friend bool operator==(const Channel&, const Channel&) = default;
};

struct Clip {
    std::string name;
    std::vector<Channel> channels;
    std::string kept;

    friend bool operator==(const Clip&, const Clip&) = default;
};

struct Scene {
    std::string name;
    std::vector<int> roots;
    std::string kept;

    friend bool operator==(const Scene&, const Scene&) = default;
};

struct Material {
    std::string name;
    std::string kept;

    friend bool operator==(const Material&, const Material&) = default;
};

/// What a material uses an image for. The last two stand for the slots of material extensions.
enum class ImageRole {
    base_colour,
    emissive,
    normal,
    occlusion,
    metallic_roughness,
    other_colour,
    other_data
};

struct Image {
    std::string name;
    std::string mime_type;
    Bytes bytes; ///< Empty when `kept` holds the URI of an image that could not be read.
    std::string kept;
    std::vector<ImageRole>
        roles; ///< Each once, ascending. Readers fill it; empty if no material uses the image.

    friend bool operator==(const Image&, const Image&) = default;
};

/// An accessor or buffer view that only an extension can refer to. It is written at the same index.
struct ForeignData {
    int index = 0;
    Bytes bytes;
    std::string kept;

    friend bool operator==(const ForeignData&, const ForeignData&) = default;
};

/// A mesh as a modelling program holds it. `VertexSet::source_points` index its points.
struct SourceMesh {
    std::vector<Vec3> points;                ///< In mesh space, with those that no polygon uses.
    std::vector<std::uint32_t> corners;      ///< The point at each corner.
    std::vector<std::uint32_t> polygon_ends; ///< One past each polygon's last corner.
    std::vector<std::string> uv_set_names, colour_set_names;
    std::string deformer; ///< The name of FBX's blend shape deformer.
    /// The names of its channels, such as "blendShape1.jawOpen", by those of the targets.
    std::map<std::string, std::string> channel_names;

    friend bool operator==(const SourceMesh&, const SourceMesh&) = default;
};

/// What glTF has no place for, kept so that a rig can go back as it came. Writers use as much as still fits.
struct SourceFile {
    std::vector<SourceMesh> meshes;
    /// FBX's global settings, such as "UnitScaleFactor" and "UpAxis". Empty for other formats.
    std::map<std::string, double> settings;
    bool do_roots_undo_unit = false; ///< As in Blender's files, whose roots have a scale of 100.
    std::vector<std::string>
        bone_names; ///< The nodes that it draws as bones, whether or not a skin uses them.
    /// What reading folded into plain transforms and keys, such as pivots, in words for a note.
    std::vector<std::string> folded;
    std::vector<std::string> take_names;

    friend bool operator==(const SourceFile&, const SourceFile&) = default;
};

struct Asset {
    std::vector<Scene> scenes;
    std::vector<Node> nodes;
    std::vector<Mesh> meshes;
    std::vector<Skin> skins;
    std::vector<Clip> clips;
    std::vector<Material> materials;
    std::vector<Image> images;
    std::vector<ForeignData> foreign_accessors;
    std::vector<ForeignData> foreign_views;
    std::string kept; ///< Textures, samplers, cameras, root extensions such as VRM, and the rest.
    SourceFile source;

    friend bool operator==(const Asset&, const Asset&) = default;
};

} // namespace morphkit
