#include "generator/paint.hpp"

#include <cmath>

#include "base/core/json.hpp"
#include "io/images/png.hpp"
#include "model/generator/surface.hpp"

namespace morphkit::sample {
namespace {

/// Value noise from 0 to 1, with a feature in each unit square.
double noise(double x, double y) {
    const auto corner = [&](int dx, int dy) {
        const double wild = std::sin(127.1 * (std::floor(x) + dx) + 311.7 * (std::floor(y) + dy)) * 43758.5;
        return wild - std::floor(wild);
    };
    const double across = ramp(x - std::floor(x), 0, 1);
    return mix(mix(corner(0, 0), corner(1, 0), across), mix(corner(0, 1), corner(1, 1), across),
               ramp(y - std::floor(y), 0, 1));
}

/// Colours are sRGB levels, and places are in the model's millimetres.
Vec3d skin_colour(double u, double v) {
    const Vec3d at = skin_at(360 * (u - 0.5), mix(crown_level, lowest_level, v)).at;
    const double side = std::abs(at.x), front = ramp(at.z, 0, 40), along = 560 * u;
    Vec3d colour =
        Vec3d{218, 168, 140} * (0.95 + 0.05 * noise(along / 9, at.y / 9) + 0.04 * noise(along, at.y));
    const auto tint = [&](Vec3d paint, double share) { colour = mix(colour, paint, share * front); };
    tint({214, 118, 108},
         0.3 * bump((side - 40) / 32, (at.y + 34) / 26) + 0.4 * bump(side / 20, (at.y + 36) / 16));
    tint({140, 96, 96}, 0.55 * bump((side - 30) / 25, (at.y - 1) / 17));
    const double freckle = ramp(noise(along / 1.3, at.y / 1.3), 0.72, 0.9);
    tint({140, 84, 52}, 0.75 * freckle * bump(side / 75, (at.y + 22) / 30));
    const double beard = ramp(at.y + 22 * bump((side - 48) / 32), -42, -60) * ramp(at.y, -135, -118) *
                         (1 - bump(side / 36, (at.y + 70) / 16));
    tint({84, 66, 58}, beard * (0.12 + 0.4 * ramp(noise(1.7 * along, 1.7 * at.y), 0.45, 0.9)));
    return colour;
}

Vec3d lip_colour(double u, double v) {
    return Vec3d{190, 116, 108} * (0.86 + 0.2 * noise(600 * u, 60 * v));
}

Vec3d hair_colour(double u, double v) {
    return Vec3d{84, 58, 42} * (0.6 + 0.7 * noise(220 * u + 30 * v, 9 * v));
}

Bytes painted_png(std::uint32_t side, Vec3d (*colour_at)(double u, double v)) {
    Bitmap bitmap{side, side};
    for (std::uint32_t y = 0; y < side; ++y)
        for (std::uint32_t x = 0; x < side; ++x) {
            const Vec3d colour = colour_at((x + 0.5) / side, (y + 0.5) / side);
            for (const double level : {colour.x, colour.y, colour.z, 255.0})
                bitmap.rgba.push_back(static_cast<std::uint8_t>(std::min(level, 255.0)));
        }
    return encode_png(bitmap);
}

} // namespace

void add_textures(Asset& head) {
    Json root = parse_kept(head.kept);
    for (const auto& [finish, colour_at] :
         {std::pair(Finish::skin, &skin_colour), std::pair(Finish::lips, &lip_colour),
          std::pair(Finish::hair, &hair_colour)}) {
        Material& material = head.materials[static_cast<std::size_t>(finish)];
        Json look = parse_kept(material.kept);
        look["pbrMetallicRoughness"].erase("baseColorFactor");
        look["pbrMetallicRoughness"]["baseColorTexture"]["index"] = head.images.size();
        material.kept = dump_kept(look);
        root["textures"].push_back({{"source", head.images.size()}});
        head.images.push_back(
            {material.name, "image/png", painted_png(finish == Finish::hair ? 512 : 1024, colour_at)});
    }
    head.kept = dump_kept(root);
}

} // namespace morphkit::sample
