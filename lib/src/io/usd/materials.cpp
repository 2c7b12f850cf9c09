// Materials become UsdPreviewSurface, whose inputs are nearly those of glTF.
#include <zlib.h>

#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "io/images/image_info.hpp"
#include "io/materials/portable.hpp"
#include "io/materials/texture_uses.hpp"
#include "io/usd/stage.hpp"

namespace morphkit::usd {
namespace {

/// Empty if the image cannot be carried. The name holds a checksum, so it never replaces another picture.
std::string texture_file(Stage& stage, int index) {
    if (!stage.textures.contains(index)) {
        const Image& image = stage.asset.images[index];
        Bytes content = portable_image(image);
        if (content.empty()) return "";
        const std::string name = fmt::format(
            "{}_{:08x}.{}",
            Names().add(image.name.substr(0, std::min<std::size_t>(image.name.rfind('.'), 60)), "image"),
            crc32_z(0, content.data(), content.size()),
            image_info(content).value_or(ImageInfo{}).mime_type == "image/png" ? "png" : "jpg");
        const auto same = std::ranges::find_if(
            stage.textures, [&](const auto& other) { return other.second.path.filename() == name; });
        if (same != stage.textures.end()) return same->second.path.generic_string();
        stage.textures[index] = {stage.texture_folder / name, std::move(content)};
    }
    return stage.textures[index].path.generic_string();
}

class SurfaceWriter {
public:
    SurfaceWriter(Stage& stage, int material, std::span<const TextureUse> uses)
        : stage_(stage), layer_(stage.layer), path_("/Rig/Materials/" + stage.materials[material]),
          json_(material == none ? Json{{"pbrMetallicRoughness", {{"metallicFactor", 0}}}}
                                 : parse_kept(stage.asset.materials[material].kept)) {
        std::ranges::copy_if(uses, std::back_inserter(uses_),
                             [&](const TextureUse& use) { return use.material == material; });
    }

    /// Returns what it left out.
    std::set<std::string> write() {
        const Vec3d colour = colour_at(json_, "/pbrMetallicRoughness/baseColorFactor", 1),
                    glow =
                        colour_at(json_, "/emissiveFactor", 0) *
                        number_at(json_, "/extensions/KHR_materials_emissive_strength/emissiveStrength", 1);
        const double alpha = number_at(json_, "/pbrMetallicRoughness/baseColorFactor/3", 1),
                     roughness = number_at(json_, "/pbrMetallicRoughness/roughnessFactor", 1),
                     metalness = number_at(json_, "/pbrMetallicRoughness/metallicFactor", 1),
                     occlusion = number_at(json_, "/occlusionTexture/strength", 1);
        const std::string base = add_texture(ImageRole::base_colour, "baseColor", colour, alpha),
                          metal = add_texture(ImageRole::metallic_roughness, "metallicRoughness",
                                              {1, roughness, metalness}),
                          emissive = add_texture(ImageRole::emissive, "emissive", glow),
                          occluded = add_texture(ImageRole::occlusion, "occlusion", {occlusion, 1, 1}, 1,
                                                 {1 - occlusion, 0, 0}),
                          normal = add_texture(ImageRole::normal, "normal", {2, 2, 2}, 1, {-1, -1, -1});
        layer_.open_prim("Shader", "surface");
        layer_.line("uniform token info:id = \"UsdPreviewSurface\"");
        add_input("color3f inputs:diffuseColor", base, "rgb", text_of(to_float(colour)));
        add_input("color3f inputs:emissiveColor", emissive, "rgb", text_of(to_float(glow)));
        add_input("float inputs:roughness", metal, "g", text_of(float(roughness)));
        add_input("float inputs:metallic", metal, "b", text_of(float(metalness)));
        if (!occluded.empty()) add_input("float inputs:occlusion", occluded, "r", "");
        if (!normal.empty()) add_input("normal3f inputs:normal", normal, "rgb", "");
        const Json& mode = member(json_, "alphaMode");
        if (mode == "BLEND" || mode == "MASK")
            add_input("float inputs:opacity", base, "a", text_of(float(alpha)));
        if (mode == "MASK")
            layer_.line("float inputs:opacityThreshold = {}", number_at(json_, "/alphaCutoff", 0.5));
        layer_.line("token outputs:surface");
        layer_.close();
        layer_.line("token outputs:surface.connect = <{}/surface.outputs:surface>", path_);
        std::set<std::string> lost;
        for (const TextureUse& use : uses_)
            if (!carried_.contains(use.slot)) lost.insert(use.slot.substr(use.slot.rfind('/') + 1));
        if (number_at(json_, "/normalTexture/scale", 1) != 1) lost.insert("the strength of its normal map");
        return lost;
    }

private:
    void add_input(std::string_view input, const std::string& texture, std::string_view channels,
                   const std::string& value) {
        if (texture.empty())
            layer_.line("{} = {}", input, value);
        else
            layer_.line("{}.connect = <{}.outputs:{}>", input, texture, channels);
    }

