#include "face/find_anatomy.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "face/face.hpp"
#include "face/find_frame.hpp"
#include "face/survey.hpp"
#include "geometry/near_seams.hpp"
#include "rig/shapes.hpp"

namespace morphkit {
namespace {

/// In eye distances. Compression rounds the two sides of a seam differently, by less than this.
constexpr float seam_tolerance = 0.004F;

constexpr std::array<std::pair<std::string_view, Tissue>, 7> roles{{{"skin", Tissue::skin},
                                                                    {"eyes", Tissue::eyeball},
                                                                    {"upper-teeth", Tissue::upper_teeth},
                                                                    {"lower-teeth", Tissue::lower_teeth},
                                                                    {"tongue", Tissue::tongue},
                                                                    {"attachments", Tissue::attachment},
                                                                    {"other", Tissue::other}}};

Tissue tissue_of_role(const std::string& role) {
    const auto* entry = std::ranges::find(roles, role, [](const auto& known) { return known.first; });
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

void weld_still_seams(const FlatRig& rig, const FaceShapes& shapes, Anatomy& anatomy) {
    const std::vector<Seam> seams = find_near_seams(rig.positions, rig.triangles);
    const float tolerance = seam_tolerance * anatomy.frame.eye_distance;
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
    std::vector<Seam> shut;
    for (std::size_t s = 0; s < seams.size(); ++s)
        (parts[s] ? anatomy.parting_seams : shut).push_back(seams[s]);
    anatomy.welding = weld_seams(shut, rig.positions.size());
}

void gather_islands(Survey& survey, const Anatomy& anatomy) {
    Welding islands = find_islands(survey.rig.triangles, anatomy.welding);
    survey.islands.resize(islands.point_count);
    survey.island_of = std::move(islands.point_of);
    for (std::uint32_t v = 0; v < survey.rig.positions.size(); ++v) {
        Island& island = survey.islands[survey.island_of[v]];
        island.vertices.push_back(v);
        island.bounds.add(survey.at.emplace_back(anatomy.frame.to_face(survey.rig.positions[v])));
    }
    for (const std::uint32_t v : survey.rig.triangles)
        survey.islands[survey.island_of[v]].triangles.push_back(v);
}

/// The skin is the island that the most shapes act on most. Where others carry on from its open edges,
/// as a neck or the far side of a crack does, they are skin too.
void find_skin(const Survey& survey, std::span<const Vec3> areas, Anatomy& anatomy) {
    std::vector<double> votes(survey.islands.size());
    for (const FaceShape& shape : survey.shapes.all) {
        const auto work_at = [&](std::size_t i) {
            return double{length(shape.deltas.positions[i])} * length(areas[shape.deltas.vertices[i]]);
        };
        double total = 0;
        for (std::size_t i = 0; i < shape.deltas.vertices.size(); ++i) total += work_at(i);
        for (std::size_t i = 0; total > 0 && i < shape.deltas.vertices.size(); ++i)
            if (!survey.hinted[shape.deltas.vertices[i]])
                votes[survey.island_of[shape.deltas.vertices[i]]] += work_at(i) / total;
    }
    // A thick beard or a set of teeth can outvote the skin on a rig made for speech, but is never as tall.
    for (std::size_t i = 0; i < votes.size(); ++i)
        if (survey.islands[i].bounds.max.y < anatomy.mouth.y / 4) votes[i] /= 10;
    // With hints and no shapes, it is the island that comes nearest to the eyes and the mouth together.
    const bool has_votes = std::ranges::max(votes) > 0;
    for (std::size_t i = 0; i < votes.size() && !has_votes; ++i)
        for (const Vec3 place : {anatomy.eyes[0].centre, anatomy.eyes[1].centre, anatomy.mouth}) {
            float nearest = Bounds::far;
            for (const std::uint32_t v : survey.islands[i].triangles)
                nearest = std::min(nearest, length(survey.at[v] - place));
            votes[i] -= nearest;
        }
    if (std::ranges::find(survey.hinted, Tissue::skin) == survey.hinted.end())
        label(survey.islands[std::ranges::max_element(votes) - votes.begin()].vertices, Tissue::skin,
              anatomy);
    for (std::uint32_t v = 0; v < survey.hinted.size(); ++v)
        anatomy.tissues[v] = survey.hinted[v].value_or(anatomy.tissues[v]);

    for (const Seam& crack : anatomy.parting_seams)
        for (const auto& [from, to] :
             {std::pair(crack.here[0], crack.there[0]), std::pair(crack.there[0], crack.here[0])}) {
            const Island& island = survey.islands[survey.island_of[to]];
            const bool is_large = length(island.bounds.size()) > 1.5F;
            if (anatomy.tissues[from] == Tissue::skin && is_large && survey.is_free(island, anatomy))
                label(island.vertices, Tissue::skin, anatomy);
        }
}

} // namespace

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

std::optional<Anatomy> find_anatomy(const Asset& asset, const FlatRig& rig, const FaceShapes& shapes,
                                    const AnatomyHints& hints) {
    if (rig.triangles.empty()) return std::nullopt;
    const std::vector<Vec3> areas = vertex_areas(rig.positions, rig.triangles);
    std::optional<Anatomy> anatomy = find_frame(rig, shapes, areas, hints);
    if (!anatomy) return std::nullopt;

    weld_still_seams(rig, shapes, *anatomy);
    anatomy->tissues.assign(rig.positions.size(), Tissue::other);
    Survey survey{asset, rig, shapes};
    survey.hinted = hinted_tissues(asset, rig, hints);
    gather_islands(survey, *anatomy);
    find_skin(survey, areas, *anatomy);
    if (!anatomy->is_size_estimated) find_eyes(survey, *anatomy);
    find_lips(survey, *anatomy);
    // A frame that was guessed from the mouth alone, and has no chin under it, was a bad guess.
    if (anatomy->is_size_estimated && !anatomy->chin) return std::nullopt;
    find_teeth_and_tongue(survey, *anatomy);
    find_attachments(survey, *anatomy);
    return anatomy;
}

} // namespace morphkit
