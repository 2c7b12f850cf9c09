#include "retarget/eye_pairs.hpp"

#include "retarget/locate.hpp"

namespace morphkit {
namespace {

constexpr std::size_t most_pairs = 3;
/// Enough for the parts of two eyes, and few enough to try in pairs.
constexpr std::size_t most_balls = 200;

struct Ball {
    Bounds bounds;
    std::size_t vertex_count = 0;
    float roughness = 0; ///< How far it is from a sphere, as a share of the radius.
};

std::vector<Ball> round_pieces(const FlatRig& rig, const Figure& figure) {
    std::vector<Ball> balls;
    for (const Figure::Piece& piece : figure.pieces) {
        const Bounds bounds = bounds_at(rig.positions, piece.vertices);
        const float aspect = bounds.size().y / std::max(bounds.size().x, bounds.size().z);
        if (piece.vertices.size() < 12 || !(aspect > 0.7F && aspect < 1.5F)) continue;
        std::vector<Vec3> points;
        points.reserve(piece.vertices.size());
        for (const std::uint32_t v : piece.vertices) points.push_back(rig.positions[v]);
        const std::optional<Sphere> sphere = fit_sphere(points);
        balls.push_back({bounds, points.size(), sphere ? sphere->error / sphere->radius : 1});
    }
    std::ranges::stable_sort(balls, {}, &Ball::roughness);
    balls.resize(std::min(balls.size(), most_balls));
    return balls;
}

bool could_be_eyes(const Ball& a, const Ball& b) {
    const Vec3 across = a.bounds.centre() - b.bounds.centre();
    const float height = a.bounds.size().y;
    return a.vertex_count == b.vertex_count && std::abs(b.bounds.size().y - height) < 0.1F * height &&
           std::abs(across.y) < 0.15F * length(across) && length(across) > 1.05F * height &&
           length(across) < 4.5F * height;
}

} // namespace

std::vector<Placement> placements_by_eyes(const FlatRig& rig, const Figure& figure) {
    constexpr Vec3 up{0, 1, 0};
    /// Relief has no say here, so only open lids and lips can confirm these.
    constexpr float unproven = 0.5F;
    const std::vector<Ball> balls = round_pieces(rig, figure);
    std::vector<Placement> placements;
    std::vector<Vec3> tried;
    for (std::size_t i = 0; i < balls.size() && tried.size() < most_pairs; ++i)
        for (std::size_t j = i + 1; j < balls.size() && tried.size() < most_pairs; ++j) {
            const Vec3 a = balls[i].bounds.centre(), b = balls[j].bounds.centre(), middle = (a + b) / 2;
            const float distance = length(a - b);
            if (!could_be_eyes(balls[i], balls[j]) || std::ranges::any_of(tried, [&](Vec3 other) {
                    return length(other - middle) < 0.3F * distance;
                }))
                continue;
            tried.push_back(middle);
            for (const float drop : {1.05F, 0.75F, 1.4F})
                for (const float way : {1.0F, -1.0F}) {
                    const Vec3 half = (a - b) * (way / 2), forward = normalized(cross(half, up));
                    const Vec3 origin =
                        middle + forward * (std::abs(dot(balls[i].bounds.size(), forward)) / 2);
                    if (auto placement = place_face(rig, figure, origin + half, origin - half,
                                                    origin + (forward * lip_lead - up) * (drop * distance))) {
                        placement->likeness = unproven;
                        placements.push_back(*placement);
                    }
                }
        }
    return placements;
}

} // namespace morphkit
