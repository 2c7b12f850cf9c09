// Two connected surfaces have one topology if a walk over their triangles, begun from one pair of edges,
// never disagrees. The walk keeps the winding, so a face cannot be matched to its mirror image.
#include <map>
#include <unordered_map>

#include "ops/retarget/correspondence.hpp"

namespace morphkit {
namespace {

constexpr std::uint32_t absent = ~0U;
/// Exporters may cut quads along either diagonal, which changes at most a third of the edges.
constexpr double shared_edge_share = 0.6;
constexpr std::size_t most_starts = 2000;

std::size_t next_corner(std::size_t corner) {
    return corner - corner % 3 + (corner + 1) % 3;
}

std::uint64_t edge_key(std::uint32_t a, std::uint32_t b) {
    return std::uint64_t{a} << 32U | b;
}

SurfacePoint at_vertex(std::uint32_t v) {
    return {{v, v, v}, {1, 0, 0}};
}

/// Each vertex's number in its source file, where there is one mesh and it says; else its own.
std::vector<std::uint32_t> source_numbers(const Asset& asset, const FlatRig& rig) {
    std::vector<std::uint32_t> numbers;
    for (const FlatPart& part : rig.parts) {
        const VertexSet& set = asset.meshes[part.mesh].vertex_sets[part.vertex_set];
        if (set.source_points.empty() || part.mesh != rig.parts[0].mesh)
            return unwelded(rig.positions.size()).point_of;
        numbers.insert(numbers.end(), set.source_points.begin(), set.source_points.end());
    }
    return numbers;
}

std::vector<std::uint64_t> sorted_edges(const FlatRig& rig, std::span<const std::uint32_t> numbers) {
    std::vector<std::uint64_t> edges;
    edges.reserve(rig.triangles.size());
    for (std::size_t corner = 0; corner < rig.triangles.size(); ++corner)
        edges.push_back(
            edge_key(numbers[rig.triangles[corner]], numbers[rig.triangles[next_corner(corner)]]));
    std::ranges::sort(edges);
    return edges;
}

Places match_by_number(const FlatRig& donor, std::span<const std::uint32_t> theirs, const FlatRig& head,
                       std::span<const std::uint32_t> ours) {
    if (donor.triangles.size() != head.triangles.size() || std::ranges::max(theirs) != std::ranges::max(ours))
        return {};
    const std::vector<std::uint64_t> a = sorted_edges(donor, theirs), b = sorted_edges(head, ours);
    std::vector<std::uint64_t> shared;
    std::ranges::set_intersection(a, b, std::back_inserter(shared));
    if (static_cast<double>(shared.size()) < shared_edge_share * static_cast<double>(a.size())) return {};
    std::vector<std::uint32_t> vertex_of(std::ranges::max(theirs) + std::size_t{1}, absent);
    for (std::uint32_t v = 0; v < theirs.size(); ++v)
        vertex_of[theirs[v]] = std::min(vertex_of[theirs[v]], v);
    Places places(ours.size());
    for (std::size_t v = 0; v < ours.size(); ++v)
        if (vertex_of[ours[v]] != absent) places[v] = at_vertex(vertex_of[ours[v]]);
    return places;
}

/// A piece, ready to be walked.
struct Web {
    std::span<const std::uint32_t> corners;
    std::vector<std::uint32_t> across; ///< For the edge that leaves each corner, the one that runs back.
    std::vector<std::uint64_t> looks;  ///< The valences around each corner's triangle.

