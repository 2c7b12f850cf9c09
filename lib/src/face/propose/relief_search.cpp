// Every peak of a depth map is tried as the tip of a nose. The surface around it is compared with the
// model's after the broad curve of each is taken out, which leaves brows, sockets, nose, lips and chin.
#include "face/propose/relief_search.hpp"

#include <numeric>

#include "base/core/parallel.hpp"
#include "base/geometry/transform.hpp"
#include "draw/raster.hpp"
#include "face/propose/find_frame.hpp"

namespace morphkit {
namespace {

constexpr std::uint32_t map_side = 512;
constexpr std::size_t most_pieces = 10;
constexpr std::size_t fewest_triangles = 100;
constexpr std::size_t most_peaks = 150;
/// In pixels between the eyes. The least lets a head be a fifteenth of its body.
constexpr float least_size = 8, greatest_size = 330, size_step = 1.12F;
constexpr float worth_refining = 0.2F;
/// A depth further than this from the model's, in eye distances, is a hole or another body part.
constexpr float outlier_depth = 0.5F;
/// Likeness that a view loses if it is not upright, since nearly all models are.
constexpr float tilted_handicap = 0.08F;

float dot_of(std::span<const float> a, std::span<const float> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F);
}

/// The model's face as depths on a grid, measured from the tip of its nose.
struct Relief {
    std::vector<Vec3> points;
    std::vector<std::vector<float>> broad_curves; ///< Orthonormal.
    std::vector<float> detail;

