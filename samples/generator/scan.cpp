#include "generator/scan.hpp"

#include <numbers>

#include "base/geometry/ramp.hpp"
#include "draw/renderer.hpp"
#include "face/face.hpp"
#include "model/generator/head.hpp"
#include "model/rig/mesh_normals.hpp"

namespace morphkit::sample {

Asset scanned(const Asset& head, std::uint32_t columns) {
    const FlatRig rig = flatten(head);
    const Vec3 centre = find_faces(make_head())[0].anatomy->frame.to_world({0, -0.4F, -1.2F});
    const Camera camera{centre, 0.3F};
    const TriangleTree tree(rig.positions, rig.triangles);
    Mesh mesh{.name = "Scan", .primitives = {{.material = 0}}};
    VertexSet& set =
        mesh.vertex_sets.emplace_back(VertexSet{.attributes = {{"TEXCOORD_0", 2}}, .influences = 4});
    const std::uint32_t rows = columns / 2;
    for (std::uint32_t row = 0; row <= rows; ++row)
        for (std::uint32_t column = 0; column <= columns; ++column) {
            const float turn = 2 * std::numbers::pi_v<float> * static_cast<float>(column % columns) /
                                   static_cast<float>(columns) +
                               1e-3F;
            // The scanner swings round the skull, then travels down the neck.
            const float progress = static_cast<float>(row) / static_cast<float>(rows);
            const float drop = 0.02F + std::min(2.75F * progress, 1.9F) - 0.3F * ramp(progress, 0.8F, 1);
            const Vec3 aim = centre - Vec3{0, 0.36F * std::max(progress - 0.69F, 0.0F), 0};
            const Vec3 way{-std::sin(drop) * std::sin(turn), std::cos(drop),
                           -std::sin(drop) * std::cos(turn)};
            const auto hit = tree.cast(aim + way, -way, 1);
            const Vec3 arm = aim - centre + way * (hit ? 1 - hit->distance : 0.1F);
            const bool is_behind_ears = arm.z < -0.035F;
            set.positions.push_back(centre + arm);
            set.attributes[0].values.insert(set.attributes[0].values.end(),
                                            {0.5F + (is_behind_ears ? 0.5F : 1) * arm.x / camera.extent,
                                             is_behind_ears ? 0.15F : 0.5F - arm.y / camera.extent});
            set.joints.insert(set.joints.end(), {1, 0, 0, 0});
            set.weights.insert(set.weights.end(), {1, 0, 0, 0});
            const std::uint32_t v = row * (columns + 1) + column, below = v + columns + 1;
            if (row < rows && column < columns)
                mesh.primitives[0].indices.insert(mesh.primitives[0].indices.end(),
                                                  {v, v + 1, below, v + 1, below + 1, below});
        }
    for (std::size_t i = 0; i < mesh.primitives[0].indices.size(); i += 3)
        std::swap(mesh.primitives[0].indices[i], mesh.primitives[0].indices[i + 1]);
    add_missing_normals(mesh);
    Asset scan{.scenes = {{"", {0, 2}}},
               .nodes = {head.nodes[0], head.nodes[1], {.name = "Scan", .mesh = 0, .skin = 0}},
               .meshes = {mesh},
               .skins = head.skins};
    scan.materials = {{"Scan", R"({"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}})"}};
    scan.images = {{"Scan",
                    "image/png",
                    encode_png(Renderer(rig).draw(rig.positions, engine_paint(head, rig), camera, 768)),
                    "",
                    {ImageRole::base_colour}}};
    scan.kept = R"({"textures":[{"source":0}]})";
    return scan;
}

} // namespace morphkit::sample
