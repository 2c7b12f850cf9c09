#include "base/core/json.hpp"
#include "base/geometry/statistics.hpp"
#include "io/images/srgb.hpp"
#include "ops/retarget/complete/stages.hpp"

namespace morphkit {
namespace {

Vec3 linear_of(Vec3 srgb) {
    return {linear_of_srgb(srgb.x), linear_of_srgb(srgb.y), linear_of_srgb(srgb.z)};
}

} // namespace

Palette::Palette(Workpiece& work) : work_(&work) {
    constexpr std::uint32_t side_px = 96;
    const Anatomy& face = work.face;
    const auto corner = std::ranges::find(face.mesh.triangles, face.mesh.same_as[work.nose_bridge()]);
    const int material = work.rig.triangle_materials[(corner - face.mesh.triangles.begin()) / 3];
    skin_ = lips_ =
        material == none ? Vec3{1, 1, 1} : base_colour_factor(work.original.materials[material]).rgb;
    if (material != none)
        is_unlit_ = member(parse_kept(work.original.materials[material].kept), "extensions")
                        .contains("KHR_materials_unlit");
    const std::optional<Albedo> albedo = work.albedo({0, face.mouth.y / 2, 0}, -2 * face.mouth.y, side_px);
    if (!albedo) return;
    std::vector<Vec3> cheeks, lower_lip;
    for (const float x : {-0.12F, -0.06F, 0.0F, 0.06F, 0.12F})
        for (const float drop : {0.04F, 0.07F}) {
            lower_lip.push_back(albedo->at(face.mouth.x + x, face.mouth.y - drop));
            for (const float side : {-0.5F, 0.5F})
                cheeks.push_back(albedo->at(side + x, 0.4F * face.mouth.y - drop));
        }
    skin_ = linear_of(median(cheeks));
    lips_ = linear_of(median(lower_lip));
}

Vec3 Palette::in_style(Vec3 natural) const {
    // As shares of the skin's strongest channel. The palest living skin that was measured has 0.35.
    constexpr float stone_chroma = 0.15F, living_chroma = 0.33F, least_life = 0.08F;
    const float strongest = std::max({skin_.x, skin_.y, skin_.z, 1e-3F});
    const float life = std::max(
        ramp(1 - std::min({skin_.x, skin_.y, skin_.z}) / strongest, stone_chroma, living_chroma), least_life);
    const Vec3 stone = skin_ * std::sqrt(brightness_of(natural));
    return stone + (natural - stone) * life;
}

int Palette::material(sample::Finish finish) {
    if (materials_.contains(finish)) return materials_[finish];
    // A photograph holds its own light, so what is added must be about as dim as the skin.
    constexpr float usual_skin = 0.55F, dimmest = 0.6F;
    const float light = std::clamp(std::max({skin_.x, skin_.y, skin_.z}) / usual_skin, dimmest, 1.0F);
    const auto flesh = [&](Vec3 usual, float share_of_lips) {
        return in_style(usual * light + (lips_ - usual * light) * share_of_lips);
    };
    using enum sample::Finish;
    return materials_[finish] =
               finish == teeth    ? add_material("Teeth", in_style(Vec3{0.72F, 0.64F, 0.5F} * light), 0.35)
               : finish == gums   ? add_material("Gums", flesh({0.42F, 0.11F, 0.11F}, 0.25F), 0.45)
               : finish == tongue ? add_material("Tongue", flesh({0.45F, 0.11F, 0.11F}, 0.25F), 0.45)
                                  : add_material("Mouth", flesh({0.4F, 0.07F, 0.07F}, 0.15F) * 0.1F, 1);
}

int Palette::add_material(const std::string& name, Vec3 colour, double roughness, int texture) {
    Json surface{
        {"baseColorFactor", {short_number(colour.x), short_number(colour.y), short_number(colour.z), 1}},
        {"metallicFactor", 0},
        {"roughnessFactor", roughness}};
    if (texture != none) surface["baseColorTexture"] = {{"index", texture}};
    Json properties{{"pbrMetallicRoughness", surface}};
    if (is_unlit_) properties["extensions"] = {{"KHR_materials_unlit", Json::object()}};
    work_->asset.materials.push_back({name, dump_kept(properties)});
    return static_cast<int>(work_->asset.materials.size() - 1);
}

} // namespace morphkit