    void keep_detail(std::vector<float>& depths) const {
        for (const std::vector<float>& curve : broad_curves) {
            const float share = dot_of(depths, curve);
            for (std::size_t i = 0; i < depths.size(); ++i) depths[i] -= share * curve[i];
        }
    }
};

Relief relief_of(const Anatomy& model) {
    constexpr float step = 0.1F, eye_half_width = 0.3F, eye_half_height = 0.16F;
    constexpr float chin_half_width = 0.35F, jaw_slope = 0.6F, deepest = -0.6F;
    Relief relief;
    const FrontView skin(model.at, model.skin);
    for (int row = 4; step * static_cast<float>(row) > model.chin_tip.y; --row)
        for (int column = -7; column <= 7; ++column) {
            const float x = step * static_cast<float>(column) + off_midline,
                        y = step * static_cast<float>(row);
            const bool is_eye = std::hypot((std::abs(x) - 0.5F) / eye_half_width, y / eye_half_height) < 1;
            const bool is_past_jaw = std::abs(x) > chin_half_width + jaw_slope * (y - model.chin_tip.y);
            const auto seen = skin.look(x, y);
            if (!is_eye && !is_past_jaw && seen && seen->z > deepest)
                relief.points.push_back(Vec3{x, y, seen->z} - model.nose_tip);
        }
    for (std::size_t term = 0; term < 5; ++term) {
        std::vector<float> curve;
        for (const Vec3 p : relief.points)
            curve.push_back(std::array{1.0F, p.x, p.y, p.x * p.x, p.y * p.y}[term]);
        relief.keep_detail(curve);
        const float size = std::sqrt(dot_of(curve, curve));
        for (float& value : curve) value /= size;
        relief.broad_curves.push_back(std::move(curve));
    }
    for (const Vec3 p : relief.points) relief.detail.push_back(p.z);
    relief.keep_detail(relief.detail);
    return relief;
}

/// A guess in the pixels of a depth map.
struct Guess {
    Vec3 nose;
    float width = 0, height = 0; ///< Of one eye distance.
    float likeness = -1;
};

float likeness_of(const Relief& relief, const Coverage& map, const Guess& guess) {
    std::vector<float> depths;
    depths.reserve(relief.points.size());
    const auto count = static_cast<float>(relief.points.size());
    float outliers = 0;
    for (const Vec3 p : relief.points) {
        const float column = guess.nose.x + p.x * guess.width, row = guess.nose.y - p.y * guess.height;
        const bool is_on_map = column >= 0 && row >= 0 && column < map_side && row < map_side;
        const float depth =
            is_on_map
                ? map.depths[static_cast<std::size_t>(row) * map_side + static_cast<std::size_t>(column)]
                : -Bounds::far;
        const float relative = (depth - guess.nose.z) / guess.width;
        const bool is_outlier = !(std::abs(relative - p.z) < outlier_depth);
        if (is_outlier && ++outliers > count / 4) return -1;
        depths.push_back(is_outlier ? p.z : relative);
    }
    relief.keep_detail(depths);
    const float theirs = dot_of(relief.detail, relief.detail), ours = dot_of(depths, depths);
    return 2 * dot_of(depths, relief.detail) / (ours + theirs) - 2 * outliers / count;
}

/// The first few from the top, since a head is at the top of its body.
std::vector<Vec3> peaks_of(const Coverage& map) {
    constexpr int reach = 2, side = map_side;
    std::vector<Vec3> peaks;
    for (int row = reach; row < side - reach; ++row)
        for (int column = reach; column < side - reach; ++column) {
            const int here = row * side + column;
            bool is_peak = map.triangles[here] != no_triangle;
            for (int i = -reach; i <= reach && is_peak; ++i)
                for (int j = -reach; j <= reach && is_peak; ++j) {
                    const int there = here + i * side + j;
                    is_peak = map.triangles[there] != no_triangle &&
                              std::pair(map.depths[there], there) <= std::pair(map.depths[here], here);
                }
            if (is_peak)
                peaks.push_back(
                    {static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F, map.depths[here]});
        }
    peaks.resize(std::min(peaks.size(), most_peaks));
    return peaks;
}

Guess refined(const Relief& relief, const Coverage& map, Guess best) {
    constexpr std::array steps{0.06F, 0.06F, 0.06F, 0.03F, 0.03F, 0.015F};
    constexpr float greatest_log_aspect = 0.35F;
    for (const float step : steps)
        for (std::size_t move = 0; move < 8; ++move) {
            Guess guess = best;
            *std::array{&guess.nose.x, &guess.nose.y, &guess.width, &guess.height}[move / 2] +=
                (move % 2 == 0 ? step : -step) * best.width;
            guess.likeness = likeness_of(relief, map, guess);
            if (guess.likeness > best.likeness &&
                std::abs(std::log(guess.height / guess.width)) < greatest_log_aspect)
                best = guess;
        }
    return best;
}

std::optional<ReliefMatch> search_view(const FlatRig& rig, const Island& piece, FaceFrame view,
                                       const Relief& relief, const Anatomy& model) {
    Bounds bounds;
    for (const std::uint32_t v : piece.vertices) bounds.add(view.to_face(rig.positions[v]));
    const float pixel = std::max(bounds.size().x, bounds.size().y) / map_side;
    if (!(pixel > 0) || !std::isfinite(pixel)) return std::nullopt;
    const Vec3 corner{bounds.min.x, bounds.max.y, bounds.max.z};
    std::vector<Vec3> points(rig.positions.size());
    for (const std::uint32_t v : piece.vertices) {
        const Vec3 p = (view.to_face(rig.positions[v]) - corner) / pixel;
        points[v] = {p.x, -p.y, p.z};
    }
    Coverage map(map_side);
    rasterise(points, piece.triangles, unwelded(piece.triangles.size() / 3).point_of, map);

    Guess best;
    for (const Vec3 peak : peaks_of(map)) {
        Guess here;
        for (int step = 0; least_size * std::pow(size_step, step) < greatest_size; ++step) {
            const auto size = static_cast<float>(least_size * std::pow(size_step, step));
            if (const float likeness = likeness_of(relief, map, {peak, size, size}); likeness > here.likeness)
                here = {peak, size, size, likeness};
        }
        if (here.likeness > worth_refining) here = refined(relief, map, here);
        if (here.likeness > best.likeness) best = here;
    }
    if (best.likeness <= 0) return std::nullopt;
    const Vec3 origin{best.nose.x, -best.nose.y - model.nose_tip.y * best.height,
                      best.nose.z - model.nose_tip.z * best.width};
    view.origin = view.to_world(corner + origin * pixel);
    view.eye_distance = best.width * pixel;
    return ReliefMatch{{view, {0, model.mouth.y * best.height / best.width, model.mouth.z}}, best.likeness};
}

/// The 24 ways to lie along the axes, the usual one first.
std::vector<FaceFrame> square_views() {
    std::vector<FaceFrame> frames;
    const auto add = [&](Vec3 up, Vec3 forward) { frames.push_back({{}, cross(up, forward), up, forward}); };
    constexpr std::array<Vec3, 6> axes{{{0, 1, 0}, {0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}, {0, -1, 0}}};
    for (const Vec3 up : axes)
        for (const Vec3 forward : axes)
            if (dot(up, forward) == 0) add(up, forward);
    return frames;
}

/// Those, and an upright head that is turned or nods.
std::vector<FaceFrame> views() {
    constexpr int turns = 24;
    std::vector<FaceFrame> frames = square_views();
    const auto add = [&](Vec3d axis, double degrees) {
        const Mat4 turn = rotation_matrix(axis_angle(axis, degrees / degrees_per_radian));
        frames.push_back(
            {{}, to_float(column(turn, 0)), to_float(column(turn, 1)), to_float(column(turn, 2))});
    };
    for (int turn = 1; turn < turns; ++turn)
        if (turn % (turns / 4) != 0) add({0, 1, 0}, 360.0 * turn / turns);
    for (const double degrees : {-30, -15, 15, 30}) {
        add({1, 0, 0}, degrees);
        add({0, 0, 1}, degrees);
    }
    return frames;
}

/// Turns the frame until the model's relief lies best on the skin, for a head that is not square to the view.
FaceFrame turned_to_fit(const FlatRig& rig, std::span<const std::uint32_t> triangles,
                        const Placement& placement, const Relief& relief, const Anatomy& model) {
    constexpr int rounds = 40;
    const TriangleTree skin(rig.positions, triangles);
    const FaceFrame& frame = placement.frame;
    std::vector<Vec3> from, to(relief.points.size());
    for (const Vec3 point : relief.points) {
        const Vec3 at = point + model.nose_tip;
        from.push_back(frame.to_world({at.x, at.y * placement.mouth.y / model.mouth.y, at.z}));
    }
    Mat4 motion;
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < from.size(); ++i)
            if (const auto hit = skin.closest(transform_point(motion, from[i])))
                to[i] = hit->point.in(rig.positions);
        motion = fit_rigid(from, to, std::vector<float>(from.size(), 1));
    }
    return squared_up({transform_point(motion, frame.origin), transform_vector(motion, frame.left),
                       transform_vector(motion, frame.up), transform_vector(motion, frame.forward),
                       frame.eye_distance});
}

} // namespace

