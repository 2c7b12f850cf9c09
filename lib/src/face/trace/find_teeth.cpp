// Teeth are told apart by where they lie, not by how they move: teeth that fail to move are what we look for.
#include <algorithm>

#include "face/face_mesh.hpp"
#include "face/measure/front_view.hpp"
#include "face/trace/joints.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

/// Front teeth stand no further than this behind the lips.
constexpr float incisor_depth = 0.45F;
/// The rows overlap near the line of the lips. This far above or below it, each stands alone.
constexpr float clear_of_bite = 0.09F;
constexpr float row_height = 0.2F;
/// The bite lies this far below the line of the lips.
constexpr float bite_drop = 0.02F;
/// Across: a single tooth is smaller, and the front of a row is wider.
constexpr float largest_tooth = 0.55F, narrowest_row = 0.3F;
/// Along the surface from the front teeth to the last of a row, on an island and on the head itself.
constexpr float row_length = 1.5F, welded_row_length = 1;
// These boxes lie around the middle of the mouth.
constexpr Bounds mouth_cavity{{-1, -1.6F, -2.4F}, {1, 0.9F, 0.25F}};
constexpr Bounds mouth_part_middles{{-1, -0.6F, -2.4F}, {1, 0.6F, 0.25F}};
constexpr Bounds between_lips{{-0.2F, -0.12F, -2.4F}, {0.2F, 0.12F, 0.25F}};
constexpr Bounds tongue_middles{{-0.1F, -0.6F, -2.4F}, {0.1F, 0.1F, 0.25F}};
/// A tongue is at least this long, and its tip no further than this behind the lips.
constexpr float shortest_tongue = 0.25F, deepest_tongue_tip = 0.8F;
/// tongueOut pushes a tongue at least this far.
constexpr float least_tongue_travel = 0.12F;

using Islands = std::vector<const Island*>;

bool is_in_mouth(const Bounds& bounds, Vec3 mouth) {
    return mouth_cavity.contains(Bounds{bounds.min - mouth, bounds.max - mouth}) &&
           mouth_part_middles.contains(bounds.centre() - mouth);
}

