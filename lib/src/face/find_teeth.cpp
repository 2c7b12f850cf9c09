// Teeth are told apart by where they lie, not by how they move: teeth that fail to move are what we look for.
#include <algorithm>

#include "face/front_view.hpp"
#include "face/joints.hpp"
#include "face/survey.hpp"

namespace morphkit {
namespace {

/// Front teeth stand no further than this behind the lips.
constexpr float incisor_depth = 0.45F;
/// The rows overlap near the line of the lips. This far above or below it, each stands alone.
constexpr float clear_of_bite = 0.09F;
constexpr float row_height = 0.2F;

using Islands = std::vector<const Island*>;

bool is_in_mouth(const Bounds& bounds, Vec3 mouth) {
    return bounds.min.x > -1 && bounds.max.x < 1 && bounds.max.y < mouth.y + 0.9F &&
           bounds.min.y > mouth.y - 1.6F && bounds.max.z < mouth.z + 0.25F && bounds.min.z > mouth.z - 2.4F &&
           std::abs(bounds.centre().y - mouth.y) < 0.6F;
}

/// The free islands behind the lips. A beard lies as near, but outside the skin.
Islands islands_in_mouth(const Survey& survey, const Anatomy& anatomy) {
    const TriangleTree skin(survey.at, triangles_where(survey.rig.triangles, [&](std::uint32_t v) {
                                return anatomy.tissues[v] == Tissue::skin &&
                                       length(survey.at[v] - anatomy.mouth) < 2.5F;
                            }));
    Islands found;
    for (const Island& island : survey.islands) {
        if (!survey.is_free(island, anatomy) || !is_in_mouth(island.bounds, anatomy.mouth)) continue;
        constexpr std::size_t samples = 16;
        std::size_t hidden = 0;
        for (std::size_t i = 0; i < samples; ++i) {
            const Vec3 at = survey.at[island.vertices[i * island.vertices.size() / samples]];
            hidden += skin.cast(at, normalized(Vec3{at.x, 0, 0.7F})).has_value();
        }
        // A front tooth that stands through the lips still has its back between them.
        const Vec3 arm = island.bounds.centre() - anatomy.mouth;
        const bool is_between_lips = std::abs(arm.x) < 0.2F && std::abs(arm.y) < 0.12F &&
                                     island.bounds.min.z < anatomy.mouth.z &&
                                     length(island.bounds.size()) < 0.5F;
        if (4 * hidden >= 3 * samples || is_between_lips) found.push_back(&island);
    }
    return found;
}

std::vector<std::uint32_t> triangles_of(const Islands& islands) {
    std::vector<std::uint32_t> triangles;
    for (const Island* island : islands)
        triangles.insert(triangles.end(), island->triangles.begin(), island->triangles.end());
    return triangles;
}

/// The tongue is what tongueOut pushes forward inside the mouth.
bool find_tongue_by_motion(const Survey& survey, const Islands& inside, Anatomy& anatomy) {
    const Shape& shape = survey.shapes["tongueOut"].deltas;
    const auto reach = [&](std::uint32_t v) { return anatomy.frame.vector_to_face(delta_at(shape, v)).z; };
    std::vector<std::uint32_t> candidates = vertices_of(anatomy, Tissue::cavity);
    for (const Island* island : inside)
        candidates.insert(candidates.end(), island->vertices.begin(), island->vertices.end());
    if (candidates.empty()) return false;
    const std::uint32_t tip = *std::ranges::max_element(candidates, {}, reach);
    if (reach(tip) < 0.12F) return false;

    const Island& island = survey.islands[survey.island_of[tip]];
    const bool is_own_island =
        anatomy.tissues[tip] != Tissue::cavity && std::ranges::none_of(island.vertices, [&](std::uint32_t v) {
            return survey.at[v].z > survey.at[tip].z + 0.05F && reach(v) < 0.1F * reach(tip);
        });
    for (const std::uint32_t v : candidates)
        if (survey.island_of[v] == survey.island_of[tip] && (is_own_island || reach(v) > 0.2F * reach(tip)))
            anatomy.tissues[v] = Tissue::tongue;
    return true;
}

/// Or else an island that fills the middle of the mouth, low down, and stops short of the front teeth.
void find_tongue_by_place(const Survey& survey, const Islands& inside, Anatomy& anatomy) {
    Bounds teeth;
    for (const Island* island : inside)
        if (island->bounds.centre().y < anatomy.mouth.y && island->bounds.max.z > teeth.max.z)
            teeth = island->bounds;
    const Island* best = nullptr;
    for (const Island* island : inside) {
        const Bounds& bounds = island->bounds;
        // Gums also end just behind the teeth, but are no narrower than they.
        const bool stops_short =
            bounds.max.z < teeth.max.z - (bounds.size().x < 0.9F * teeth.size().x ? 0 : 0.03F);
        const bool is_placed = std::abs(bounds.centre().x) < 0.1F &&
                               bounds.centre().y < anatomy.mouth.y + 0.1F && bounds.size().z > 0.25F &&
                               stops_short && bounds.max.z > anatomy.mouth.z - 0.8F;
        if (!is_placed || (best != nullptr && best->bounds.size().x < bounds.size().x)) continue;
        const Vec3 above{0.001F, bounds.max.y + 0.1F, bounds.centre().z};
        const auto top = TriangleTree(survey.at, island->triangles).cast(above, {0, -1, 0});
        if (top && top->is_front && above.y - top->distance > bounds.centre().y) best = island;
    }
    if (best != nullptr) label(best->vertices, Tissue::tongue, anatomy);
}

/// What stands just behind the lips, above their line (`way` is 1) or below it (-1), and faces them.
std::vector<SurfacePoint> probe_row(const FrontView& view, const Anatomy& anatomy, float way) {
    std::vector<SurfacePoint> points;
    for (const float rise : {0.0F, 0.025F, 0.05F})
        for (const float x : {-0.11F, -0.08F, -0.05F, -0.02F, 0.02F, 0.05F, 0.08F, 0.11F}) {
            const auto sight = view.look_at_fronts(x, anatomy.mouth.y + way * (clear_of_bite + rise));
            if (sight && sight->z > anatomy.mouth.z - incisor_depth) points.push_back(sight->point);
        }
    return points;
}

/// The height of the bite at a depth. With a mesh for each tooth its slope matters, and can be measured.
struct BitePlane {
    Vec3 through;
    float slope = 0;