    /// Returns the shader that gives the texture's coordinates.
    std::string add_coordinates(const TextureUse& use, const std::string& name) {
        layer_.open_prim("Shader", name + "_uv");
        layer_.line("uniform token info:id = \"UsdPrimvarReader_float2\"");
        layer_.line("string inputs:varname = \"{}\"", uv_primvar(use.uv_set));
        layer_.line("float2 outputs:result");
        layer_.close();
        if (use.rotation == 0 && use.offset == TextureUse{}.offset && use.scale == TextureUse{}.scale)
            return name + "_uv";
        layer_.open_prim("Shader", name + "_placement");
        layer_.line("uniform token info:id = \"UsdTransform2d\"");
        layer_.line("float2 inputs:in.connect = <{}/{}_uv.outputs:result>", path_, name);
        // USD's t runs up the image, and glTF's v down.
        const auto [u, v] = use.transformed(0, 1);
        layer_.line("float2 inputs:translation = ({}, {})", u, 1 - v);
        layer_.line("float inputs:rotation = {}", use.rotation * degrees_per_radian);
        layer_.line("float2 inputs:scale = ({}, {})", use.scale[0], use.scale[1]);
        layer_.line("float2 outputs:result");
        layer_.close();
        return name + "_placement";
    }

    /// Returns the shader's path, or an empty one if the material has no such texture.
    std::string add_texture(ImageRole role, const std::string& name, Vec3d scale, double alpha = 1,
                            Vec3d bias = {}) {
        for (const TextureUse& use : uses_) {
            const std::string file = use.role == role && use.slot.find("/extensions/") == std::string::npos
                                         ? texture_file(stage_, use.image)
                                         : "";
            if (file.empty()) continue;
            carried_.insert(use.slot);
            const std::string coordinates = add_coordinates(use, name);
            layer_.open_prim("Shader", name);
            layer_.line("uniform token info:id = \"UsdUVTexture\"");
            layer_.line("asset inputs:file = @./{}@", file);
            layer_.line("token inputs:sourceColorSpace = \"{}\"",
                        role == ImageRole::base_colour || role == ImageRole::emissive ? "sRGB" : "raw");
            layer_.line("float2 inputs:st.connect = <{}/{}.outputs:result>", path_, coordinates);
            for (std::size_t axis = 0; axis < 2; ++axis)
                layer_.line("token inputs:wrap{} = \"{}\"", "ST"[axis],
                            use.wrap[axis] == Wrap::clamp    ? "clamp"
                            : use.wrap[axis] == Wrap::mirror ? "mirror"
                                                             : "repeat");
            layer_.line("float4 inputs:scale = ({:.6g}, {:.6g}, {:.6g}, {:.6g})", scale.x, scale.y, scale.z,
                        alpha);
            layer_.line("float4 inputs:bias = ({:.6g}, {:.6g}, {:.6g}, 0)", bias.x, bias.y, bias.z);
            layer_.line("float3 outputs:rgb");
            for (const char channel : {'r', 'g', 'b', 'a'}) layer_.line("float outputs:{}", channel);
            layer_.close();
            return path_ + "/" + name;
        }
        return "";
    }

    Stage& stage_;
    Layer& layer_;
    std::string path_;
    Json json_;
    std::vector<TextureUse> uses_;
    std::set<std::string> carried_;
};

} // namespace

std::string uv_primvar(int set) {
    return set == 0 ? "st" : fmt::format("st{}", set);
}

bool is_double_sided(const Asset& asset, int material) {
    return material != none && member(parse_kept(asset.materials[material].kept), "doubleSided") == true;
}

void add_materials(Stage& stage) {
    const std::vector<TextureUse> uses = texture_uses(stage.asset);
    stage.layer.open_prim("Scope", "Materials");
    for (const auto& [material, name] : stage.materials) {
        stage.layer.open_prim("Material", name);
        const std::set<std::string> lost = SurfaceWriter(stage, material, uses).write();
        stage.layer.close();
        if (!lost.empty())
            note_loss(stage.notes, "usd/material",
                      fmt::format("material \"{}\" is without {}", name,
                                  printable(joined(std::vector(lost.begin(), lost.end())))));
    }
    stage.layer.close();
}

} // namespace morphkit::usd
