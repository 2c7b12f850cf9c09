#include "face/trace/find_anatomy.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "face/face.hpp"
#include "face/face_mesh.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

/// In eye distances. Compression rounds the two sides of a seam differently, by less than this.
constexpr float seam_tolerance = 0.004F;
/// Around the middle of the mouth: where lips that end in two open edges may pass for a seam.
constexpr Bounds lip_line{{-0.6F, -0.2F, -0.4F}, {0.6F, 0.2F, 1}};
/// Around the middle of an eye: where the rim of a cap that stands for the eyeball, or of an anime eye's
/// white, may pass for a seam.
constexpr Bounds eye_rim{{-0.42F, -0.3F, -0.45F}, {0.42F, 0.3F, 0.45F}};
/// Across. What is smaller beyond a crack is a tooth or an eye, not more skin.
constexpr float least_skin_size = 1.7F;

constexpr std::array<std::pair<std::string_view, Tissue>, 7> roles{{{"skin", Tissue::skin},
                                                                    {"eyes", Tissue::eyeball},
                                                                    {"upper-teeth", Tissue::upper_teeth},
                                                                    {"lower-teeth", Tissue::lower_teeth},
                                                                    {"tongue", Tissue::tongue},
                                                                    {"attachments", Tissue::attachment},
                                                                    {"other", Tissue::other}}};

Tissue tissue_of_role(const std::string& role) {
    const auto entry = std::ranges::find(roles, role, [](const auto& known) { return known.first; });
    if (entry == roles.end())
        fail("anatomy: \"{}\" is unknown; the nearest is \"{}\"", role, nearest_match(role, hint_roles()));
    return entry->second;
}

/// Returns whether the glob matched anything.
bool apply_hint(const Asset& asset, const FlatRig& rig, const std::string& glob, Tissue tissue,
                std::vector<std::optional<Tissue>>& hinted) {
    bool has_match = false;
    for (const FlatPart& part : rig.parts) {
        if (!matches_glob(part.name, glob) && !matches_glob(asset.meshes[part.mesh].name, glob)) continue;
        std::fill_n(hinted.begin() + part.first_vertex, part.vertex_count, tissue);
        has_match = true;
    }
    if (has_match) return true;
    for (std::size_t corner = 0; corner < rig.triangles.size(); ++corner) {
        const int material = rig.triangle_materials[corner / 3];
        if (material == none || !matches_glob(asset.materials[material].name, glob)) continue;
        hinted[rig.triangles[corner]] = tissue;
        has_match = true;
    }
    return has_match;
}

std::vector<std::optional<Tissue>> hinted_tissues(const Asset& asset, const FlatRig& rig,
                                                  const AnatomyHints& hints) {
    std::vector<std::optional<Tissue>> hinted(rig.positions.size());
    for (const auto& [role, globs] : hints.parts)
        for (const std::string& glob : globs) apply_hint(asset, rig, glob, tissue_of_role(role), hinted);
    return hinted;
}

/// For each seam, whether some shape opens it.
std::vector<bool> parted_by_shapes(const FlatRig& rig, const FaceShapes& shapes, std::span<const Seam> seams,
                                   float eye_distance) {
    const float tolerance = seam_tolerance * eye_distance;
    std::vector<bool> parts(seams.size());
    for (const FaceShape& shape : shapes.all) {
        if (shape.peak == 0) continue;
        const std::vector<Vec3> deltas =
            dense_deltas(shape.deltas, shape.deltas.positions, rig.positions.size());
        for (std::size_t s = 0; s < seams.size(); ++s)
            for (const std::size_t end : {0, 1})
                if (const Vec3 gap = deltas[seams[s].here[end]] - deltas[seams[s].there[end]];
                    dot(gap, gap) > tolerance * tolerance)
                    parts[s] = true;
    }
    return parts;
}

