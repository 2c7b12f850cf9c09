// Faults of the kinds that real deliveries have.
#include "generator/faults.hpp"

#include "model/rig/edit_targets.hpp"

namespace morphkit::sample {
namespace {

constexpr float short_blink = 0.7F;

/// Calls `change(target, shape)` wherever a shape has this name.
template <typename Change>
void change_shape(Asset& head, std::string_view name, Change change) {
    for (Mesh& mesh : head.meshes)
        for (std::size_t t = 0; t < mesh.targets.size(); ++t)
            if (mesh.targets[t].name == name) change(mesh.targets[t], mesh.vertex_sets[0].shapes[t]);
}

void remove_shape(Asset& head, std::string_view mesh_name, std::string_view name) {
    for (std::size_t m = 0; m < head.meshes.size(); ++m) {
        if (head.meshes[m].name != mesh_name) continue;
        std::vector<bool> is_removed;
        for (const Target& target : head.meshes[m].targets) is_removed.push_back(target.name == name);
        remove_targets(head, static_cast<int>(m), is_removed);
    }
}

} // namespace

void add_faults(Asset& head) {
    remove_shape(head, "Head", "cheekPuff");
    remove_shape(head, "LowerTeeth", "jawOpen");
    change_shape(head, "mouthPucker", [](Target& target, Shape&) { target.name = "mouthPuker"; });
    change_shape(head, "noseSneerRight", [](Target&, Shape& shape) { shape = {}; });
    change_shape(head, "eyeBlinkLeft",
                 [](Target&, Shape& shape) { shape = add_shapes({}, shape, short_blink); });
}

} // namespace morphkit::sample
