#include "face/propose/eye_pairs.hpp"

#include "face/propose/find_frame.hpp"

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

std::vector<Ball> round_pieces(const FlatRig& rig, const WeldedMesh& mesh) {
    constexpr std::size_t fewest_points = 12;
    constexpr float flattest = 0.7F, tallest = 1.5F;
    std::vector<Ball> balls;
    for (const Island& piece : mesh.islands) {
        const Bounds bounds = piece.bounds;
        const float aspect = bounds.size().y / std::max(bounds.size().x, bounds.size().z);
        if (piece.point_count < fewest_points || !(aspect > flattest && aspect < tallest)) continue;
        std::vector<Vec3> points;
        points.reserve(piece.vertices.size());
        for (const std::uint32_t v : piece.vertices) points.push_back(rig.positions[v]);
        const std::optional<Sphere> sphere = fit_sphere(points);
        balls.push_back({bounds, piece.point_count, sphere ? sphere->error / sphere->radius : 1});
    }
    std::ranges::stable_sort(balls, {}, &Ball::roughness);
    balls.resize(std::min(balls.size(), most_balls));
    return balls;
}

bool could_be_eyes(const Ball& a, const Ball& b) {
    constexpr float size_tolerance = 0.1F, steepest = 0.15F, nearest = 1.05F, furthest = 4.5F; // In heights.
    const Vec3 across = a.bounds.centre() - b.bounds.centre();
    const float height = a.bounds.size().y;
    return a.vertex_count == b.vertex_count &&
           std::abs(b.bounds.size().y - height) < size_tolerance * height &&
           std::abs(across.y) < steepest * length(across) && length(across) > nearest * height &&
           length(across) < furthest * height;
}

} // namespace

std::vector<Placement> placements_by_eyes(const FlatRig& rig, const WeldedMesh& mesh) {
    constexpr Vec3 up{0, 1, 0};
    constexpr std::array mouth_drops{1.05F, 0.75F, 1.4F}; // Usual, a cartoon's and a long face.
    const std::vector<Ball> balls = round_pieces(rig, mesh);
    std::vector<Placement> placements;
    std::vector<Vec3> tried;
    for (std::size_t i = 0; i < balls.size() && tried.size() < most_pairs; ++i)
        for (std::size_t j = i + 1; j < balls.size() && tried.size() < most_pairs; ++j) {
            const Vec3 a = balls[i].bounds.centre(), b = balls[j].bounds.centre(), middle = (a + b) / 2;
            const float distance = length(a - b);
            if (!could_be_eyes(balls[i], balls[j]) ||
                std::ranges::any_of(tried, [&](Vec3 other) { return length(other - middle) < distance / 3; }))
                continue;
            tried.push_back(middle);
            for (const float drop : mouth_drops)
                for (const float way : {1.0F, -1.0F}) {
                    const Vec3 half = (a - b) * (way / 2), forward = normalized(cross(half, up));
                    const Vec3 origin =
                        middle + forward * (std::abs(dot(balls[i].bounds.size(), forward)) / 2);
                    placements.push_back({squared_up({origin, normalized(half), up, forward, distance}),
                                          {0, -drop, mouth_before_eyes}});
                }
        }
    return placements;
}

} // namespace morphkit
