#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/core/files.hpp"
#include "morphkit/convert.hpp"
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
    double strength = 1; ///< Multiplies a colour, emissive, normal or occlusion map.
};

/// Sets the texture's transform from one whose v runs up, as in FBX and OBJ.
void place_texture(SourceTexture& texture, Vec3d shift, Vec3d scale, double radians);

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
    std::optional<SourceTexture> bump_map; ///< Holds heights or normals; only its texels tell which.
    bool has_gloss_map = false;            ///< `roughness_map` is white where the surface is smooth.
    std::optional<AlphaMode> alpha_mode;   ///< Only where the file states one.
    double alpha_cutoff = 0.5;
    bool is_double_sided = false;
    std::vector<std::string> unplaced_maps; ///< The slots of textures that glTF has no place for.
};

using MapSlot = std::optional<SourceTexture> SourceMaterial::*;

inline constexpr std::array<MapSlot, 9> map_slots{
    &SourceMaterial::colour_map,    &SourceMaterial::opacity_map,   &SourceMaterial::normal_map,
    &SourceMaterial::emissive_map,  &SourceMaterial::occlusion_map, &SourceMaterial::metallic_map,
    &SourceMaterial::roughness_map, &SourceMaterial::specular_map,  &SourceMaterial::bump_map};

/// FBX's property for each of `map_slots`. A material keeps the names of textures that were not found under
/// these keys, in `extras.morphkit.missingTextures`.
inline constexpr std::array<const char*, 9> map_properties{
    "DiffuseColor",     "TransparentColor",  "NormalMap",     "EmissiveColor", "AmbientColor",
    "ReflectionFactor", "ShininessExponent", "SpecularColor", "Bump"};

/// The roughness whose highlight is as wide as that of a Blinn-Phong exponent.
double roughness_of_shininess(double exponent);

/// Sets the asset's materials, in order, with their images, textures and samplers. Opacity goes into the
/// colour's alpha; TGA and BMP become PNG. A texture that cannot be found or read is a loss.
void add_materials(std::vector<SourceMaterial> materials, const fs::path& model, const ReadOptions& options,
                   Loaded& loaded);

} // namespace morphkit