    explicit Web(const Island& piece) : corners(piece.triangles) {
        std::unordered_map<std::uint64_t, std::uint32_t> corner_of;
        std::unordered_map<std::uint32_t, std::uint64_t> valences;
        for (std::uint32_t c = 0; c < corners.size(); ++c) {
            // An edge that three triangles share leads nowhere.
            if (const auto [entry, is_new] =
                    corner_of.emplace(edge_key(corners[c], corners[next_corner(c)]), c);
                !is_new)
                entry->second = absent;
            ++valences[corners[c]];
        }
        for (std::size_t c = 0; c < corners.size(); ++c) {
            const std::uint32_t a = corners[c], b = corners[next_corner(c)];
            const auto back = corner_of.find(edge_key(b, a));
            across.push_back(back == corner_of.end() || corner_of[edge_key(a, b)] == absent ? absent
                                                                                            : back->second);
            looks.push_back(valences[a] << 40U | valences[b] << 20U |
                            valences[corners[next_corner(next_corner(c))]]);
        }
    }
};

using VertexPairs = std::map<std::uint32_t, std::uint32_t>;

/// The donor's vertex for each of the head's that the walk reaches. Empty if they disagree.
VertexPairs walk(const Web& head, std::size_t head_start, const Web& donor, std::size_t donor_start) {
    VertexPairs pairs;
    std::vector<bool> is_seen(head.corners.size() / 3);
    std::vector<std::pair<std::size_t, std::size_t>> waiting{{head_start, donor_start}};
    for (std::size_t i = 0; i < waiting.size(); ++i) {
        auto [ours, theirs] = waiting[i];
        if (is_seen[ours / 3]) continue;
        is_seen[ours / 3] = true;
        for (int k = 0; k < 3; ++k, ours = next_corner(ours), theirs = next_corner(theirs)) {
            if (head.looks[ours] != donor.looks[theirs] ||
                (head.across[ours] == absent) != (donor.across[theirs] == absent) ||
                pairs.emplace(head.corners[ours], donor.corners[theirs]).first->second !=
                    donor.corners[theirs])
                return {};
            if (head.across[ours] != absent) waiting.emplace_back(head.across[ours], donor.across[theirs]);
        }
    }
    return pairs;
}

/// Of the walks that agree, as several do on a sphere, the one that `misfit` likes best.
template <typename Misfit>
VertexPairs match_piece(const Island& head_piece, const Island& donor_piece, const Misfit& misfit) {
    const Web head(head_piece), donor(donor_piece);
    std::map<std::uint64_t, std::size_t> counts;
    for (const std::uint64_t look : head.looks) ++counts[look];
    const std::size_t start =
        std::ranges::min_element(head.looks, {}, [&](std::uint64_t look) { return counts[look]; }) -
        head.looks.begin();
    VertexPairs best;
    for (std::size_t corner = 0, tries = 0; corner < donor.corners.size() && tries < most_starts; ++corner) {
        if (donor.looks[corner] != head.looks[start]) continue;
        ++tries;
        VertexPairs pairs = walk(head, start, donor, corner);
        if (2 * pairs.size() > head_piece.point_count && (best.empty() || misfit(pairs) < misfit(best)))
            best = std::move(pairs);
    }
    return best;
}

Places match_by_walking(const FlatRig& donor_rig, const WeldedMesh& donor, const FlatRig& head_rig,
                        const WeldedMesh& head) {
    std::vector<const Island*> pieces;
    for (const Island& piece : head.islands)
        if (!piece.triangles.empty()) pieces.push_back(&piece);
    std::ranges::stable_sort(pieces, std::greater{},
                             [](const Island* piece) { return piece->triangles.size(); });
    std::multimap<std::pair<std::size_t, std::size_t>, const Island*> by_size;
    for (const Island& piece : donor.islands)
        by_size.emplace(std::pair(piece.point_count, piece.triangles.size()), &piece);

    // The first piece to match tells where the others should be, which decides between twins such as the
    // eyes.
    std::optional<GradientField> guide;
    Vec3 head_centre = bounds_of(head_rig.positions).centre(),
         donor_centre = bounds_of(donor_rig.positions).centre();
    const auto to_donor = [&](Vec3 p) {
        return donor_centre + (guide ? guide->at(head_centre)(p - head_centre) : p - head_centre);
    };
    const auto misfit = [&](const VertexPairs& pairs) {
        float sum = 0;
        for (const auto& [ours, theirs] : pairs)
            sum += length(to_donor(head_rig.positions[ours]) - donor_rig.positions[theirs]);
        return sum;
    };
    Places places(head_rig.positions.size());
    for (const Island* piece : pieces) {
        const auto [first, end] = by_size.equal_range({piece->point_count, piece->triangles.size()});
        const Vec3 expected = to_donor(bounds_of(head_rig.positions, piece->vertices).centre());
        const auto twin = std::ranges::min_element(first, end, {}, [&](const auto& entry) {
            return length(bounds_of(donor_rig.positions, entry.second->vertices).centre() - expected);
        });
        if (twin == end) continue;
        std::vector<Vec3> from, to;
        for (const auto& [ours, theirs] : match_piece(*piece, *twin->second, misfit)) {
            places[ours] = at_vertex(theirs);
            from.push_back(head_rig.positions[ours]);
            to.push_back(donor_rig.positions[theirs]);
        }
        if (from.empty()) continue;
        by_size.erase(twin);
        if (guide) continue;
        guide.emplace(from, to);
        head_centre = bounds_of(from).centre();
        donor_centre = bounds_of(to).centre();
    }
    for (std::size_t v = 0; v < places.size(); ++v) places[v] = places[head.same_as[v]];
    return places;
}

} // namespace

Places match_topology(const Asset& donor, const FlatRig& donor_rig, const WeldedMesh& donor_mesh,
                      const Asset& head, const FlatRig& head_rig, const WeldedMesh& head_mesh) {
    Places places = match_by_number(donor_rig, source_numbers(donor, donor_rig), head_rig,
                                    source_numbers(head, head_rig));
    if (places.empty())
        places = match_by_number(donor_rig, unwelded(donor_rig.positions.size()).point_of, head_rig,
                                 unwelded(head_rig.positions.size()).point_of);
    return places.empty() ? match_by_walking(donor_rig, donor_mesh, head_rig, head_mesh) : places;
}

} // namespace morphkit
