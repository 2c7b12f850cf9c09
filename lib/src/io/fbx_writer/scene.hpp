#pragma once

#include <map>

#include "io/fbx/space.hpp"
#include "io/fbx_writer/tree.hpp"
#include "io/write.hpp"
#include "morphkit/io.hpp"

// The stages of `encode_fbx`, and what they share.
namespace morphkit::fbx_writer {

struct Object {
    Id id;
    Element& element;
};

/// A slider in the file, and the target of a node's mesh that it stands for.
struct SliderChannel {
    Id id = 0;
    int node = none, target = none;
};

struct Document {
    const Asset& asset;
    fbx::Space space;
    std::vector<int> parents;
    Element objects{"Objects"}, connections{"Connections"}, takes{"Takes"};
    std::map<std::string, int> counts; ///< Of the objects of each kind.
    std::vector<Id> models;            ///< For each node. Zero for one that is left out.
    std::map<int, Id> materials;
    std::map<int, std::pair<Id, std::string>> videos; ///< With the name of the file, for each image.
    std::map<int, Mat4> bind_pose; ///< World matrices of joints and skinned nodes, as the asset has them.
    std::vector<SliderChannel> sliders;
    std::vector<Note> notes;
    double frames_per_second = 30;

    /// `family` follows the name, as in "Head\0\1Model".
    Object add(const std::string& kind, std::string_view name, std::string_view family,
               std::string_view type);
    void connect(Id member, Id owner, std::string_view property = {});

    /// A node's world matrix in the file's units and axes.
    Mat4 in_file(const Mat4& world) const;
};

/// The angles about X, Y and Z, in that order and in degrees, that lie nearest to `near`.
Vec3d euler_degrees(const Quat& rotation, Vec3d near = {});

/// One geometry for the meshes of these nodes, on the model of the first. There are several where the source
/// had one.
void add_geometry(Document& document, std::span<const int> nodes);

/// `uv_sets` are the names of those of a mesh that uses it.
Id material_id(Document& document, int material, std::span<const std::string> uv_sets);

/// The source's, unless the keys of a clip that was added since lie on the frames of another rate.
double frame_rate_of(const Asset& asset);

void add_take(Document& document, const Clip& clip, const std::string& name);

/// What a slider stands at, from the weights of all of the mesh's targets.
double slider_value(const Mesh& mesh, int target, std::span<const float> weights);

} // namespace morphkit::fbx_writer
