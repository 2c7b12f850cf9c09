#include "support/assets.hpp"

#include "base/geometry/transform.hpp"
#include "io/write_mesh.hpp"
#include "model/rig/shapes.hpp"
#include <random>

namespace morphkit::test {

Asset grid_asset(const std::vector<std::string>& shape_names, unsigned side) {
    Mesh mesh{.name = "Face"};
    VertexSet set{.attributes = {{.semantic = "TEXCOORD_0", .width = 2}}};
    Primitive primitive;
    for (unsigned v = 0; v < side * side; ++v) {
        const unsigned row = v / side, place = v % side;
        const float x = 0.2F * float(place) / float(side - 1) - 0.1F,
                    y = 0.2F * float(row) / float(side - 1) - 0.1F;
        set.positions.push_back({x, y, -(x * x + y * y) / 2});
        set.normals.push_back(normalized(Vec3{x, y, 1}));
        set.attributes[0].values.insert(set.attributes[0].values.end(), {0.5F + x, 0.5F - y});
        if (row + 1 < side && place + 1 < side)
            primitive.indices.insert(primitive.indices.end(),
                                     {v, v + 1, v + side, v + 1, v + side + 1, v + side});
    }
    for (const std::string& name : shape_names) {
        const auto seed = static_cast<float>(mesh.targets.size() + 1);
        std::vector<Vec3> positions, normals;
        for (const Vec3 p : set.positions) {
            const Vec3 wave{std::sin(seed + 20 * p.x), std::cos(2 * seed + 30 * p.y),
                            std::sin(3 * seed + 25 * p.x)};
            positions.push_back(p.y > 0 ? wave * 0.006F : Vec3{});
            normals.push_back(p.y > 0 ? wave * 0.2F : Vec3{});
        }
        set.shapes.push_back(sparse_shape(positions, normals));
        mesh.targets.push_back({.name = name});
    }
    mesh.vertex_sets = {set};
    mesh.primitives = {primitive};
    return {.scenes = {{.roots = {0}}}, .nodes = {{.name = "Face", .mesh = 0}}, .meshes = {mesh}};
}

void add_two_joint_skin(Asset& asset) {
    const int root = static_cast<int>(asset.nodes.size());
    asset.nodes.push_back({.name = "Root", .children = {root + 1}});
    asset.nodes.push_back({.name = "Tip", .transform = {.translation = {0.1, 0, 0}}});
    asset.scenes[0].roots.push_back(root);
    asset.nodes[0].skin = static_cast<int>(asset.skins.size());
    asset.skins.push_back(
        {.joints = {root, root + 1}, .inverse_binds = {{}, translation_matrix({-0.1, 0, 0})}});
    for (VertexSet& set : asset.meshes[0].vertex_sets) {
        set.influences = 4;
        for (const Vec3 p : set.positions) {
            const float share = 0.5F + 4 * p.x;
            set.joints.insert(set.joints.end(), {0, 1, 0, 0});
            set.weights.insert(set.weights.end(), {1 - share, share, 0, 0});
        }
    }
}

Asset random_rig(unsigned seed) {
    std::mt19937 random(seed);
    const auto between = [&](double low, double high) {
        return low + (high - low) * double(random() % 10000) / 10000;
    };
    Asset asset = grid_asset({"a", "b", "c", "d"}, 4 + random() % 8);
    for (Shape& shape : asset.meshes[0].vertex_sets[0].shapes) {
        const auto size = static_cast<float>(std::pow(10, between(-2.5, 2.5))),
                   turn = static_cast<float>(between(0, 7));
        for (Vec3& delta : shape.positions) delta *= size * static_cast<float>(between(0.9, 1));
        for (Vec3& delta : shape.normals) delta *= turn;
    }
    if (seed % 3 == 0) add_two_joint_skin(asset);
    if (seed % 3 == 1) {
        asset.nodes[0].children = {1};
        asset.nodes.emplace_back();
    }
    asset.nodes[seed % 3 == 0 ? 2 : 0].transform = {{between(-1, 1), between(0, 2), 0},
                                                    axis_angle({1, 2, 3}, between(0, 1)),
                                                    {between(0.5, 3), between(0.5, 3), between(0.5, 3)}};
    return asset;
}

void save_pc2(const fs::path& path, std::size_t point_count, std::size_t frame_count,
              const std::function<std::vector<Vec3>(std::size_t frame)>& points_at) {
    FileSet files;
    write_pc2(files, path, point_count, frame_count, points_at);
    files.commit();
}

} // namespace morphkit::test