/// The free islands behind the lips. A beard lies as near, but outside the skin.
Islands islands_in_mouth(const FaceMesh& mesh, const Anatomy& anatomy) {
    const TriangleTree skin(mesh.at, mesh.skin_triangles(anatomy));
    Islands found;
    for (const Island& island : mesh.islands) {
        if (!mesh.is_free(island, anatomy) || !is_in_mouth(island.bounds, anatomy.mouth)) continue;
        constexpr std::size_t samples = 16;
        constexpr float arch_radius = 0.7F;
        std::size_t hidden = 0;
        for (std::size_t i = 0; i < samples; ++i) {
            const Vec3 at = mesh.at[island.vertices[i * island.vertices.size() / samples]];
            hidden += skin.cast(at, normalized(Vec3{at.x, 0, arch_radius})).has_value();
        }
        // A front tooth that stands through the lips still has its back between them.
        const Vec3 arm = island.bounds.centre() - anatomy.mouth;
        const bool is_between_lips = between_lips.contains(arm) && island.bounds.min.z < anatomy.mouth.z &&
                                     length(island.bounds.size()) < largest_tooth;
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
bool find_tongue_by_motion(const FaceMesh& mesh, const Islands& inside, Anatomy& anatomy) {
    const Shape& shape = mesh.shapes["tongueOut"].deltas;
    const auto reach = [&](std::uint32_t v) { return anatomy.frame.vector_to_face(delta_at(shape, v)).z; };
    std::vector<std::uint32_t> candidates = vertices_of(anatomy, Tissue::cavity);
    for (const Island* island : inside)
        candidates.insert(candidates.end(), island->vertices.begin(), island->vertices.end());
    if (candidates.empty()) return false;
    const std::uint32_t tip = *std::ranges::max_element(candidates, {}, reach);
    if (reach(tip) < least_tongue_travel) return false;
    // Gums that are one surface with the tongue stand before its tip, and stay.
    constexpr float gum_lead = 0.05F, still_share = 0.1F, moving_share = 0.2F;

    const Island& island = mesh.islands[mesh.island_of[tip]];
    const bool is_own_island =
        anatomy.tissues[tip] != Tissue::cavity && std::ranges::none_of(island.vertices, [&](std::uint32_t v) {
            return mesh.at[v].z > mesh.at[tip].z + gum_lead && reach(v) < still_share * reach(tip);
        });
    for (const std::uint32_t v : candidates)
        if (mesh.island_of[v] == mesh.island_of[tip] &&
            (is_own_island || reach(v) > moving_share * reach(tip)))
            anatomy.tissues[v] = Tissue::tongue;
    return true;
}

/// The middle of the mouth, or of the front teeth where those are set higher.
Vec3 raised_bite(const Islands& inside, Vec3 mouth) {
    Bounds all, front;
    for (const Island* island : inside) all.add(island->bounds.max);
    for (const Island* island : inside)
        if (island->bounds.max.z > all.max.z - clear_of_bite) {
            front.add(island->bounds.min);
            front.add(island->bounds.max);
        }
    if (!inside.empty()) mouth.y = std::clamp(front.centre().y, mouth.y, mouth.y + clear_of_bite);
    return mouth;
}

/// Or else an island that fills the middle of the mouth, low down, and stops short of the front teeth.
void find_tongue_by_place(const FaceMesh& mesh, const Islands& inside, Anatomy& anatomy) {
    const Vec3 bite = raised_bite(inside, anatomy.mouth);
    Bounds teeth;
    for (const Island* island : inside)
        if (island->bounds.centre().y < bite.y && island->bounds.max.z > teeth.max.z) teeth = island->bounds;
    const Island* best = nullptr;
    for (const Island* island : inside) {
        const Bounds& bounds = island->bounds;
        // Gums also end just behind the teeth, but are no narrower than they.
        constexpr float narrower = 0.9F, gum_depth = 0.03F;
        const bool stops_short =
            bounds.max.z < teeth.max.z - (bounds.size().x < narrower * teeth.size().x ? 0 : gum_depth);
        const bool is_placed = tongue_middles.contains(bounds.centre() - bite) &&
                               bounds.size().z > shortest_tongue && stops_short &&
                               bounds.max.z > anatomy.mouth.z - deepest_tongue_tip;
        if (!is_placed || (best != nullptr && best->bounds.size().x < bounds.size().x)) continue;
        const Vec3 above{off_midline, bounds.max.y + row_height, bounds.centre().z};
        const auto top = TriangleTree(mesh.at, island->triangles).cast(above, {0, -1, 0});
        if (top && top->is_front && above.y - top->distance > bounds.centre().y) best = island;
    }
    if (best != nullptr) label(best->vertices, Tissue::tongue, anatomy);
}

/// What stands just behind the lips, above their line (`way` is 1) or below it (-1), and faces them.
std::vector<SurfacePoint> probe_row(const FrontView& view, const Anatomy& anatomy, float way) {
    std::vector<SurfacePoint> points;
    constexpr std::array rises{0.0F, 0.025F, 0.05F};
    constexpr std::array incisor_columns{-0.11F, -0.08F, -0.05F, -0.02F, 0.02F, 0.05F, 0.08F, 0.11F};
    for (const float rise : rises)
        for (const float x : incisor_columns) {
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
        if (length(island->bounds.size()) < largest_tooth) teeth.push_back(island->bounds.centre());
    if (teeth.size() < 16) return {mouth - Vec3{0, bite_drop, 0}};
    Vec3 mean;
    for (const Vec3 tooth : teeth) mean += tooth / static_cast<float>(teeth.size());
    float rise = 0, run = 0;
    for (const Vec3 tooth : teeth) {
        rise += (tooth.y - mean.y) * (tooth.z - mean.z);
        run += (tooth.z - mean.z) * (tooth.z - mean.z);
    }
    const BitePlane plane{mean, run > 0 ? rise / run : 0};
    // One row alone would give a plane through its own middle.
    const auto is_clear = [&](Vec3 tooth) { return std::abs(plane.height_over(tooth)) > row_height / 8; };
    return 4 * std::ranges::count_if(teeth, is_clear) > 3 * std::ssize(teeth)
               ? plane
               : BitePlane{mouth - Vec3{0, bite_drop, 0}};
}

/// Whether a shape that leaves the jaw alone moves the vertex. It is then flesh, not tooth.
bool goes_with_lips(const FaceMesh& mesh, const Anatomy& anatomy, std::uint32_t vertex) {
    constexpr float least_motion = 0.015F;
    constexpr std::array lip_shapes{"mouthLeft",       "mouthRight",     "mouthSmileLeft", "mouthSmileRight",
                                    "mouthShrugUpper", "mouthRollLower", "cheekPuff"};
    return std::ranges::any_of(lip_shapes, [&](const char* name) {
        return length(delta_at(mesh.shapes[name].deltas, vertex)) > least_motion * anatomy.frame.eye_distance;
    });
}

/// For a surface that holds both rows: each vertex goes with the row that it is nearer to along the surface.
void split_rows(const FaceMesh& mesh, std::span<const std::uint32_t> vertices, float reach,
                Anatomy& anatomy) {
    std::vector<std::uint32_t> seeds;
    for (const auto* row : {&anatomy.upper_incisors, &anatomy.lower_incisors})
        for (const SurfacePoint& point : *row) seeds.push_back(point.nearest_vertex());
    const auto upper_end = seeds.begin() + std::ssize(anatomy.upper_incisors);
    const auto is_inner = [&](std::uint32_t v) {
        return anatomy.tissues[v] != Tissue::skin && anatomy.tissues[v] != Tissue::tongue;
    };
    const std::vector<PathEnd> paths =
        shortest_paths(mesh.at, anatomy.welding,
                       Neighbours(triangles_where(mesh.rig.triangles, is_inner), anatomy.welding), seeds);

    for (const std::uint32_t v : vertices) {
        if (!is_inner(v) || mesh.hinted[v]) continue;
        const PathEnd path = paths[anatomy.welding.point_of[v]];
        const Vec3 at = mesh.at[v];
        const bool is_lining = anatomy.tissues[v] == Tissue::cavity && goes_with_lips(mesh, anatomy, v);
        if (path.distance > reach || std::abs(at.y - anatomy.mouth.y) > 1.5F * row_height || is_lining)
            anatomy.tissues[v] = Tissue::cavity;
        else
            anatomy.tissues[v] = std::find(seeds.begin(), upper_end, path.seed) != upper_end
                                     ? Tissue::upper_teeth
                                     : Tissue::lower_teeth;
    }
}

void label_rows(const FaceMesh& mesh, const Islands& inside, Anatomy& anatomy) {
    constexpr float past_bite = 0.117F;
    const BitePlane bite = bite_plane(inside, anatomy.mouth);
    for (const Island* island : inside) {
        Bounds front;
        for (const std::uint32_t v : island->vertices)
            if (mesh.at[v].z > island->bounds.max.z - row_height) front.add(mesh.at[v]);
        const bool spans_both = front.max.y > anatomy.mouth.y + past_bite &&
                                front.min.y < anatomy.mouth.y - past_bite && front.size().x > narrowest_row;
        if (spans_both) {
            split_rows(mesh, island->vertices, row_length, anatomy);
            continue;
        }
        for (const std::uint32_t v : island->vertices)
            if (anatomy.tissues[v] == Tissue::other)
                anatomy.tissues[v] =
                    bite.height_over(front.centre()) > 0 ? Tissue::upper_teeth : Tissue::lower_teeth;
    }
}

/// Teeth that are set very high or low all seem one row. If the jaw moves only some, that parts them.
void part_rows_by_motion(const FaceMesh& mesh, const Islands& inside, Anatomy& anatomy) {
    const Shape open = mouth_opening(mesh.asset, mesh.rig, mesh.shapes, anatomy);
    const float least = largest_delta(open) / 10;
    const auto moves = [&](const Island* island) {
        return length(delta_at(open, island->vertices[0])) > least;
    };
    if (std::ranges::all_of(inside, moves) || std::ranges::none_of(inside, moves)) return;
    for (const Island* island : inside)
        for (const std::uint32_t v : island->vertices)
            if (anatomy.tissues[v] == Tissue::upper_teeth || anatomy.tissues[v] == Tissue::lower_teeth)
                anatomy.tissues[v] = moves(island) ? Tissue::lower_teeth : Tissue::upper_teeth;
}

/// A row may stand higher or lower than usual, so once it is known it is probed again by itself.
std::vector<SurfacePoint> front_of_row(const FaceMesh& mesh, const Anatomy& anatomy, Tissue row) {
    const std::vector<std::uint32_t> triangles =
        triangles_where(mesh.rig.triangles, [&](std::uint32_t v) { return anatomy.tissues[v] == row; });
    const float way = row == Tissue::upper_teeth ? 1 : -1;
    std::vector<SurfacePoint> points =
        probe_row(FrontView(anatomy.frame, mesh.rig.positions, triangles), anatomy, way);
    const TriangleTree tree(mesh.at, triangles);
    if (points.empty())
        for (const float x : {-clear_of_bite, 0.0F, clear_of_bite})
            if (const auto hit =
                    tree.closest(anatomy.mouth + Vec3{x, way * clear_of_bite, 0}, 2 * incisor_depth))
                points.push_back(hit->point);
    return points;
}

/// A tongue that is one surface with the lower gums shows as a mound between the back teeth.
void find_tongue_among_gums(const FaceMesh& mesh, const Islands& inside, Anatomy& anatomy) {
    constexpr Vec3 over_tongue{off_midline, 0.2F, -0.55F};
    constexpr float deepest = 0.43F, mound_margin = 0.04F, tip_depth = 0.3F, taper = 0.4F, half_width = 0.22F;
    Islands lower = inside;
    std::erase_if(lower, [&](const Island* island) {
        return island->bounds.centre().y > anatomy.mouth.y + clear_of_bite;
    });
    const TriangleTree gums(mesh.at, triangles_of(lower));
    Vec3 middle = anatomy.mouth + over_tongue;
    auto top = gums.cast(middle, {0, -1, 0}, deepest);
    if (top && !top->is_front) { // That was the palate.
        middle.y -= top->distance + off_midline;
        top = gums.cast(middle, {0, -1, 0}, deepest - top->distance);
    }
    if (!top || !top->is_front || anatomy.lower_incisors.empty()) return;
    for (const std::uint32_t v : mesh.islands[mesh.island_of[top->point.vertices[0]]].vertices) {
        const Vec3 arm = mesh.at[v] - anatomy.mouth;
        const bool is_below_palate = mesh.at[v].y < middle.y - top->distance + mound_margin;
        if (is_below_palate && arm.z < -tip_depth && std::abs(arm.x) < std::min(-taper * arm.z, half_width))
            anatomy.tissues[v] = Tissue::tongue;
    }
}

int joint_of(const FaceMesh& mesh, const Anatomy& anatomy, Tissue tissue) {
    const int node = own_joint(mesh.asset, mesh.rig, anatomy, vertices_of(anatomy, tissue),
                               vertices_of(anatomy, Tissue::upper_teeth));
    // A mesh that only hangs from a joint has that joint above its own node.
    return is_skin_joint(mesh.asset, node) ? node : none;
}

} // namespace

void find_teeth_and_tongue(const FaceMesh& mesh, Anatomy& anatomy) {
    const auto has = [&](Tissue tissue) {
        return std::ranges::find(anatomy.tissues, tissue) != anatomy.tissues.end();
    };
    Islands inside = islands_in_mouth(mesh, anatomy);
    if (!has(Tissue::tongue) && !find_tongue_by_motion(mesh, inside, anatomy))
        find_tongue_by_place(mesh, inside, anatomy);
    std::erase_if(inside, [&](const Island* island) {
        return std::ranges::all_of(island->vertices,
                                   [&](std::uint32_t v) { return anatomy.tissues[v] == Tissue::tongue; });
    });

    const auto probe = [&](std::span<const std::uint32_t> triangles) {
        const FrontView view(anatomy.frame, mesh.rig.positions, triangles);
        anatomy.upper_incisors = probe_row(view, anatomy, 1);
        anatomy.lower_incisors = probe_row(view, anatomy, -1);
    };
    probe(triangles_of(inside));
    label_rows(mesh, inside, anatomy);
    if (has(Tissue::upper_teeth) != has(Tissue::lower_teeth)) part_rows_by_motion(mesh, inside, anatomy);
    mend_tooth_rows(mesh, anatomy);
    if (!has(Tissue::upper_teeth) && !has(Tissue::lower_teeth)) {
        // Teeth that are welded to the head are a part of the cavity.
        probe(triangles_where(mesh.rig.triangles,
                              [&](std::uint32_t v) { return anatomy.tissues[v] == Tissue::cavity; }));
        constexpr std::size_t fewest_probes = 12;
        if (std::min(anatomy.upper_incisors.size(), anatomy.lower_incisors.size()) >= fewest_probes)
            split_rows(mesh, vertices_of(anatomy, Tissue::cavity), welded_row_length, anatomy);
    }
    if (!has(Tissue::tongue)) find_tongue_among_gums(mesh, inside, anatomy);
    anatomy.upper_incisors = front_of_row(mesh, anatomy, Tissue::upper_teeth);
    anatomy.lower_incisors = front_of_row(mesh, anatomy, Tissue::lower_teeth);
    anatomy.teeth_joint = joint_of(mesh, anatomy, Tissue::lower_teeth);
    anatomy.tongue_joint = joint_of(mesh, anatomy, Tissue::tongue);
}

} // namespace morphkit
