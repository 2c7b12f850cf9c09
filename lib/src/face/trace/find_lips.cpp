#include <cmath>

#include "face/face_mesh.hpp"
#include "face/trace/joints.hpp"
#include "face/trace/outlines.hpp"

namespace morphkit {
namespace {

// These boxes lie around the middle of the mouth.
constexpr Bounds around_mouth{{-1.1F, -1.1F, -1}, {1.1F, 1.1F, 4}};
/// Where a path from the lining of the mouth comes out.
constexpr Bounds mouth_entrance{{-0.6F, -0.22F, -4}, {0.6F, 0.22F, 4}};
/// Its heights are shares of the mouth's distance below the eyes.
constexpr Bounds possible_chins{{-0.3F, -0.85F, -0.6F}, {0.3F, -0.15F, 4}};

/// The skin around the mouth that shows from the front, less what shows between the lips.
std::vector<std::uint32_t> outer_skin(const FaceMesh& mesh, const Anatomy& anatomy, const FrontView& view) {
    constexpr float hidden_by = 0.01F, lip_height = 0.1F;
    std::vector<std::uint32_t> outer;
    for (const std::uint32_t v : vertices_of(anatomy, Tissue::skin)) {
        const Vec3 at = mesh.at[v];
        const auto lies_behind = [&](float rise, float depth) {
            const auto sight = view.look(at.x, at.y + rise);
            return sight && sight->z > at.z + depth;
        };
        const auto is_overhung = [&](float rise) {
            return lies_behind(rise, recess_depth) || lies_behind(2 * rise, recess_depth);
        };
        if (around_mouth.contains(at - anatomy.mouth) && !lies_behind(0, hidden_by) &&
            !(is_overhung(lip_height) && is_overhung(-lip_height)))
            outer.push_back(v);
    }
    return outer;
}

/// The cavity is the hidden skin that is reached by way of the lips.
void find_cavity(const FaceMesh& mesh, const FrontView& view, Anatomy& anatomy) {
    const std::vector<PathEnd> paths =
        shortest_paths(mesh.at, anatomy.welding, Neighbours(mesh.rig.triangles, anatomy.welding),
                       outer_skin(mesh, anatomy, view));
    for (const std::uint32_t v : vertices_of(anatomy, Tissue::skin)) {
        const PathEnd path = paths[anatomy.welding.point_of[v]];
        if (path.distance > lip_thickness && std::isfinite(path.distance) &&
            mouth_entrance.contains(mesh.at[path.seed] - anatomy.mouth))
            anatomy.tissues[v] = Tissue::cavity;
    }
}

/// The skin below the mouth that juts furthest down and forward.
std::optional<std::uint32_t> find_chin(const FaceMesh& mesh, const Anatomy& anatomy) {
    constexpr float downward = 0.8F;
    const auto jut = [&](std::uint32_t v) {
        return mesh.at[v].z - downward * mesh.at[v].y - std::abs(mesh.at[v].x);
    };
    std::optional<std::uint32_t> chin;
    for (const std::uint32_t v : vertices_of(anatomy, Tissue::skin)) {
        const Vec3 arm = mesh.at[v] - anatomy.mouth;
        if (possible_chins.contains(Vec3{arm.x, arm.y / -anatomy.mouth.y, arm.z}) &&
            (!chin || jut(v) > jut(*chin)))
            chin = v;
    }
    return chin;
}

} // namespace

void find_lips(const FaceMesh& mesh, Anatomy& anatomy) {
    const FrontView view(mesh.at, mesh.skin_triangles(anatomy));
    // The shapes' centres lie inside the lips; the search starts from their surface.
    if (const auto lip = view.look(off_midline, anatomy.mouth.y))
        anatomy.mouth.z = std::max(anatomy.mouth.z, lip->z - recess_depth / 2);
    anatomy.chin = find_chin(mesh, anatomy);
    if (anatomy.chin) {
        const int joint = own_joint(mesh.asset, mesh.rig, anatomy, {&*anatomy.chin, 1});
        if (is_skin_joint(mesh.asset, joint)) anatomy.jaw_joint = joint;
    }
    anatomy.lips.contacts = trace_lips(mesh, view, anatomy);
    if (!anatomy.lips.contacts.empty()) {
        const Contact& middle = anatomy.lips.contacts[Outline::columns / 2];
        anatomy.mouth = (middle.upper.in(mesh.at) + middle.lower.in(mesh.at)) / 2;
        anatomy.mouth.x = 0;
    }
    find_cavity(mesh, view, anatomy);
    anatomy.chin = find_chin(mesh, anatomy);
}

} // namespace morphkit
