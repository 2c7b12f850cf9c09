#pragma once

#include <string>
#include <vector>

#include "io/fbx/document.hpp"

namespace morphkit::fbx {

/// A blendshape channel: the property, in per cent, that drives one target and its in-betweens.
struct Slider {
    const Object* owner = nullptr;
    std::string_view property;
    double rest_percent = 0;
};

/// Gives `mesh` the geometry's shapes. Slider i drives target i; the in-betweens come after them all.
std::vector<Slider> read_shapes(const Document& document, const Object& geometry, const Mat4& mesh_from_file,
                                std::size_t point_count, Mesh& mesh, std::vector<Note>& notes);

} // namespace morphkit::fbx
