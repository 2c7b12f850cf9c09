// Opens sealed eyes along their lids, and sets eyeballs behind them.
#include "base/core/json.hpp"
#include "base/geometry/statistics.hpp"
#include "base/geometry/transform.hpp"
#include "ops/retarget/complete/workpiece.hpp"

namespace morphkit {
namespace {

constexpr float lid_crease_reach = 0.035F;
/// Painted lids that are nearer than this are shut.
constexpr float shut_gap = 0.05F;
/// Sculpted eyes that are shut have a groove where their lids meet, and hardly any above it. Between these
/// two shares of the one in the other, it cannot be told. Three busts and scans gave 0.12, then 0.31 and 1.4.
constexpr float shut_groove_share = 0.17F, open_groove_share = 0.25F;
constexpr float least_groove = 0.002F;      // With less, and no iris, nothing shows an eye at all.
constexpr float least_sculpted_gap = 0.28F; // Of the eye's width.
/// Between the ball and the skin that covers it.
constexpr float lid_thickness = 0.014F;

bool is_between(const Edges& edges, Vec3 at) {
    return at.x > edges.upper.front().x && at.x < edges.upper.back().x &&
           at.y < line_at(edges.upper, at.x).y && at.y > line_at(edges.lower, at.x).y;
}

/// An iris leaves some columns of the eye dark from top to bottom. Lashes on a shut lid leave skin in each.
bool shows_iris(const Workpiece& work, const Edges& edges) {
    constexpr std::uint32_t side_px = 48, window = 8;
    constexpr float iris_share = 0.88F;
    const Vec3 centre = bounds_of(edges.upper).centre();
    const std::optional<Bitmap> albedo = work.albedo(centre, edges.width(), side_px);
    if (!albedo) return false;
    std::vector<float> windows;
    for (std::uint32_t first = window / 2; first + window + window / 2 <= side_px; first += window / 2) {
        std::vector<float> levels;
        for (std::uint32_t i = 0; i < window * side_px; ++i) {
            const std::uint32_t column = first + i % window, row = i / window;
            const Vec3 arm{static_cast<float>(column) / side_px - 0.5F,
                           0.5F - static_cast<float>(row) / side_px, 0};
            if (is_between(edges, centre + arm * edges.width()))
                levels.push_back(albedo->rgba[4 * (row * side_px + column) + 1]);
        }
        windows.push_back(quantile(std::move(levels), 0.75));
    }
    const auto third = std::ssize(windows) / 3;
    const float iris = *std::min_element(windows.begin() + third - 1, windows.end() - third + 1);
    return iris < iris_share * std::ranges::max(windows);
}

/// The mean depths of the grooves along sculpted lids.
struct Grooves {
    float above = 0, below = 0;
    int eyes = 0;
};

/// The model only comes near the lids of a sculpted eye, and makes it too narrow.
void follow_grooves(const Workpiece& work, Edges& edges, Grooves& grooves) {
    Edges snapped = edges;
    ++grooves.eyes;
    grooves.above += snap_to_crease(work, snapped.upper, lid_crease_reach);
    grooves.below += snap_to_crease(work, snapped.lower, lid_crease_reach);
    const float lack = std::max(least_sculpted_gap * edges.width() - snapped.gap(), 0.0F);
    for (std::size_t i = 0; i < edges.upper.size(); ++i) {
        // The corners stay joined.
        const float t = static_cast<float>(i) / static_cast<float>(edges.upper.size() - 1),
                    arch = 4 * t * (1 - t);
        const float share = ramp(arch, 0, 0.6F);
        edges.upper[i] += (snapped.upper[i] - edges.upper[i]) * share + Vec3{0, arch * lack / 2, 0};
        edges.lower[i] += (snapped.lower[i] - edges.lower[i]) * share - Vec3{0, arch * lack / 2, 0};
    }
}

/// Of the spheres that stay behind the skin around the opening, the one that lies nearest to its edges.
Sphere ball_behind(const Workpiece& work, const Edges& edges) {
    constexpr int samples = 12;
    constexpr std::array radii{0.52F, 0.6F, 0.7F};
    constexpr std::array shifts{-0.08F, -0.04F, 0.0F, 0.04F, 0.08F};
    const Vec3 middle = edges.centre();
    std::vector<Vec3> rim = edges.upper;
    rim.insert(rim.end(), edges.lower.begin(), edges.lower.end());
    std::vector<Vec3> cover = rim;
    for (int row = -samples; row <= samples; ++row)
        for (int column = -samples; column <= samples; ++column) {
            const Vec3 at = middle + Vec3{static_cast<float>(column), static_cast<float>(row), 0} *
                                         (radii.back() * edges.width() / samples);
            const auto seen = work.outer_skin.look(at.x, at.y);
            if (seen && seen->z > middle.z - edges.width() && !is_between(edges, at))
                cover.push_back({at.x, at.y, seen->z});
        }
    Sphere best{.error = Bounds::far};
    for (const float radius : radii)
        for (const float shift : shifts) {
            Sphere ball{{middle.x + shift * edges.width(), middle.y, Bounds::far}, radius * edges.width()};
            const float outer = ball.radius + lid_thickness;
            for (const Vec3 at : cover)
                if (const float off = std::hypot(at.x - ball.centre.x, at.y - ball.centre.y); off < outer)
                    ball.centre.z = std::min(ball.centre.z, at.z - std::sqrt(outer * outer - off * off));
            for (const Vec3 at : rim) ball.error += length(at - ball.centre) - ball.radius;
            if (ball.error < best.error) best = ball;
        }
    return best;
}

sample::Part ball_part(const Sphere& ball, std::string name) {
    constexpr std::size_t segments = 24;
    constexpr std::array rings_deg{140, 105, 85, 70, 58, 46, 34, 22, 11};
    sample::Part part{std::move(name)};
    const auto vertex_at = [&](double off, double around) {
        const double across = std::sin(around), up = std::cos(around),
                     spread = std::sin(std::min(off, sample::pi / 2)) / 2;
        return sample::Vertex{to_double(ball.centre) +
                                  Vec3d{std::sin(off) * across, std::sin(off) * up, std::cos(off)} *
                                      double{ball.radius},
                              0.5 + spread * across, 0.5 - spread * up};
    };
    sample::Loop last;
    for (const int degrees : rings_deg) {
        const sample::Loop ring = sample::add_loop(part, segments, [&](std::size_t k) {
            return vertex_at(degrees / degrees_per_radian,
                             2 * sample::pi * static_cast<double>(k) / segments);
        });
        if (last.empty())
            sample::cap(part, {ring.rbegin(), ring.rend()}, vertex_at(sample::pi, 0), sample::Finish::sclera);
        last = last.empty() ? ring : sample::bridge(part, last, ring, sample::Finish::sclera);
    }
    sample::cap(part, last, vertex_at(0, 0), sample::Finish::sclera);
    return part;
}

int add_eye_material(Asset& asset, const std::string& name, const Bitmap& texture) {
    constexpr double roughness = 0.25;
    Json root = parse_kept(asset.kept);
    root["textures"].push_back({{"source", asset.images.size()}});
    asset.images.push_back({name, "image/png", encode_png(texture), "", {ImageRole::base_colour}});
    const Json surface{{"baseColorTexture", {{"index", root["textures"].size() - 1}}},
                       {"metallicFactor", 0},
                       {"roughnessFactor", roughness}};
    asset.materials.push_back({name, dump_kept({{"pbrMetallicRoughness", surface}})});
    asset.kept = dump_kept(root);
    return static_cast<int>(asset.materials.size() - 1);
}

/// The thickness of the lids, from their edges into the ball.
void add_rims(SurfaceEdit& skin, const SurfaceEdit::Loop& hole, const Sphere& ball) {
    constexpr float inside_ball = 0.95F, recess = 0.012F;
    std::vector<Vec3> rim;
    for (const SurfaceEdit::Edge& edge : hole) {
        const Vec3 arm = skin.place_of(edge.from) - ball.centre;
        // Straight back where that meets the ball, so that the opening keeps its size.
        const float radius = inside_ball * ball.radius, off = std::hypot(arm.x, arm.y),
                    kept = std::min(1.0F, 0.93F * radius / off);
        rim.push_back(ball.centre +
                      Vec3{arm.x * kept, arm.y * kept,
                           std::min(arm.z - recess, std::sqrt(radius * radius - off * off * kept * kept))});
    }
    skin.extrude(hole, rim);
}

/// An eye that is a card, or a ball that is no sphere, shows itself just behind the opening.
bool has_something_behind(const Anatomy& face, const Edges& edges) {
    constexpr float deepest_eye = 0.3F;
    const FrontView others(face.at, triangles_where(face.mesh.triangles, [&](std::uint32_t v) {
                               return face.mesh.island_of[v] != face.skin_island;
                           }));
    const Vec3 centre = edges.centre();
    const auto seen = others.look(centre.x, centre.y, centre.z + recess_depth);
    return seen && seen->z > centre.z - deepest_eye;
}

} // namespace

std::string complete_eyes(Workpiece& work, std::array<bool, 2>& is_shut) {
    const Anatomy& face = work.face;
    std::array outlines{work.edges_of(face.eyes[0].lids), work.edges_of(face.eyes[1].lids)};
    Grooves grooves;
    for (std::size_t side = 0; side < 2; ++side)
        if (!face.eyes[side].lids.is_open && !face.eyes[side].lids.is_given &&
            !shows_iris(work, outlines[side]))
            follow_grooves(work, outlines[side], grooves);
    const bool are_both_shut = grooves.eyes == 2 && (grooves.above < shut_groove_share * grooves.below ||
                                                     grooves.below < least_groove);
    for (std::size_t side = 0; side < 2; ++side) {
        const Outline& lids = face.eyes[side].lids;
        const std::string which = side == 0 ? "left" : "right", name = side == 0 ? "EyeLeft" : "EyeRight";
        if (lids.is_guessed)
            return "the eyes are one surface with the skin, and nothing shows where their lids are";
        if (!are_both_shut && grooves.eyes == 2 && grooves.above < open_groove_share * grooves.below)
            return "it cannot be told whether the eyes are open or shut; move a landmark of each eye to say "
                   "that it is open";
        const Edges& edges = outlines[side];
        const bool has_ball = !face.eyes[side].turning.empty();
        if (lids.is_open && (has_ball || has_something_behind(face, edges))) continue;
        is_shut[side] = !lids.is_open && (has_ball || are_both_shut || edges.gap() < shut_gap);
        if (is_shut[side]) continue;
        const Sphere ball = ball_behind(work, edges);
        if (!lids.is_open) {
            const SurfaceEdit::Loop hole = carve(work.skin, edges);
            if (hole.empty())
                return "the " + which + " eye could not be cut open: the skin has holes or overlaps there";
            add_rims(work.skin, hole, ball);
            work.changes.push_back("cut the " + which + " eye open, and gave its lids rims");
        }
        work.add_part(
            ball_part(ball, name), work.nose_bridge(),
            add_eye_material(work.asset, name, eyeball_texture(work, lids.is_open ? Edges{} : edges, ball)));
        work.changes.push_back("added the " + which + " eyeball");
    }
    return "";
}

} // namespace morphkit
