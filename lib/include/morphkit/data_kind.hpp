#pragma once

namespace morphkit {

/// What a stretch of a glTF file holds.
enum class DataKind {
    json,
    vertices,
    indices,
    skin,
    shape_positions,
    shape_normals,
    shape_others,
    clips,
    images,
    other
};

} // namespace morphkit
