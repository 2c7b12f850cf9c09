#pragma once

#include <map>

#include "io/fbx/document.hpp"
#include "io/materials/materials.hpp"

namespace morphkit::fbx {

/// What the properties of a Material object mean. Beside FBX's own Lambert and Phong, it knows Maya's
/// Standard Surface, Arnold and Stingray, and 3ds Max's Physical, PBR, OpenPBR and glTF materials. Their
/// properties stand behind a prefix, as in "Maya|baseColor", and beside a rough Phong copy.
class Shader {
public:
    Shader(const Object& material, const Document& document);

    SourceMaterial plain_values() const;

    /// Whether a texture on this property is switched off, or is one of the program's own.
    bool ignores(std::string_view property) const;
    /// Null if glTF has no place for a texture on this property.
    MapSlot slot_of(std::string_view property) const;
    /// Applies the material's own strengths and UV transform to the maps that were read.
    void adjust_maps(SourceMaterial& material) const;
    bool flips_normals() const { return number({"normalflipred"}, 0) + number({"normalflipgreen"}, 0) > 0; }

private:
    /// The first of these prefixed properties that the material has, named in lower case without underscores.
    std::optional<Vec3d> find(std::initializer_list<std::string_view> keys) const;
    double number(std::initializer_list<std::string_view> keys, double fallback) const;

    SourceMaterial classic_values() const;
    double colour_weight() const;
    double emission_weight() const;

    const Object& object_;
    bool is_from_blender_; ///< Or from morphkit, which states roughness and metalness as Blender does.
    bool is_from_max_;
    std::map<std::string, std::string_view, std::less<>> prefixed_;
};

} // namespace morphkit::fbx