/// For each seam, whether a lone polygon lies on either side. On a flat-shaded head every edge is such a
/// seam, and says nothing about where it parts.
std::vector<bool> between_facets(const FlatRig& rig, std::span<const Seam> seams) {
    constexpr std::uint32_t most_corners = 6;
    const Welding pieces = find_islands(rig.triangles, unwelded(rig.positions.size()));
    std::vector<std::uint32_t> sizes(pieces.point_count);
    for (const std::uint32_t piece : pieces.point_of) ++sizes[piece];
    std::vector<bool> is_between;
    for (const Seam& seam : seams)
        is_between.push_back(std::min(sizes[pieces.point_of[seam.here[0]]],
                                      sizes[pieces.point_of[seam.there[0]]]) <= most_corners);
    return is_between;
}

bool runs_along_lips(const FlatRig& rig, const Anatomy& anatomy, const Seam& seam) {
    const Vec3 a = anatomy.frame.to_face(rig.positions[seam.here[0]]) - anatomy.mouth,
               b = anatomy.frame.to_face(rig.positions[seam.here[1]]) - anatomy.mouth;
    return lip_line.contains(a) && std::abs(a.x - b.x) > std::abs(a.y - b.y);
}

bool runs_round_eye(const FlatRig& rig, const Anatomy& anatomy, const Eye& eye, const Seam& seam) {
    return std::ranges::all_of(seam.here, [&](std::uint32_t v) {
        return eye_rim.contains(anatomy.frame.to_face(rig.positions[v]) - eye.centre);
    });
}

/// Anime lashes are often fins that are sewn to a lid along one edge, and stand out before it. This opens
/// their seams, so that they ride on the lid and are not taken for it.
void unsew_lashes(const FlatRig& rig, const FaceFrame& frame, std::span<const Seam> seams,
                  std::vector<bool>& parted) {
    constexpr Bounds around_eyes{{-1.9F, -0.7F, -0.9F}, {1.9F, 0.8F, 0.9F}};
    constexpr float most_sewn = 0.6F, least_jut = 0.05F;
    const Welding pieces = find_islands(rig.triangles, unwelded(rig.positions.size()));
    struct Piece {
        Bounds whole, sewn;
        std::set<std::uint32_t> sewn_vertices;
        float border = -2; ///< Edges, by Euler's formula for a disc.
    };
    std::map<std::uint32_t, Piece> near;
    for (const Seam& seam : seams)
        for (const std::uint32_t v : {seam.here[0], seam.here[1], seam.there[0], seam.there[1]})
            if (const Vec3 at = frame.to_face(rig.positions[v]); around_eyes.contains(at)) {
                near[pieces.point_of[v]].sewn.add(at);
                near[pieces.point_of[v]].sewn_vertices.insert(v);
            }
    for (std::uint32_t v = 0; v < rig.positions.size(); ++v)
        if (const auto piece = near.find(pieces.point_of[v]); piece != near.end()) {
            piece->second.whole.add(frame.to_face(rig.positions[v]));
            piece->second.border += 2;
        }
    for (std::size_t i = 0; i < rig.triangles.size(); i += 3)
        if (const auto piece = near.find(pieces.point_of[rig.triangles[i]]); piece != near.end())
            --piece->second.border;
    std::erase_if(near, [&](const auto& entry) {
        const auto& [whole, sewn, sewn_vertices, border] = entry.second;
        return !around_eyes.contains(whole) ||
               static_cast<float>(sewn_vertices.size()) > most_sewn * border ||
               whole.max.z < sewn.max.z + least_jut;
    });
    for (std::size_t s = 0; s < seams.size(); ++s)
        if (near.contains(pieces.point_of[seams[s].here[0]]) ||
            near.contains(pieces.point_of[seams[s].there[0]]))
            parted[s] = true;
}

/// Zero unless the lids open on something.
float eye_area(const FlatRig& rig, const FaceFrame& frame, const Eye& eye) {
    const auto at = [&](const SurfacePoint& point) { return frame.to_face(point.in(rig.positions)); };
    float area = 0;
    for (std::size_t i = 1; i < eye.lids.contacts.size() && !eye.ball.empty(); ++i)
        area += (at(eye.lids.contacts[i].upper).x - at(eye.lids.contacts[i - 1].upper).x) *
                (at(eye.lids.contacts[i].upper).y - at(eye.lids.contacts[i].lower).y);
    return area;
}

