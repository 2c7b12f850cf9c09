#include <algorithm>

#include "face/gaps.hpp"
#include "face/joints.hpp"
#include "face/survey.hpp"

namespace morphkit {
namespace {

/// Skin further than this from any that shows, along the surface, is inside the mouth.
constexpr float lip_thickness = 0.12F;
/// What lies this far behind the skin above and below it is seen between parted lips.
constexpr float recess_depth = 0.12F;
constexpr float lip_column_width = 0.04F;
constexpr int lip_columns_each_side = 16;

bool is_around_mouth(Vec3 at, Vec3 mouth) {
    return std::abs(at.x) < 1.1F && std::abs(at.y - mouth.y) < 1.1F && at.z > mouth.z - 1;
}

/// The skin around the mouth that shows from the front, less what shows between the lips.
std::vector<std::uint32_t> outer_skin(const Survey& survey, const Anatomy& anatomy, const FrontView& view) {
    std::vector<std::uint32_t> outer;
    for (const std::uint32_t v : vertices_of(anatomy, Tissue::skin)) {
        const Vec3 at = survey.at[v];
        if (!is_around_mouth(at, anatomy.mouth)) continue;
        const auto lies_behind = [&](float rise, float depth) {
            const auto sight = view.look(at.x, at.y + rise);
            return sight && sight->z > at.z + depth;
        };
        if (lies_behind(0, 0.01F)) continue;
        const auto is_overhung = [&](float way) {
            return lies_behind(0.1F * way, recess_depth) || lies_behind(0.2F * way, recess_depth);
        };
        if (!is_overhung(1) || !is_overhung(-1)) outer.push_back(v);
    }
    return outer;
}

/// The cavity is the hidden skin that is reached by way of the lips.
void find_cavity(const Survey& survey, const FrontView& view, Anatomy& anatomy) {
    const std::vector<PathEnd> paths =
        shortest_paths(survey.at, anatomy.welding, Neighbours(survey.rig.triangles, anatomy.welding),
                       outer_skin(survey, anatomy, view));
    for (const std::uint32_t v : vertices_of(anatomy, Tissue::skin)) {
        const PathEnd path = paths[anatomy.welding.point_of[v]];
        const Vec3 entry = survey.at[path.seed] - anatomy.mouth;
        if (path.distance > lip_thickness && std::isfinite(path.distance) && std::abs(entry.y) < 0.22F &&
            std::abs(entry.x) < 0.6F)
            anatomy.tissues[v] = Tissue::cavity;
    }
}

/// The skin below the mouth that juts furthest down and forward.
void find_chin(const Survey& survey, Anatomy& anatomy) {
    const auto jut = [&](std::uint32_t v) {
        return survey.at[v].z - 0.8F * survey.at[v].y - std::abs(survey.at[v].x);
    };
    const float face_height = -anatomy.mouth.y;
    for (const std::uint32_t v : vertices_of(anatomy, Tissue::skin)) {
        const Vec3 arm = survey.at[v] - anatomy.mouth;
        const bool is_near = arm.y < -0.15F * face_height && arm.y > -0.85F * face_height && arm.z > -0.6F &&
                             std::abs(arm.x) < 0.3F;
        if (is_near && (!anatomy.chin || jut(v) > jut(*anatomy.chin))) anatomy.chin = v;
    }
}

void find_lip_contacts(const Survey& survey, Anatomy& anatomy) {
    const std::vector<Vec3> open =
        displaced(survey.rig.positions, mouth_opening(survey.asset, survey.rig, survey.shapes, anatomy));
    std::vector<float> columns;
    // The columns miss the midline, where a ray could slip between the two halves of a mirrored mesh.
    for (int i = -lip_columns_each_side; i <= lip_columns_each_side; ++i)
        columns.push_back(lip_column_width * static_cast<float>(i) + 0.001F);
    const auto openings = lip_openings(survey.rig, anatomy, open, columns);
    int reach = -1;
    while (reach < lip_columns_each_side && openings[lip_columns_each_side - reach - 1] &&
           openings[lip_columns_each_side + reach + 1])
        ++reach;
    for (int i = -reach; i <= reach; ++i)
        if (const auto& opening = openings[lip_columns_each_side + i]) anatomy.lips.push_back(opening->edges);
    if (anatomy.lips.empty()) return;
    const Contact& middle = anatomy.lips[anatomy.lips.size() / 2];
    anatomy.mouth = (middle.upper.in(survey.at) + middle.lower.in(survey.at)) / 2;
}

} // namespace

void find_lips(const Survey& survey, Anatomy& anatomy) {
    const FrontView view(
        anatomy.frame, survey.rig.positions, triangles_where(survey.rig.triangles, [&](std::uint32_t v) {
            return anatomy.tissues[v] == Tissue::skin && length(survey.at[v] - anatomy.mouth) < 2.2F;
        }));
    // The shapes' centres lie inside the lips; the search starts from their surface.
    if (const auto lip = view.look(0.001F, anatomy.mouth.y))
        anatomy.mouth.z = std::max(anatomy.mouth.z, lip->z - recess_depth / 2);
    find_cavity(survey, view, anatomy);
    find_chin(survey, anatomy);
    if (anatomy.chin) {
        const int joint = own_joint(survey.asset, survey.rig, anatomy, {&*anatomy.chin, 1});
        if (is_skin_joint(survey.asset, joint)) anatomy.jaw_joint = joint;
    }
    find_lip_contacts(survey, anatomy);
}

} // namespace morphkit
