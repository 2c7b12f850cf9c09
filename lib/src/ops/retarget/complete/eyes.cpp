// Grafts lids onto sealed eyes, and sets eyeballs behind them.
#include "base/geometry/statistics.hpp"
#include "base/geometry/transform.hpp"
#include "ops/retarget/complete/creases.hpp"
#include "ops/retarget/complete/stages.hpp"
#include "ops/retarget/complete/templates.hpp"

namespace morphkit {
namespace {

constexpr float lid_crease_reach = 0.035F;
/// Painted lids that are nearer than this are shut.
constexpr float shut_gap = 0.05F;
/// See `openness_of`. Four shut heads gave up to 0.24, and five open ones 0.27 or more.
constexpr float surely_shut = 0.245F, surely_open = 0.26F;
constexpr float least_groove = 0.002F; // With less, and no iris, nothing shows an eye at all.
/// Of the eye's width.
constexpr float least_sculpted_gap = 0.28F, opened_gap = 0.33F;
/// How far a graft reaches beside, above and below an eye.
constexpr Vec3 lid_reach{0.075F, 0.13F, 0.1F};

/// An iris leaves some columns of the eye dark from top to bottom. Lashes on a shut lid leave skin in each.
bool shows_iris(const Albedo& albedo, const Edges& edges) {
    constexpr int windows = 9, samples = 12;
    constexpr float iris_share = 0.88F;
    std::vector<float> levels;
    for (int window = 0; window < windows; ++window) {
        std::vector<float> greens;
        for (int i = 0; i < samples * samples; ++i) {
            const int column = i % samples, row = i / samples;
            const float x = edges.upper.front().x +
                            edges.width() *
                                (static_cast<float>(window + 1) + 2 * static_cast<float>(column) / samples) /
                                (windows + 3);
            const float y = std::lerp(line_at(edges.lower, x).y, line_at(edges.upper, x).y,
                                      (static_cast<float>(row) + 0.5F) / samples);
            greens.push_back(albedo.at(x, y).y);
        }
        levels.push_back(quantile(std::move(greens), 0.75));
    }
    return *std::min_element(levels.begin() + 2, levels.end() - 2) < iris_share * std::ranges::max(levels);
}

/// The mean depths of the grooves along sculpted lids.
struct Grooves {
    float above = 0, below = 0;
    float roundness = 0; ///< The sum of the eyes' heights over their widths, as the model saw them.
    int eyes = 0;
};

/// The model draws a shut eye nearly as high as an open one, but a shut one also lacks the upper groove.
float openness_of(const Grooves& grooves) {
    constexpr float worth_of_groove = 0.05F;
    if (grooves.eyes < 2) return 1;
    if (grooves.below < least_groove) return 0;
    return grooves.roundness / 2 + worth_of_groove * std::clamp(grooves.above / grooves.below, 0.0F, 1.0F);
}

/// The model only comes near the lids of a sculpted eye, and makes it too narrow.
void follow_grooves(const Workpiece& work, Edges& edges, Grooves& grooves) {
    Edges snapped = edges;
    ++grooves.eyes;
    grooves.roundness += edges.gap() / edges.width();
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

/// Snapping may move the lids anywhere but at the corners, where they must meet.
void join_corners(Edges& edges) {
    constexpr float least_gap = 0.35F; // Against an arch of the middle's height.
    const std::size_t last = edges.upper.size() - 1;
    const float gap = edges.gap();
    for (std::size_t i = 0; i <= last; ++i) {
        const float t = static_cast<float>(i) / static_cast<float>(last), arch = 4 * t * (1 - t);
        const float own = edges.upper[i].y - edges.lower[i].y,
                    change = std::clamp(own, least_gap * gap * arch,
                                        std::max(1.2F * gap * std::pow(arch, 0.6F), least_gap * gap * arch)) -
                             own;
        edges.upper[i].y += change / 2;
        edges.lower[i].y -= change / 2;
    }
}

/// Raises the upper lid from the line where shut lids meet.
void open_up(const Workpiece& work, Edges& edges) {
    snap_to_crease(work, edges.lower, lid_crease_reach);
    const std::vector<Vec3> shut = edges.upper = edges.lower;
    for (std::size_t i = 0; i < shut.size(); ++i) {
        const float t = static_cast<float>(i) / static_cast<float>(shut.size() - 1);
        edges.upper[i].y += opened_gap * edges.width() * std::pow(4 * t * (1 - t), 0.8F);
    }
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

/// A sculpted eye may be sunk so deep that it passes for open, but leaves no room for an eyeball.
bool has_own_lids(const Anatomy& face, const Eye& eye, const Edges& edges) {
    constexpr float least_socket = 0.3F;
    if (!eye.lids.is_open) return false;
    if (eye.sphere || has_something_behind(face, edges)) return true;
    const Vec3 centre = edges.centre();
    const auto seen = FrontView(face.at, face.skin).look(centre.x, centre.y, centre.z + recess_depth);
    return !seen || seen->z < centre.z - least_socket;
}

void add_eyeball(Completion& job, std::size_t side, const Sphere& ball, const Edges& edges,
                 const std::optional<Albedo>& painted) {
    constexpr double roughness = 0.25;
    const std::string name = side == 0 ? "EyeLeft" : "EyeRight";
    const int material = job.palette.add_material(
        name, {1, 1, 1}, roughness,
        add_texture(job.work.asset, name, eyeball_texture(job.palette, painted, edges, ball),
                    ImageRole::base_colour));
    job.work.add_part(ball_part(ball, name), job.work.nose_bridge(),
                      [&](sample::Finish) { return material; });
    job.work.changes.push_back(std::string("added the ") + (side == 0 ? "left" : "right") + " eyeball");
}

/// Returns the eyeball that suits the new lids. Absent if they found no skin to join.
std::optional<Sphere> graft_lids(Completion& job, std::size_t side, const Edges& edges, bool were_shut) {
    const float left = side == 0 ? 0.5F : 0;
    const Graft& graft = job.grafts.emplace_back(job.work, edges, lid_reach.x, lid_reach.y, lid_reach.z,
                                                 Bounds{{left, 0, 0}, {left + 0.5F, 0.5F, 0}});
    if (!graft.has_seam()) return std::nullopt;
    FittedLids lids = lid_rings(job.work, graft, edges, were_shut);
    const std::size_t edge_ring = lids.rings.size() - 3;
    const SurfaceEdit::Loop socket = job.sew(side, lids.rings, edge_ring);
    job.work.skin.extrude(socket, std::vector(socket.size(), lids.ball.centre));
    for (std::size_t v = 0; v < lids.motions.size(); ++v) {
        LidMotion& motion = lids.motions[v];
        for (Vec3* way : {&motion.closing, &motion.lifting}) *way = job.work.face.frame.vector_to_world(*way);
        job.lids.push_back({.index = graft.skin_vertices[v], .eye = side, .motion = motion});
    }
    return lids.ball;
}

} // namespace

std::string complete_eyes(Completion& job, bool opens_shut_eyes) {
    constexpr std::uint32_t albedo_px = 256;
    Workpiece& work = job.work;
    const Anatomy& face = work.face;
    std::array outlines{work.edges_of(face.eyes[0].lids), work.edges_of(face.eyes[1].lids)};
    std::array<std::optional<Albedo>, 2> painted;
    std::array is_sealed{!has_own_lids(face, face.eyes[0], outlines[0]),
                         !has_own_lids(face, face.eyes[1], outlines[1])};
    if (const Eye& open = face.eyes[is_sealed[0] ? 1 : 0];
        is_sealed[0] != is_sealed[1] && !face.eyes[is_sealed[0] ? 0 : 1].lids.is_given) {
        if (!open.turning.empty()) return "only one of the eyes has lids and an eyeball";
        is_sealed = {true, true};
    }
    Grooves grooves;
    for (std::size_t side = 0; side < 2; ++side) {
        const Outline& lids = face.eyes[side].lids;
        Edges& edges = outlines[side];
        if (lids.is_guessed)
            return "the eyes are one surface with the skin, and nothing shows where their lids are";
        if (!is_sealed[side]) continue;
        edges = work.seen_edges_of(lids);
        painted[side] = work.albedo(edges.centre(), 1.5F * edges.width(), albedo_px);
        if (painted[side] && !shows_iris(*painted[side], edges)) painted[side].reset();
        if (lids.is_given || (lids.is_open && lids.seen.upper.empty())) continue;
        Grooves of_open_eye;
        if (painted[side]) {
            snap_to_painted_lids(*painted[side], edges);
            lower_lid_to_iris(*painted[side], edges);
        } else {
            follow_grooves(work, edges, lids.is_open ? of_open_eye : grooves);
        }
    }
    const bool are_both_shut = openness_of(grooves) < surely_shut;
    if (!are_both_shut && !opens_shut_eyes && openness_of(grooves) < surely_open)
        return "it cannot be told whether the eyes are open or shut; move a landmark of each eye to say that "
               "it is open";

    for (std::size_t side = 0; side < 2; ++side) {
        const Eye& eye = face.eyes[side];
        const std::string which = side == 0 ? "left" : "right";
        Edges& edges = outlines[side];
        if (!is_sealed[side]) {
            if (eye.turning.empty() && !has_something_behind(face, edges))
                add_eyeball(job, side, ball_behind(work, edges), edges, {});
            continue;
        }
        // Lids that are modelled shut over an eyeball are for the modeller to open.
        const bool hides_ball = eye.sphere && !eye.lids.is_given && eye.sphere->radius > edges.width() / 3;
        const bool is_shut = are_both_shut || edges.gap() < shut_gap;
        if (hides_ball || (is_shut && !opens_shut_eyes)) {
            job.done.is_eye_shut[side] = true;
            continue;
        }
        if (is_shut) open_up(work, edges);
        join_corners(edges);
        const std::optional<Sphere> ball = graft_lids(job, side, edges, is_shut);
        if (!ball) return "there is no skin around the " + which + " eye to join new lids to";
        work.changes.push_back(
            (is_shut ? "opened the " + which + " eye, and gave it" : "gave the " + which + " eye") +
            " new lids");
        add_eyeball(job, side, *ball, edges, is_shut ? std::nullopt : painted[side]);
    }
    return "";
}

} // namespace morphkit
