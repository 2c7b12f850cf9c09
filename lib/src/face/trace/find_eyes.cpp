#include <algorithm>

#include "base/geometry/statistics.hpp"
#include "base/geometry/transform.hpp"
#include "face/face_mesh.hpp"
#include "face/trace/joints.hpp"
#include "face/trace/outlines.hpp"

namespace morphkit {
namespace {

/// An eyeball's middle lies this near to the lids, and it is this wide; cartoons included.
constexpr float ball_reach = 0.5F, smallest_ball = 0.2F, largest_ball = 1.3F;
/// As a share of its radius, how far an eyeball with a bulging cornea is from a sphere.
constexpr float roughest_ball = 0.18F;
/// From the middle of the opening to that of a ball, or of the cap that stands for one.
constexpr Bounds ball_middles{{-0.3F, -0.3F, -0.7F}, {0.3F, 0.3F, 0.2F}};
/// Height over width. Lashes and the shadows of lids are much wider than they are tall.
constexpr float flattest_ball = 0.7F, tallest_ball = 1.5F;
/// The part of a ball that shows lies no further than this behind the opening, or before it.
constexpr float visible_depth = 0.15F, visible_bulge = 0.1F;
/// Share of the eye's opening that an island must fill to be the ball. Lashes and tear lines fill less.
constexpr float ball_cover = 0.5F;
/// A lid that moves less than this shows nothing of the opening.
constexpr float least_lid_travel = 0.02F;
/// Of the greatest travel: the lid's edge makes this much, and an island that is no lash less than half.
constexpr float edge_share = 0.8F;

/// How far the shape moves the skin near the eye.
float lid_peak(const FaceMesh& mesh, const Anatomy& anatomy, const Shape& shape, Vec3 centre) {
    float peak = 0;
    for (std::size_t i = 0; i < shape.vertices.size(); ++i)
        if (anatomy.tissues[shape.vertices[i]] == Tissue::skin &&
            length(mesh.at[shape.vertices[i]] - centre) < ball_reach)
            peak = std::max(peak, length(shape.positions[i]));
    return peak;
}

/// The side of a shape that moves these lids. Names are not trusted for that.
const Shape& shape_at(const FaceMesh& mesh, const Anatomy& anatomy, const std::string& stem, Vec3 centre) {
    const Shape &left = mesh.shapes[stem + "Left"].deltas, &right = mesh.shapes[stem + "Right"].deltas;
    return lid_peak(mesh, anatomy, left, centre) >= lid_peak(mesh, anatomy, right, centre) ? left : right;
}

/// Places that the edge of the upper lid passes through as it falls, and so lie in the opening.
std::vector<Vec3> swept_places(const FaceMesh& mesh, const Anatomy& anatomy, const Shape& blink,
                               Vec3 centre) {
    const float peak = lid_peak(mesh, anatomy, blink, centre);
    if (peak < least_lid_travel * anatomy.frame.eye_distance) return {};
    std::vector<Vec3> places;
    for (std::size_t i = 0; i < blink.vertices.size(); ++i) {
        const std::uint32_t v = blink.vertices[i];
        if (anatomy.tissues[v] != Tissue::skin || length(blink.positions[i]) <= edge_share * peak ||
            length(mesh.at[v] - centre) > ball_reach)
            continue;
        for (const float share : {0.5F, (0.5F + edge_share) / 2, edge_share})
            places.push_back(mesh.at[v] + anatomy.frame.vector_to_face(blink.positions[i]) * share);
    }
    return places;
}

/// An eye whose blink is missing or dead borrows from the other, or else from its downward look.
std::vector<Vec3> places_in_opening(const FaceMesh& mesh, const Anatomy& anatomy, Vec3 centre) {
    for (const char* stem : {"eyeBlink", "eyeLookDown"})
        for (const float side : {1.0F, -1.0F}) {
            const Vec3 lids{side * centre.x, centre.y, centre.z};
            std::vector<Vec3> places = swept_places(mesh, anatomy, shape_at(mesh, anatomy, stem, lids), lids);
            for (Vec3& place : places) place.x *= side;
            if (!places.empty()) return places;
        }
    return {};
}

bool follows_lid(const Island& island, const Shape& blink, float lid_travel, Vec3 down) {
    std::vector<float> drops;
    drops.reserve(island.vertices.size());
    for (const std::uint32_t v : island.vertices) drops.push_back(dot(delta_at(blink, v), down));
    return quantile(drops, 0.9) > lid_travel / 2;
}

/// Whether the island lies behind most of the places, or only just before them.
bool fills_opening(const FaceMesh& mesh, const Anatomy& anatomy, const Island& island,
                   std::span<const Vec3> places) {
    const FrontView view(anatomy.frame, mesh.rig.positions, island.triangles);
    const auto is_behind = [&](Vec3 place) {
        const auto sight = view.look(place.x, place.y);
        return sight && sight->z < place.z + visible_bulge;
    };
    return static_cast<float>(std::ranges::count_if(places, is_behind)) >
           ball_cover * static_cast<float>(places.size());
}

std::optional<Sphere> sphere_of(const FaceMesh& mesh, std::span<const std::uint32_t> vertices) {
    std::vector<Vec3> points;
    points.reserve(vertices.size());
    for (const std::uint32_t v : vertices) points.push_back(mesh.at[v]);
    const auto sphere = fit_sphere(points);
    const bool is_round = sphere && sphere->radius > smallest_ball / 2 && sphere->radius < largest_ball / 2 &&
                          sphere->error < roughest_ball * sphere->radius;
    return is_round ? sphere : std::nullopt;
}

/// A cartoon's eye may be far larger than its opening. It shows itself by turning where the lids are.
bool turns_behind_lids(const FaceMesh& mesh, const Anatomy& anatomy, const Island& island, Vec3 centre) {
    const Bounds& bounds = island.bounds;
    if (bounds.min.x > centre.x || bounds.max.x < centre.x || bounds.centre().x * centre.x <= 0 ||
        length(bounds.size()) > 3 * largest_ball)
        return false;
    const Shape& look = mesh.shapes[centre.x > 0 ? "eyeLookUpLeft" : "eyeLookUpRight"].deltas;
    return 2 * std::ranges::count_if(island.vertices,
                                     [&](std::uint32_t v) {
                                         return length(delta_at(look, v)) >
                                                least_lid_travel * anatomy.frame.eye_distance;
                                     }) >
           std::ssize(island.vertices);
}

bool is_ball_shaped(const Island& island, const std::optional<Sphere>& sphere, Vec3 opening) {
    constexpr std::size_t fewest_points = 12;
    const Vec3 size = island.bounds.size();
    return sphere && island.point_count >= fewest_points && sphere->centre.z < opening.z &&
           ball_middles.contains(island.bounds.centre() - opening) && size.y > sphere->radius / 2 &&
           size.y > flattest_ball * size.x && size.y < tallest_ball * size.x;
}

/// An iris or a cornea is round and lies on the axis of the ball. A lens lies inside it.
bool belongs_to_ball(const FaceMesh& mesh, const Island& island, const Sphere& ball) {
    constexpr float off_axis = 0.3F, furthest_forward = 1.3F; // In radii.
    const Vec3 arm = (island.bounds.centre() - ball.centre) / ball.radius, size = island.bounds.size();
    return (std::hypot(arm.x, arm.y) < off_axis && arm.z < furthest_forward &&
            size.y > flattest_ball * size.x && size.y < tallest_ball * size.x) ||
           std::ranges::all_of(island.vertices, [&](std::uint32_t v) {
               return length(mesh.at[v] - ball.centre) < ball.radius;
           });
}

/// The white of an anime eye shows its inside, and its centre is no place to turn about.
bool is_bowl(const FaceMesh& mesh, const Island& island, const Sphere& sphere) {
    const auto seen = FrontView(mesh.at, island.triangles).look(sphere.centre.x, sphere.centre.y);
    return seen && seen->is_front && seen->z < sphere.centre.z;
}

/// `places` lie in the opening. There may be none.
void find_ball(const FaceMesh& mesh, const Shape& blink, std::span<const Vec3> places, Eye& eye,
               Anatomy& anatomy) {
    const float lid_travel =
        std::max(lid_peak(mesh, anatomy, blink, eye.centre), least_lid_travel * anatomy.frame.eye_distance);
    bool has_bowl = false;
    Bounds iris; // Of a flat eye, with room before it for its highlights.
    std::vector<const Island*> near;
    for (const Island& island : mesh.islands) {
        const Vec3 size = island.bounds.size(), arm = island.bounds.centre() - eye.centre;
        const bool is_usual = (length(arm) < ball_reach || ball_middles.contains(arm)) &&
                              std::max({size.x, size.y, size.z}) < largest_ball;
        if (mesh.is_free(island, anatomy) &&
            (is_usual || turns_behind_lids(mesh, anatomy, island, eye.centre)))
            near.push_back(&island);
    }
    // The white, the iris and the cornea may each be an island. The tallest gives the sphere.
    std::ranges::stable_sort(near, std::greater{},
                             [](const Island* island) { return island->bounds.size().y; });
    for (const Island* island : near) {
        auto sphere = sphere_of(mesh, island->vertices);
        const bool is_hollow = sphere && is_bowl(mesh, *island, *sphere);
        if (is_hollow || has_bowl) sphere.reset();
        const bool is_ball = !eye.sphere && is_ball_shaped(*island, sphere, eye.centre);
        const bool is_whole_ball = is_ball && island->bounds.size().z > sphere->radius;
        if (!is_whole_ball && follows_lid(*island, blink, lid_travel, -anatomy.frame.up)) continue;
        if (!is_ball && !iris.contains(island->bounds) &&
            !(eye.sphere && belongs_to_ball(mesh, *island, *eye.sphere)) &&
            !fills_opening(mesh, anatomy, *island, places))
            continue;
        if (!eye.sphere) eye.sphere = sphere;
        if (constexpr Vec3 margin{0.02F, 0.02F, 0.03F}; has_bowl && iris.empty())
            iris = {island->bounds.min - margin, island->bounds.max + margin};
        has_bowl = has_bowl || (is_hollow && !eye.sphere);
        label(island->vertices, Tissue::eyeball, anatomy);
    }
    for (const std::uint32_t v : vertices_of(anatomy, Tissue::eyeball)) {
        // Large eyes cross the midline inside the head, and a hint may name one island that holds both.
        const float x = mesh.hinted[v] ? mesh.at[v].x : mesh.islands[mesh.island_of[v]].bounds.centre().x;
        if ((x > 0) == (eye.centre.x > 0)) eye.ball.push_back(v);
    }
    // Half a ball with a flat back is round where it shows.
    std::vector<std::uint32_t> front = eye.ball;
    std::erase_if(front, [&](std::uint32_t v) { return mesh.at[v].z < eye.centre.z - visible_depth; });
    if (!eye.sphere && !has_bowl) eye.sphere = sphere_of(mesh, front);
}

/// A node that is no joint turns a ball only if its origin is in it. Otherwise it merely holds the mesh.
bool can_turn(const FaceMesh& mesh, const Anatomy& anatomy, int node, const Eye& eye) {
    if (node == none || is_skin_joint(mesh.asset, node)) return true;
    const Vec3d origin = column(world_matrices(mesh.asset, neutral_pose(mesh.asset))[node], 3);
    return length(anatomy.frame.to_face(to_float(origin)) - (eye.sphere ? eye.sphere->centre : eye.centre)) <
           (eye.sphere ? eye.sphere->radius / 2 : ball_reach);
}

/// The joint that stands where this one's mirror image would, or `none`.
int opposite_joint(const FaceMesh& mesh, const Anatomy& anatomy, int joint) {
    constexpr float slack = 0.05F;
    if (joint == none) return none;
    const std::vector<Mat4> world = world_matrices(mesh.asset, neutral_pose(mesh.asset));
    const auto place = [&](int node) { return anatomy.frame.to_face(to_float(column(world[node], 3))); };
    const Vec3 own = place(joint);
    for (int node = 0; node < std::ssize(world); ++node)
        if (node != joint && length(place(node) - Vec3{-own.x, own.y, own.z}) < slack &&
            is_skin_joint(mesh.asset, node))
            return node;
    return none;
}

} // namespace

void find_eyes(const FaceMesh& mesh, Anatomy& anatomy) {
    const FrontView skin(mesh.at, mesh.skin_triangles(anatomy));
    for (Eye& eye : anatomy.eyes) {
        const Shape& blink = shape_at(mesh, anatomy, "eyeBlink", eye.centre);
        std::vector<Vec3> places = places_in_opening(mesh, anatomy, eye.centre);
        eye.centre =
            places.empty() ? across_opening(skin, eye.centre.x, 0).value_or(eye.centre) : median(places);
        find_ball(mesh, blink, places, eye, anatomy);
        eye.lids.contacts = trace_lids(mesh, skin, eye);
        if (eye.lids.contacts.empty()) continue;
        const auto middle_of = [&](const Contact& lids) {
            return (lids.upper.in(mesh.at) + lids.lower.in(mesh.at)) / 2;
        };
        eye.centre = middle_of(eye.lids.contacts[Outline::columns / 2]);
        // An anime iris is a flat card, and without a blink only the opening shows which island it is.
        if (!places.empty() || !eye.ball.empty()) continue;
        Vec3 between_lids = eye.centre;
        for (const Contact& lids : eye.lids.contacts)
            between_lids.z = std::max(between_lids.z, middle_of(lids).z);
        find_ball(mesh, blink, {&between_lids, 1}, eye, anatomy);
        // The walls of the socket, which the ball hides, may have passed for lids.
        if (std::vector<Contact> lids = trace_lids(mesh, skin, eye); !lids.empty()) {
            eye.lids.contacts = std::move(lids);
            eye.centre = middle_of(eye.lids.contacts[Outline::columns / 2]);
        }
    }
    // A node that carries both eyes only groups them.
    for (std::size_t side = 0; side < 2; ++side) {
        Eye& eye = anatomy.eyes[side];
        const int node = own_joint(mesh.asset, mesh.rig, anatomy, eye.ball, anatomy.eyes[1 - side].ball);
        if (can_turn(mesh, anatomy, node, eye)) eye.joint = node;
    }
    // One ball may have been traced together with still parts around it.
    for (std::size_t side = 0; side < 2; ++side)
        if (anatomy.eyes[side].joint == none)
            anatomy.eyes[side].joint = opposite_joint(mesh, anatomy, anatomy.eyes[1 - side].joint);
}

} // namespace morphkit