/// The skin is the island that the most shapes act on most. Where others carry on from its open edges,
/// as a neck or the far side of a crack does, they are skin too.
void find_skin(const FaceMesh& mesh, Anatomy& anatomy) {
    const std::vector<Vec3> areas = vertex_areas(mesh.at, mesh.rig.triangles);
    std::vector<double> votes(mesh.islands.size());
    for (const FaceShape& shape : mesh.shapes.all) {
        if (shape.standard->group == ShapeGroup::tongue) continue;
        const auto work_at = [&](std::size_t i) {
            return double{length(shape.deltas.positions[i])} * length(areas[shape.deltas.vertices[i]]);
        };
        double total = 0;
        for (std::size_t i = 0; i < shape.deltas.vertices.size(); ++i) total += work_at(i);
        for (std::size_t i = 0; total > 0 && i < shape.deltas.vertices.size(); ++i)
            if (!mesh.hinted[shape.deltas.vertices[i]])
                votes[mesh.island_of[shape.deltas.vertices[i]]] += work_at(i) / total;
    }
    // A thick beard or a set of teeth can outvote the skin on a rig made for speech, but does not reach from
    // the chin to the eyes.
    constexpr double outvoted = 1e-3;
    for (std::size_t i = 0; i < votes.size(); ++i)
        if (const Bounds& bounds = mesh.islands[i].bounds; bounds.max.y < 0 || bounds.min.y > anatomy.mouth.y)
            votes[i] *= outvoted;
    // With no shapes, it is the island that comes nearest to the eyes and the mouth together.
    const bool has_votes = std::ranges::max(votes) > 0;
    for (std::size_t i = 0; i < votes.size() && !has_votes; ++i)
        for (const Vec3 place : {anatomy.eyes[0].centre, anatomy.eyes[1].centre, anatomy.mouth}) {
            float nearest = Bounds::far;
            for (const std::uint32_t v : mesh.islands[i].triangles)
                nearest = std::min(nearest, length(mesh.at[v] - place));
            votes[i] -= nearest;
        }
    if (std::ranges::find(mesh.hinted, Tissue::skin) == mesh.hinted.end())
        label(mesh.islands[std::ranges::max_element(votes) - votes.begin()].vertices, Tissue::skin, anatomy);
    for (std::uint32_t v = 0; v < mesh.hinted.size(); ++v)
        anatomy.tissues[v] = mesh.hinted[v].value_or(anatomy.tissues[v]);

    for (const Seam& crack : anatomy.parting_seams)
        for (const auto& [from, to] :
             {std::pair(crack.here[0], crack.there[0]), std::pair(crack.there[0], crack.here[0])}) {
            const Island& island = mesh.islands[mesh.island_of[to]];
            const bool is_large = length(island.bounds.size()) > least_skin_size;
            if (anatomy.tissues[from] == Tissue::skin && is_large && mesh.is_free(island, anatomy))
                label(island.vertices, Tissue::skin, anatomy);
        }
}

} // namespace

FaceMesh face_mesh(const Asset& asset, const FlatRig& rig, const FaceShapes& shapes, const Anatomy& anatomy) {
    std::vector<Vec3> at = rig.positions;
    for (Vec3& place : at) place = anatomy.frame.to_face(place);
    return {welded_mesh(at, rig.triangles, anatomy.welding), asset, rig, shapes, at,
            std::vector<std::optional<Tissue>>(at.size())};
}

std::vector<std::string> hint_roles() {
    std::vector<std::string> names;
    names.reserve(roles.size());
    for (const auto& role : roles) names.emplace_back(role.first);
    return names;
}

void check_anatomy_hints(const Asset& asset, const FlatRig& rig, const AnatomyHints& hints) {
    std::vector<std::optional<Tissue>> hinted(rig.positions.size());
    for (const auto& [role, globs] : hints.parts)
        for (const std::string& glob : globs)
            if (!apply_hint(asset, rig, glob, tissue_of_role(role), hinted))
                fail("anatomy: {}: no node, mesh or material is called \"{}\"", role, glob);
}

