// Lids and lips are traced in the view from the front, one column at a time, outward from their middle.
#include "retarget/outlines.hpp"

#include <functional>

#include "geometry/smooth_field.hpp"

namespace morphkit {
namespace {

constexpr float row_height = 0.002F;
constexpr float column_width = 0.008F;
/// Keeps rays off the midline, where one could slip between the halves of a mirrored mesh.
constexpr float off_centre = 0.0007F;

/// Skin this far behind what lies above and below it is seen through an opening.
constexpr float recess_depth = 0.11F;
constexpr int recess_rows = 70;

/// Of the whole fall from nose to chin, the step that marks the lips, and the least that marks their ends.
constexpr float lip_step = 0.12F;
constexpr float corner_step = 0.035F;

struct Crossing {
    Contact contact;
    float y = 0;
};

/// Looks in the column at `x` for the opening near the height `y`, within `reach` of it.
using Probe = std::function<std::optional<Crossing>(float x, float y, float reach)>;

struct Sample {
    float y = 0;
    std::optional<SurfaceHit> hit;
    bool is_recessed = false;
};

/// From the top down.
std::vector<Sample> scan_column(const TriangleTree& skin, float x, float middle, float reach) {
    std::vector<Sample> samples;
    const int rows = static_cast<int>(reach / row_height);
    for (int row = rows; row >= -rows; --row) {
        const float y = middle + row_height * static_cast<float>(row);
        samples.push_back({y, seen_at(skin, x, y)});
    }
    for (int i = 0; i < std::ssize(samples); ++i) {
        const auto is_overhung = [&](int way) {
            for (int j = i; j >= 0 && j < std::ssize(samples); j += way) {
                // Further off it takes more, or the dip between lip and chin would count.
                const float depth = std::abs(j - i) <= recess_rows ? recess_depth : 3 * recess_depth;
                if (samples[j].hit && z_of(*samples[j].hit) > z_of(*samples[i].hit) + depth) return true;
            }
            return false;
        };
        samples[i].is_recessed =
            !samples[i].hit || z_of(*samples[i].hit) < -1.2F || (is_overhung(-1) && is_overhung(1));
    }
    return samples;
}

std::vector<Contact> trace(const Probe& probe, Vec3 start, float first_reach, float widest) {
    constexpr float next_reach = 0.035F;
    const auto middle = probe(start.x + off_centre, start.y, first_reach);
    if (!middle) return {};
    std::vector<Contact> found{middle->contact};
    for (const float way : {-1.0F, 1.0F}) {
        float y = middle->y;
        for (int i = 1, misses = 0; column_width * static_cast<float>(i) < widest && misses < 2; ++i) {
            const auto next =
                probe(start.x + off_centre + way * column_width * static_cast<float>(i), y, next_reach);
            misses = next ? 0 : misses + 1;
            if (!next) continue;
            found.insert(way < 0 ? found.begin() : found.end(), next->contact);
            y = next->y;
        }
    }
    if (found.size() < Outline::columns) return {};
    std::vector<Contact> contacts;
    for (std::size_t i = 0; i < Outline::columns; ++i)
        contacts.push_back(found[(i * (found.size() - 1) + Outline::columns / 2) / (Outline::columns - 1)]);
    return contacts;
}

std::optional<Sphere> sphere_through(const TracedFace& face, std::span<const std::uint32_t> vertices) {
    std::vector<Vec3> points;
    points.reserve(vertices.size());
    for (const std::uint32_t v : vertices) points.push_back(face.at[v]);
    const auto sphere = fit_sphere(points);
    const bool is_ball =
        sphere && sphere->radius > 0.1F && sphere->radius < 0.7F && sphere->error < 0.2F * sphere->radius;
    return is_ball ? sphere : std::nullopt;
}

/// 1 at the nose and 0 at the chin, and as smooth between as the skin allows: it jumps where the lips part.
std::vector<Vec3> nose_to_chin(const TracedFace& face, const TriangleTree& skin, float mouth_y) {
    std::vector<float> pulls(face.at.size());
    std::vector<Vec3> wanted(face.at.size());
    for (const std::uint32_t v : face.skin_vertices) {
        const Vec3 at = face.at[v];
        if (std::abs(at.y - mouth_y) < 0.3F * -mouth_y) continue;
        const auto front = seen_at(skin, at.x + off_centre, at.y);
        if (front && z_of(*front) > at.z + 0.02F && std::abs(at.y - mouth_y) < -mouth_y) continue;
        pulls[v] = SmoothField::fixed;
        wanted[v].x = at.y > mouth_y ? 1 : 0;
    }
    return SmoothField(face.at, face.skin, pulls).solve(std::move(wanted));
}

/// Teeth that are one surface with the skin may show between the lips. The lip begins beyond them, at a step.
SurfacePoint edge_of_lip(std::span<const Sample> samples, int start, int way) {
    constexpr float tallest_tooth = 0.04F, least_step = 0.025F;
    int edge = start;
    for (int i = start + way;
         i >= 0 && i < std::ssize(samples) && std::abs(samples[i].y - samples[start].y) < tallest_tooth;
         i += way)
        if (z_of(*samples[i].hit) > z_of(*samples[i - way].hit) + least_step) edge = i;
    return samples[edge].hit->point;
}

} // namespace

Eyeball find_eyeball(const TracedFace& face, Vec3 eye) {
    constexpr std::size_t fewest_vertices = 12;
    std::vector<std::pair<const Figure::Piece*, Bounds>> near;
    for (const Figure::Piece& piece : face.figure.pieces) {
        if (&piece == &face.figure.pieces[face.skin_piece] || piece.vertices.size() < fewest_vertices)
            continue;
        const Bounds bounds = bounds_at(face.at, piece.vertices);
        const Vec3 arm = bounds.centre() - eye, size = bounds.size();
        // Lashes and the shadows of lids are much wider than they are tall.
        if (std::hypot(arm.x, arm.y) < 0.3F && arm.z < 0.2F && arm.z > -0.7F && size.x < 1.3F &&
            size.y > 0.7F * size.x && size.y < 1.5F * size.x)
            near.emplace_back(&piece, bounds);
    }
    std::ranges::stable_sort(near, std::greater{}, [](const auto& entry) { return entry.second.size().y; });
    Eyeball ball;
    for (const auto& [piece, bounds] : near) {
        if (ball.vertices.empty()) {
            const auto sphere = sphere_through(face, piece->vertices);
            if (!sphere || sphere->centre.z > eye.z + 0.05F || bounds.size().y < 0.15F) continue;
            ball.sphere = *sphere;
        }
        // An iris or a cornea lies on the axis of the ball.
        const Vec3 arm = bounds.centre() - ball.sphere.centre;
        if (!ball.vertices.empty() &&
            (std::hypot(arm.x, arm.y) > 0.3F * ball.sphere.radius || arm.z > 1.3F * ball.sphere.radius))
            continue;
        ball.vertices.insert(ball.vertices.end(), piece->vertices.begin(), piece->vertices.end());
        ball.triangles.insert(ball.triangles.end(), piece->triangles.begin(), piece->triangles.end());
    }
    return ball;
}

std::vector<Contact> trace_lids(const TracedFace& face, const TriangleTree& skin, const Eyeball& ball,
                                Vec3 eye) {
    constexpr float tallest_half = 0.4F;
    const TriangleTree globe(face.at, ball.triangles);
    const Probe probe = [&](float x, float y, float reach) -> std::optional<Crossing> {
        const std::vector<Sample> samples = scan_column(skin, x, y, tallest_half);
        const auto is_open = [&](const Sample& sample) {
            if (ball.triangles.empty()) return sample.is_recessed;
            if (!sample.hit || z_of(*sample.hit) < ball.sphere.centre.z - ball.sphere.radius / 2) return true;
            const auto white = seen_at(globe, x, sample.y);
            return white && z_of(*white) > z_of(*sample.hit);
        };
        std::optional<Crossing> best;
        std::size_t tallest = 0;
        for (std::size_t above = samples.size(), i = 0; i < samples.size(); ++i) {
            if (is_open(samples[i])) continue;
            if (above + 1 + tallest < i && samples[above].y > y - reach && samples[i].y < y + reach) {
                tallest = i - above - 1;
                best = {{samples[above].hit->point, samples[i].hit->point},
                        (samples[above].y + samples[i].y) / 2};
            }
            above = i;
        }
        return best;
    };
    return trace(probe, ball.triangles.empty() ? eye : ball.sphere.centre, 0.2F, 0.5F);
}

std::vector<Contact> trace_lips(const TracedFace& face, const TriangleTree& skin, float mouth_y) {
    const std::vector<Vec3> height = nose_to_chin(face, skin, mouth_y);
    const Probe probe = [&](float x, float y, float reach) -> std::optional<Crossing> {
        std::vector<Sample> samples = scan_column(skin, x, y, reach + 0.25F);
        std::erase_if(samples, [](const Sample& sample) { return sample.is_recessed; });
        std::optional<Crossing> best;
        float steepest = std::abs(x) < column_width ? lip_step : corner_step;
        for (std::size_t i = 1; i < samples.size(); ++i) {
            const SurfacePoint &upper = samples[i - 1].hit->point, &lower = samples[i].hit->point;
            const float step = upper.in(height).x - lower.in(height).x;
            if (step <= steepest || samples[i - 1].y < y - reach || samples[i].y > y + reach) continue;
            steepest = step;
            best = {{edge_of_lip(samples, static_cast<int>(i) - 1, -1),
                     edge_of_lip(samples, static_cast<int>(i), 1)},
                    (samples[i - 1].y + samples[i].y) / 2};
        }
        return best;
    };
    return trace(probe, {0, mouth_y, 0}, 0.25F * -mouth_y, 0.9F);
}

std::vector<Contact> draw_outline(const TriangleTree& skin, Vec3 first, Vec3 last, Vec3 upper, Vec3 lower) {
    // The two edges of shut lips are told apart by looking a little above and below them.
    constexpr float apart = 0.004F;
    std::vector<Contact> contacts;
    for (std::size_t i = 0; i < Outline::columns; ++i) {
        const float t = static_cast<float>(i) / (Outline::columns - 1);
        const auto on_skin = [&](Vec3 middle, float rise) {
            const Vec3 place = first + (last - first) * t + (middle - (first + last) / 2) * (4 * t * (1 - t));
            const auto seen = seen_at(skin, place.x + off_centre, place.y + rise);
            return seen && std::abs(z_of(*seen) - place.z) < recess_depth
                       ? seen
                       : skin.closest(place + Vec3{0, rise, 0});
        };
        const auto top = on_skin(upper, apart), bottom = on_skin(lower, -apart);
        if (!top || !bottom) return {};
        contacts.push_back({top->point, bottom->point});
    }
    return contacts;
}

} // namespace morphkit
