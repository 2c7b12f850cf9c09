#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/fbx/document.hpp"
#include "model/rig/polygons.hpp"

namespace morphkit::fbx {

/// A Geometry object's polygons, carried by `mesh_from_file`. `materials` has the asset's material for
/// each of the model's slots.
PolygonMesh read_polygons(const Document& document, const Object& geometry, const Mat4& mesh_from_file,
                          std::span<const int> materials, std::vector<Note>& notes);

/// The names of its UV sets, in the order of TEXCOORD_n.
std::vector<std::string_view> uv_set_names(const Object& geometry);

/// An array, read three numbers at a time.
class Vectors {
public:
    Vectors(const Document& document, const Record& record);

    std::size_t size() const { return numbers_.size() / 3; }
    Vec3d operator[](std::size_t i) const {
        return {numbers_[3 * i], numbers_[3 * i + 1], numbers_[3 * i + 2]};
    }

private:
    std::vector<double> numbers_;
};

} // namespace morphkit::fbx