Anatomy find_anatomy(const Asset& asset, const FlatRig& rig, const FaceShapes& shapes,
                     std::span<const Seam> seams, const Placement& placement, const AnatomyHints& hints) {
    const auto traced = [&](const std::vector<bool>& is_open) {
        Anatomy anatomy{placement.frame, placement.is_size_estimated};
        anatomy.mouth = placement.mouth;
        anatomy.eyes[0].centre = {0.5F, 0, 0};
        anatomy.eyes[1].centre = {-0.5F, 0, 0};
        std::vector<Seam> shut;
        for (std::size_t s = 0; s < seams.size(); ++s)
            (is_open[s] ? anatomy.parting_seams : shut).push_back(seams[s]);
        anatomy.welding = weld_seams(shut, rig.positions.size());
        anatomy.tissues.assign(rig.positions.size(), Tissue::other);
        FaceMesh mesh = face_mesh(asset, rig, shapes, anatomy);
        mesh.hinted = hinted_tissues(asset, rig, hints);
        find_skin(mesh, anatomy);
        if (!anatomy.is_size_estimated) find_eyes(mesh, anatomy);
        find_lips(mesh, anatomy);
        find_teeth_and_tongue(mesh, anatomy);
        find_attachments(mesh, anatomy);
        for (Outline* outline : anatomy.outlines()) outline->is_open = !outline->contacts.empty();
        return anatomy;
    };
    std::vector<bool> parted = parted_by_shapes(rig, shapes, seams, placement.frame.eye_distance);
    const bool has_blinks = shapes["eyeBlinkLeft"].peak > 0 || shapes["eyeBlinkRight"].peak > 0;
    if (!has_blinks) unsew_lashes(rig, placement.frame, seams, parted);
    Anatomy anatomy = traced(parted);
    std::vector<bool> is_between_facets;
    const auto with_opened = [&](const auto& is_opened) {
        if (is_between_facets.empty()) is_between_facets = between_facets(rig, seams);
        std::vector<bool> more = parted;
        for (std::size_t s = 0; s < seams.size(); ++s)
            if (!is_between_facets[s] && is_opened(seams[s])) more[s] = true;
        return more;
    };
    const std::vector<bool> sewn = parted;
    for (std::size_t side = 0; side < 2 && !has_blinks; ++side) {
        constexpr float as_wide = 0.9F;
        const Eye& eye = anatomy.eyes[side];
        const auto is_suspect = [&](const Seam& seam) {
            return !eye.sphere && runs_round_eye(rig, anatomy, eye, seam);
        };
        if (with_opened(is_suspect) == parted) continue;
        const Anatomy unsewn = traced(with_opened(is_suspect));
        if (unsewn.eyes[side].ball.size() <= eye.ball.size() ||
            eye_area(rig, anatomy.frame, unsewn.eyes[side]) <= as_wide * eye_area(rig, anatomy.frame, eye))
            continue;
        parted = with_opened([&](const Seam& seam) {
            return is_suspect(seam) && (unsewn.tissues[seam.here[0]] == Tissue::eyeball) !=
                                           (unsewn.tissues[seam.there[0]] == Tissue::eyeball);
        });
        anatomy = traced(parted);
    }
    // What comes loose at one eye alone is only a piece of the UV layout.
    if (parted != sewn && anatomy.eyes[0].ball.empty() != anatomy.eyes[1].ball.empty())
        anatomy = traced(parted = sewn);
    if (!anatomy.lips.contacts.empty() || shapes["jawOpen"].peak > 0 || shapes["viseme_aa"].peak > 0)
        return anatomy;
    const std::vector<bool> with_lips =
        with_opened([&](const Seam& seam) { return runs_along_lips(rig, anatomy, seam); });
    if (with_lips == parted) return anatomy;
    Anatomy unsewn = traced(with_lips);
    return unsewn.lips.contacts.empty() ? anatomy : unsewn;
}

} // namespace morphkit
