#include "generator/body.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/geometry/transform.hpp"

namespace morphkit::sample {
namespace {

/// A joint, and the ellipsoid that it carries. A name with "*" stands for a left and a right one.
struct Limb {
    std::string name, parent;
    Vec3d start, end; ///< In metres.
    double half_width, half_depth;
};

const std::vector<Limb> limbs{{"Hips", "", {0, 0.96, 0}, {0, 1.02, 0}, 0.16, 0.105},
                              {"Spine", "Hips", {0, 1.05, 0}, {0, 1.2, 0}, 0.135, 0.095},
                              {"Chest", "Spine", {0, 1.22, 0}, {0, 1.43, 0}, 0.185, 0.115},
                              {"*UpLeg", "Hips", {0.085, 0.92, 0}, {0.1, 0.5, 0}, 0.075, 0.08},
                              {"*Leg", "*UpLeg", {0.1, 0.5, 0}, {0.11, 0.08, 0}, 0.055, 0.058},
                              {"*Foot", "*Leg", {0.11, 0.06, 0}, {0.12, 0.035, 0.13}, 0.045, 0.04},
                              {"*Arm", "Chest", {0.17, 1.42, 0}, {0.36, 1.21, 0}, 0.048, 0.05},
                              {"*ForeArm", "*Arm", {0.36, 1.21, 0}, {0.53, 1.02, 0}, 0.038, 0.04},
                              {"*Hand", "*ForeArm", {0.53, 1.02, 0}, {0.62, 0.92, 0}, 0.02, 0.042}};

constexpr Vec3d neck_place{0, 1.5, 0};

void add_ellipsoid(Mesh& mesh, const Limb& limb, std::uint16_t joint) {
    constexpr std::uint32_t rings = 12, sides = 16;
    VertexSet& set = mesh.vertex_sets[0];
    const Vec3d along = normalized(limb.end - limb.start), middle = (limb.start + limb.end) * 0.5,
                across = normalized(cross(along, std::abs(along.z) > 0.5 ? Vec3d{0, 1, 0} : Vec3d{0, 0, 1})),
                front = cross(across, along);
    // It reaches past both joints, so that neighbours overlap.
    const double half_length = length(limb.end - middle) + 0.8 * limb.half_depth;
    const auto first = static_cast<std::uint32_t>(set.positions.size());
    for (std::uint32_t ring = 0; ring <= rings; ++ring)
        for (std::uint32_t side = 0; side < sides; ++side) {
            const double down = std::numbers::pi * ring / rings, around = 2 * std::numbers::pi * side / sides;
            const Vec3d x = across * (std::sin(down) * std::cos(around)), y = along * std::cos(down),
                        z = front * (std::sin(down) * std::sin(around));
            set.positions.push_back(
                to_float(middle + x * limb.half_width + y * half_length + z * limb.half_depth));
            set.normals.push_back(to_float(
                normalized(x * (1 / limb.half_width) + y * (1 / half_length) + z * (1 / limb.half_depth))));
            set.joints.insert(set.joints.end(), {joint, 0, 0, 0});
            set.weights.insert(set.weights.end(), {1, 0, 0, 0});
            const std::uint32_t a = first + ring * sides + side,
                                b = first + ring * sides + (side + 1) % sides;
            std::vector<std::uint32_t>& corners = mesh.primitives[0].indices;
            if (ring > 0 && ring < rings) corners.insert(corners.end(), {a, b, a + sides, b, a, b - sides});
        }
}

Limb on_side(Limb limb, const std::string& side) {
    for (std::string* name : {&limb.name, &limb.parent})
        if (name->starts_with('*')) name->replace(0, 1, side);
    if (side == "Right")
        for (Vec3d* place : {&limb.start, &limb.end}) place->x = -place->x;
    return limb;
}

} // namespace

Asset with_body(Asset head) {
    // The head's first node is its neck joint. Its vertices move up with it.
    const Vec3d lift = neck_place - head.nodes[0].transform.translation;
    for (Mesh& mesh : head.meshes)
        for (VertexSet& set : mesh.vertex_sets)
            for (Vec3& position : set.positions) position = position + to_float(lift);
    Skin& skin = head.skins[0];
    for (Mat4& inverse_bind : skin.inverse_binds) inverse_bind = inverse_bind * translation_matrix(-lift);

    head.materials.push_back(
        {"Suit", R"({"pbrMetallicRoughness":{"baseColorFactor":[0.1,0.2,0.35,1],"metallicFactor":0}})"});
    Mesh body{"Body", {{.influences = 4}}, {{.material = int(head.materials.size()) - 1}}};
    std::vector<Limb> placed;
    const int first = int(head.nodes.size());
    const auto hang = [&](int node, const std::string& parent_name, Vec3d place) {
        const auto parent = std::ranges::find(placed, parent_name, &Limb::name);
        head.nodes[first + (parent - placed.begin())].children.push_back(node);
        head.nodes[node].transform.translation = place - parent->start;
    };
    for (const Limb& row : limbs)
        for (const std::string side : {"Left", "Right"}) {
            if (side == "Right" && !row.name.starts_with('*')) continue;
            const Limb limb = on_side(row, side);
            const int node = int(head.nodes.size());
            head.nodes.push_back({.name = limb.name, .transform = {.translation = limb.start}});
            if (!limb.parent.empty()) hang(node, limb.parent, limb.start);
            add_ellipsoid(body, limb, std::uint16_t(skin.joints.size()));
            skin.joints.push_back(node);
            skin.inverse_binds.push_back(translation_matrix(-limb.start));
            placed.push_back(limb);
        }
    hang(0, "Chest", neck_place);
    head.scenes[0].roots[0] = first;
    head.scenes[0].roots.push_back(int(head.nodes.size()));
    head.nodes.push_back({.name = "Body", .mesh = int(head.meshes.size()), .skin = 0});
    head.meshes.push_back(std::move(body));
    return head;
}

} // namespace morphkit::sample
