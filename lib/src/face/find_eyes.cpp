#include <algorithm>

#include "face/gaps.hpp"
#include "face/joints.hpp"
#include "face/survey.hpp"
#include "geometry/statistics.hpp"

namespace morphkit {
namespace {

/// An eyeball's middle lies this near to the lids, and it is no larger than this; cartoons included.
constexpr float ball_reach = 0.5F;
constexpr float largest_ball = 1.1F;
/// Share of the eye's opening that an island must fill to be the ball. Lashes and tear lines fill less.
constexpr float ball_cover = 0.5F;
/// A lid that moves less than this shows nothing of the opening.
constexpr float least_lid_travel = 0.02F;
constexpr float column_width = 0.03F;
constexpr int columns_each_side = 14;

/// How far the shape moves the skin near the eye.
float lid_peak(const Survey& survey, const Anatomy& anatomy, const Shape& shape, Vec3 centre) {
    float peak = 0;
    for (std::size_t i = 0; i < shape.vertices.size(); ++i)
        if (anatomy.tissues[shape.vertices[i]] == Tissue::skin &&
            length(survey.at[shape.vertices[i]] - centre) < ball_reach)
            peak = std::max(peak, length(shape.positions[i]));
    return peak;
}

/// The side of a shape that moves these lids. Names are not trusted for that.
const Shape& shape_at(const Survey& survey, const Anatomy& anatomy, const std::string& stem, Vec3 centre) {
    const Shape &left = survey.shapes[stem + "Left"].deltas, &right = survey.shapes[stem + "Right"].deltas;
    return lid_peak(survey, anatomy, left, centre) >= lid_peak(survey, anatomy, right, centre) ? left : right;
}

/// Places that the edge of the upper lid passes through as it falls, and so lie in the opening.
std::vector<Vec3> swept_places(const Survey& survey, const Anatomy& anatomy, const Shape& blink,
                               Vec3 centre) {
    const float peak = lid_peak(survey, anatomy, blink, centre);
    if (peak < least_lid_travel * anatomy.frame.eye_distance) return {};
    std::vector<Vec3> places;
    for (std::size_t i = 0; i < blink.vertices.size(); ++i) {
        const std::uint32_t v = blink.vertices[i];
        if (anatomy.tissues[v] != Tissue::skin || length(blink.positions[i]) <= 0.8F * peak ||
            length(survey.at[v] - centre) > ball_reach)
            continue;
        for (const float share : {0.5F, 0.65F, 0.8F})
            places.push_back(survey.at[v] + anatomy.frame.vector_to_face(blink.positions[i]) * share);
    }
    return places;
}

/// An eye whose blink is missing or dead borrows from the other, or else from its downward look.
std::vector<Vec3> places_in_opening(const Survey& survey, const Anatomy& anatomy, Vec3 centre) {
    for (const char* stem : {"eyeBlink", "eyeLookDown"})
        for (const float side : {1.0F, -1.0F}) {
            const Vec3 lids{side * centre.x, centre.y, centre.z};
            std::vector<Vec3> places =
                swept_places(survey, anatomy, shape_at(survey, anatomy, stem, lids), lids);
            for (Vec3& place : places) place.x *= side;
            if (!places.empty()) return places;
        }
    return {};
}

bool follows_lid(const Island& island, const Shape& blink, float lid_travel, Vec3 down) {
    std::vector<float> drops;
    drops.reserve(island.vertices.size());
    for (const std::uint32_t v : island.vertices) drops.push_back(dot(delta_at(blink, v), down));
    return quantile(drops, 0.9) > 0.5F * lid_travel;
}

/// Whether the island lies behind most of the places, or only just before them.
bool fills_opening(const Survey& survey, const Anatomy& anatomy, const Island& island,
                   std::span<const Vec3> places) {
    const FrontView view(anatomy.frame, survey.rig.positions, island.triangles);
    const auto is_behind = [&](Vec3 place) {
        const auto sight = view.look(place.x, place.y);
        return sight && sight->z < place.z + 0.1F;
    };
    return static_cast<float>(std::ranges::count_if(places, is_behind)) >
           ball_cover * static_cast<float>(places.size());
}

std::optional<Sphere> sphere_of(const Survey& survey, std::span<const std::uint32_t> vertices) {
    std::vector<Vec3> points;
    points.reserve(vertices.size());
    for (const std::uint32_t v : vertices) points.push_back(survey.at[v]);
    const auto sphere = fit_sphere(points);
    const bool is_round =
        sphere && sphere->radius < largest_ball / 2 && sphere->error < 0.15F * sphere->radius;
    return is_round ? sphere : std::nullopt;
}

/// A cartoon's eye may be far larger than its opening. It shows itself by turning where the lids are.
bool turns_behind_lids(const Survey& survey, const Anatomy& anatomy, const Island& island, Vec3 centre) {
    const Bounds& bounds = island.bounds;
    if (bounds.min.x > centre.x || bounds.max.x < centre.x || bounds.centre().x * centre.x <= 0 ||
        length(bounds.size()) > 3 * largest_ball)
        return false;
    const Shape& look = survey.shapes[centre.x > 0 ? "eyeLookUpLeft" : "eyeLookUpRight"].deltas;
    return 2 * std::ranges::count_if(island.vertices,
                                     [&](std::uint32_t v) {
                                         return length(delta_at(look, v)) >
                                                least_lid_travel * anatomy.frame.eye_distance;
                                     }) >
           std::ssize(island.vertices);
}

void find_ball(const Survey& survey, const Shape& blink, std::span<const Vec3> places, Eye& eye,
               Anatomy& anatomy) {
    const float lid_travel =
        std::max(lid_peak(survey, anatomy, blink, eye.centre), least_lid_travel * anatomy.frame.eye_distance);
    std::vector<const Island*> near;
    for (const Island& island : survey.islands) {
        const Vec3 size = island.bounds.size();
        const bool is_usual = length(island.bounds.centre() - eye.centre) < ball_reach &&
                              std::max({size.x, size.y, size.z}) < largest_ball;
        if (survey.is_free(island, anatomy) &&
            (is_usual || turns_behind_lids(survey, anatomy, island, eye.centre)) &&
            !follows_lid(island, blink, lid_travel, -anatomy.frame.up))
            near.push_back(&island);
    }
    // The white, the iris and the cornea may each be an island. The widest gives the sphere.
    std::ranges::stable_sort(near, std::greater{},
                             [](const Island* island) { return length(island->bounds.size()); });
    for (const Island* island : near) {
        const auto sphere = sphere_of(survey, island->vertices);
        const bool is_whole_ball = sphere && island->bounds.size().y > 1.7F * sphere->radius &&
                                   sphere->radius > 0.1F &&
                                   sphere->centre.z < eye.centre.z - sphere->radius / 2;
        const bool is_inside_ball = eye.sphere && std::ranges::all_of(island->vertices, [&](std::uint32_t v) {
                                        return length(survey.at[v] - eye.sphere->centre) < eye.sphere->radius;
                                    });
        if (!is_whole_ball && !is_inside_ball && !fills_opening(survey, anatomy, *island, places)) continue;
        if (!eye.sphere) eye.sphere = sphere;
        label(island->vertices, Tissue::eyeball, anatomy);
    }
    for (const std::uint32_t v : vertices_of(anatomy, Tissue::eyeball)) {
        // Large eyes cross the midline inside the head, and a hint may name one island that holds both.
        const float x =
            survey.hinted[v] ? survey.at[v].x : survey.islands[survey.island_of[v]].bounds.centre().x;
        if ((x > 0) == (eye.centre.x > 0)) eye.ball.push_back(v);
    }
    // Half a ball with a flat back is round where it shows.
    std::vector<std::uint32_t> front = eye.ball;
    std::erase_if(front, [&](std::uint32_t v) { return survey.at[v].z < eye.centre.z - 0.15F; });
    if (!eye.sphere) eye.sphere = sphere_of(survey, front);
}

void find_lids(const Survey& survey, Eye& eye, const Anatomy& anatomy) {
    const LidView view(survey.rig, anatomy, eye, survey.rig.positions);
    const auto middle = view.opening(eye.centre.x);
    if (!middle) return;
    eye.lids = {middle->edges};
    for (const float way : {-1.0F, 1.0F}) {
        FrontView::Opening last = *middle;
        for (int step = 1; step <= columns_each_side; ++step) {
            const auto next = view.opening(eye.centre.x + way * column_width * static_cast<float>(step));
            // Past a corner the openings vanish, or grow again where the skin turns out of sight.
            if (!next || next->top < last.bottom || next->bottom > last.top ||
                next->height() > last.height() + 2 * column_width)
                break;
            eye.lids.insert(way < 0 ? eye.lids.begin() : eye.lids.end(), next->edges);
            last = *next;
        }
    }
    const Contact& widest = eye.lids[eye.lids.size() / 2];
    eye.centre = (widest.upper.in(survey.at) + widest.lower.in(survey.at)) / 2;
}

} // namespace

void find_eyes(const Survey& survey, Anatomy& anatomy) {
    for (Eye& eye : anatomy.eyes) {
        const Shape& blink = shape_at(survey, anatomy, "eyeBlink", eye.centre);
        const std::vector<Vec3> places = places_in_opening(survey, anatomy, eye.centre);
        if (!places.empty()) eye.centre = median(places);
        find_ball(survey, blink, places, eye, anatomy);
        find_lids(survey, eye, anatomy);
    }
    // A node that carries both eyes only groups them.
    for (std::size_t side = 0; side < 2; ++side) {
        Eye& eye = anatomy.eyes[side];
        eye.joint = own_joint(survey.asset, survey.rig, anatomy, eye.ball, anatomy.eyes[1 - side].ball);
    }
}

} // namespace morphkit