std::optional<ReliefMatch> search_relief(const FlatRig& rig, const WeldedMesh& mesh, const Anatomy& model) {
    std::vector<std::uint32_t> pieces = unwelded(mesh.islands.size()).point_of;
    std::erase_if(pieces,
                  [&](std::uint32_t p) { return mesh.islands[p].triangles.size() < 3 * fewest_triangles; });
    std::ranges::stable_sort(pieces, std::greater{},
                             [&](std::uint32_t p) { return mesh.islands[p].triangles.size(); });
    pieces.resize(std::min(pieces.size(), most_pieces));
    const Relief relief = relief_of(model);
    const std::vector<FaceFrame> frames = views();

    // A clear face in the usual view spares the search of the others.
    constexpr float beyond_doubt = 0.8F;
    std::optional<ReliefMatch> best;
    std::uint32_t best_piece = 0;
    for (const std::size_t view_count : {std::size_t{1}, frames.size()}) {
        std::vector<std::optional<ReliefMatch>> found(view_count * pieces.size());
        parallel_for(found.size(), [&](std::size_t i) {
            const std::uint32_t piece = pieces[i % pieces.size()];
            found[i] = search_view(rig, mesh.islands[piece], frames[i / pieces.size()], relief, model);
        });
        const auto merit = [](const ReliefMatch& match) {
            return match.likeness - (match.placement.frame.up.y > 0 ? 0 : tilted_handicap);
        };
        for (std::size_t i = 0; i < found.size(); ++i)
            if (found[i] && (!best || merit(*found[i]) > merit(*best))) {
                best = found[i];
                best_piece = pieces[i % pieces.size()];
            }
        if (best && best->likeness > beyond_doubt) break;
    }
    if (best)
        best->placement.frame =
            turned_to_fit(rig, mesh.islands[best_piece].triangles, best->placement, relief, model);
    return best;
}

Placement nodded_to_fit(const FlatRig& rig, Placement placement, const Anatomy& model) {
    /// More than 15 degrees means that the relief is too unlike the model's to tell.
    constexpr float least_cosine = 0.966F;
    FaceFrame& frame = placement.frame;
    const Vec3 up = turned_to_fit(rig, rig.triangles, placement, relief_of(model), model).up;
    if (!(dot(up, frame.up) > least_cosine)) return placement;
    frame.forward = normalized(cross(frame.left, up));
    frame.up = cross(frame.forward, frame.left);
    return placement;
}

} // namespace morphkit