    float height_over(Vec3 at) const { return at.y - through.y - slope * (at.z - through.z); }
};

BitePlane bite_plane(const Islands& inside, Vec3 mouth) {
    std::vector<Vec3> teeth;
    for (const Island* island : inside)
        if (length(island->bounds.size()) < 0.55F) teeth.push_back(island->bounds.centre());
    if (teeth.size() < 16) return {mouth - Vec3{0, 0.02F, 0}};
    Vec3 mean;
    for (const Vec3 tooth : teeth) mean += tooth / static_cast<float>(teeth.size());
    float rise = 0, run = 0;
    for (const Vec3 tooth : teeth) {
        rise += (tooth.y - mean.y) * (tooth.z - mean.z);
        run += (tooth.z - mean.z) * (tooth.z - mean.z);
    }
    const BitePlane plane{mean, run > 0 ? rise / run : 0};
    // One row alone would give a plane through its own middle.
    const auto is_clear = [&](Vec3 tooth) { return std::abs(plane.height_over(tooth)) > 0.025F; };
    return 4 * std::ranges::count_if(teeth, is_clear) > 3 * std::ssize(teeth)
               ? plane
               : BitePlane{mouth - Vec3{0, 0.02F, 0}};
}

/// Whether a shape that leaves the jaw alone moves the vertex. It is then flesh, not tooth.
bool goes_with_lips(const Survey& survey, const Anatomy& anatomy, std::uint32_t vertex) {
    constexpr std::array lip_shapes{"mouthLeft",       "mouthRight",     "mouthSmileLeft", "mouthSmileRight",
                                    "mouthShrugUpper", "mouthRollLower", "cheekPuff"};
    return std::ranges::any_of(lip_shapes, [&](const char* name) {
        return length(delta_at(survey.shapes[name].deltas, vertex)) > 0.015F * anatomy.frame.eye_distance;
    });
}

/// For a surface that holds both rows: each vertex goes with the row that it is nearer to along the surface.
void split_rows(const Survey& survey, std::span<const std::uint32_t> vertices, float reach,
                Anatomy& anatomy) {
    std::vector<std::uint32_t> seeds;
    for (const auto* row : {&anatomy.upper_incisors, &anatomy.lower_incisors})
        for (const SurfacePoint& point : *row) seeds.push_back(point.nearest_vertex());
    const auto upper_end = seeds.begin() + std::ssize(anatomy.upper_incisors);
    const auto is_inner = [&](std::uint32_t v) {
        return anatomy.tissues[v] != Tissue::skin && anatomy.tissues[v] != Tissue::tongue;
    };
    const std::vector<PathEnd> paths =
        shortest_paths(survey.at, anatomy.welding,
                       Neighbours(triangles_where(survey.rig.triangles, is_inner), anatomy.welding), seeds);

    for (const std::uint32_t v : vertices) {
        if (!is_inner(v) || survey.hinted[v]) continue;
        const PathEnd path = paths[anatomy.welding.point_of[v]];
        const Vec3 at = survey.at[v];
        const bool is_lining = anatomy.tissues[v] == Tissue::cavity && goes_with_lips(survey, anatomy, v);
        if (path.distance > reach || std::abs(at.y - anatomy.mouth.y) > 1.5F * row_height || is_lining)
            anatomy.tissues[v] = Tissue::cavity;
        else
            anatomy.tissues[v] = std::find(seeds.begin(), upper_end, path.seed) != upper_end
                                     ? Tissue::upper_teeth
                                     : Tissue::lower_teeth;
    }
}

void label_rows(const Survey& survey, const Islands& inside, Anatomy& anatomy) {
    const BitePlane bite = bite_plane(inside, anatomy.mouth);
    for (const Island* island : inside) {
        Bounds front;
        for (const std::uint32_t v : island->vertices)
            if (survey.at[v].z > island->bounds.max.z - row_height) front.add(survey.at[v]);
        const bool spans_both = front.max.y > anatomy.mouth.y + 1.3F * clear_of_bite &&
                                front.min.y < anatomy.mouth.y - 1.3F * clear_of_bite && front.size().x > 0.3F;
        if (spans_both) {
            split_rows(survey, island->vertices, 1.5F, anatomy);
            continue;
        }
        for (const std::uint32_t v : island->vertices)
            if (anatomy.tissues[v] == Tissue::other)
                anatomy.tissues[v] =
                    bite.height_over(front.centre()) > 0 ? Tissue::upper_teeth : Tissue::lower_teeth;
    }
}

/// Teeth that are set very high or low all seem one row. If the jaw moves only some, that parts them.
void part_rows_by_motion(const Survey& survey, const Islands& inside, Anatomy& anatomy) {
    const FaceShape& open = survey.shapes["jawOpen"];
    const auto moves = [&](const Island* island) {
        return length(delta_at(open.deltas, island->vertices[0])) > open.peak / 10;
    };
    if (std::ranges::all_of(inside, moves) || std::ranges::none_of(inside, moves)) return;
    for (const Island* island : inside)
        for (const std::uint32_t v : island->vertices)
            if (anatomy.tissues[v] == Tissue::upper_teeth || anatomy.tissues[v] == Tissue::lower_teeth)
                anatomy.tissues[v] = moves(island) ? Tissue::lower_teeth : Tissue::upper_teeth;
}

/// A row may stand higher or lower than usual, so once it is known it is probed again by itself.
std::vector<SurfacePoint> front_of_row(const Survey& survey, const Anatomy& anatomy, Tissue row) {
    const std::vector<std::uint32_t> triangles =
        triangles_where(survey.rig.triangles, [&](std::uint32_t v) { return anatomy.tissues[v] == row; });
    const float way = row == Tissue::upper_teeth ? 1 : -1;
    std::vector<SurfacePoint> points =
        probe_row(FrontView(anatomy.frame, survey.rig.positions, triangles), anatomy, way);
    const TriangleTree tree(survey.at, triangles);
    if (points.empty())
        for (const float x : {-0.08F, 0.0F, 0.08F})
            if (const auto hit =
                    tree.closest(anatomy.mouth + Vec3{x, way * clear_of_bite, 0}, 2 * incisor_depth))
                points.push_back(hit->point);
    return points;
}

/// A tongue that is one surface with the lower gums shows as a mound between the back teeth.
void find_tongue_among_gums(const Survey& survey, const Islands& inside, Anatomy& anatomy) {
    Islands lower = inside;
    std::erase_if(lower,
                  [&](const Island* island) { return island->bounds.centre().y > anatomy.mouth.y + 0.08F; });
    const TriangleTree gums(survey.at, triangles_of(lower));
    Vec3 middle = anatomy.mouth + Vec3{0.001F, 0.2F, -0.55F};
    auto top = gums.cast(middle, {0, -1, 0}, 0.43F);
    if (top && !top->is_front) { // That was the palate.
        middle.y -= top->distance + 0.001F;
        top = gums.cast(middle, {0, -1, 0}, 0.43F - top->distance);
    }
    if (!top || !top->is_front || anatomy.lower_incisors.empty()) return;
    for (const std::uint32_t v : survey.islands[survey.island_of[top->point.vertices[0]]].vertices) {
        const Vec3 arm = survey.at[v] - anatomy.mouth;
        const bool is_below_palate = survey.at[v].y < middle.y - top->distance + 0.04F;
        if (is_below_palate && arm.z < -0.3F && std::abs(arm.x) < std::min(-0.4F * arm.z, 0.22F))
            anatomy.tissues[v] = Tissue::tongue;
    }
}

int joint_of(const Survey& survey, const Anatomy& anatomy, Tissue tissue) {
    const int node = own_joint(survey.asset, survey.rig, anatomy, vertices_of(anatomy, tissue),
                               vertices_of(anatomy, Tissue::upper_teeth));
    // A mesh that only hangs from a joint has that joint above its own node.
    return is_skin_joint(survey.asset, node) ? node : none;
}

} // namespace

void find_teeth_and_tongue(const Survey& survey, Anatomy& anatomy) {
    const auto has = [&](Tissue tissue) {
        return std::ranges::find(anatomy.tissues, tissue) != anatomy.tissues.end();
    };
    Islands inside = islands_in_mouth(survey, anatomy);
    if (!has(Tissue::tongue) && !find_tongue_by_motion(survey, inside, anatomy))
        find_tongue_by_place(survey, inside, anatomy);
    std::erase_if(inside, [&](const Island* island) {
        return std::ranges::all_of(island->vertices,
                                   [&](std::uint32_t v) { return anatomy.tissues[v] == Tissue::tongue; });
    });

    const auto probe = [&](std::span<const std::uint32_t> triangles) {
        const FrontView view(anatomy.frame, survey.rig.positions, triangles);
        anatomy.upper_incisors = probe_row(view, anatomy, 1);
        anatomy.lower_incisors = probe_row(view, anatomy, -1);
    };
    probe(triangles_of(inside));
    label_rows(survey, inside, anatomy);
    if (has(Tissue::upper_teeth) != has(Tissue::lower_teeth)) part_rows_by_motion(survey, inside, anatomy);
    if (!has(Tissue::upper_teeth) && !has(Tissue::lower_teeth)) {
        // Teeth that are welded to the head are a part of the cavity.
        probe(triangles_where(survey.rig.triangles,
                              [&](std::uint32_t v) { return anatomy.tissues[v] == Tissue::cavity; }));
        constexpr std::size_t fewest_probes = 12;
        if (std::min(anatomy.upper_incisors.size(), anatomy.lower_incisors.size()) >= fewest_probes)
            split_rows(survey, vertices_of(anatomy, Tissue::cavity), 1, anatomy);
    }
    if (!has(Tissue::tongue)) find_tongue_among_gums(survey, inside, anatomy);
    anatomy.upper_incisors = front_of_row(survey, anatomy, Tissue::upper_teeth);
    anatomy.lower_incisors = front_of_row(survey, anatomy, Tissue::lower_teeth);
    anatomy.teeth_joint = joint_of(survey, anatomy, Tissue::lower_teeth);
    anatomy.tongue_joint = joint_of(survey, anatomy, Tissue::tongue);
}

} // namespace morphkit
