#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "morphkit/io.hpp"

// Materials as FBX, OBJ and DAE describe them, and their way into glTF.
namespace morphkit {

struct SourceTexture {
    std::vector<std::string> paths; ///< As the file spells them, the most promising first.
    ByteView embedded;
    int uv_set = 0;
    std::array<bool, 2> clamps{};
    /// In glTF's UV space, whose v runs down.
    std::array<double, 2> offset{}, scale{1, 1};
    double rotation = 0;
};

struct SourceMaterial {
    std::string name;
    Vec3d colour{1, 1, 1};
    double opacity = 1;
    double metallic = 0;
    double roughness = 1;
    Vec3d emissive;
    /// A texture that is found replaces the plain value.
    std::optional<SourceTexture> colour_map, opacity_map, normal_map, emissive_map, occlusion_map,
        metallic_map, roughness_map, specular_map;
};

/// The roughness whose highlight is as wide as that of a Blinn-Phong exponent.
double roughness_of_shininess(double exponent);

/// Sets the asset's materials, in order, with their images, textures and samplers. Opacity goes into the
/// colour's alpha; TGA and BMP become PNG. A texture that cannot be found or read is a warning.
void add_materials(std::span<const SourceMaterial> materials, const fs::path& model,
                   const ReadOptions& options, Loaded& loaded);

} // namespace morphkit
