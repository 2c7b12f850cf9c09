#include "deform/contact.hpp"

#include <algorithm>

#include "face/face_shapes.hpp"
#include "face/gaps.hpp"

namespace morphkit {
namespace {

constexpr int rounds = 4;
/// A shape that would have to go further than this is not short, but wrong.
constexpr float most_stretch = 4;
/// In eye distances: how far the edges are made to overlap, and how wide a column's influence is.
constexpr float overlap = 0.004F;
constexpr float blend_width = 0.05F;

/// The height of the opening in each column of a pose.
using Heights =
    std::function<std::vector<float>(std::span<const Vec3> posed, std::span<const float> columns)>;

std::vector<float> columns_of(const FlatRig& rig, const Anatomy& anatomy, std::span<const Contact> contacts) {
    std::vector<float> columns;
    for (const Contact& contact : contacts)
        columns.push_back(anatomy.frame.to_face(contact.upper.in(rig.positions)).x);
    return columns;
}

/// A smooth curve through the columns' values, which keeps the outermost ones beyond them.
float blended(std::span<const float> columns, std::span<const float> values, float x) {
    x = std::clamp(x, std::ranges::min(columns), std::ranges::max(columns));
    float sum = 0, total = 0;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const float weight = std::exp(-std::pow((x - columns[i]) / blend_width, 2.0F));
        sum += weight * values[i];
        total += weight;
    }
    return total > 0 ? sum / total : 1;
}

Shape stretched_to_close(const FlatRig& rig, const Anatomy& anatomy, const std::vector<Vec3>& start,
                         const Shape& shape, std::span<const float> columns, const Heights& heights_in) {
    Shape result{shape.vertices, shape.positions};
    const std::vector<float> open = heights_in(start, columns);
    std::vector<float> stretches(columns.size(), 1);
    for (int round = 0; round < rounds; ++round) {
        const std::vector<float> left = heights_in(displaced(start, result), columns);
        if (std::ranges::all_of(left, [](float height) { return height == 0; })) break;
        for (std::size_t i = 0; i < columns.size(); ++i)
            if (left[i] > 0 && open[i] > left[i])
                stretches[i] =
                    std::min(stretches[i] * (open[i] + overlap) / (open[i] - left[i]), most_stretch);
        for (std::size_t i = 0; i < shape.vertices.size(); ++i)
            result.positions[i] =
                shape.positions[i] *
                blended(columns, stretches, anatomy.frame.to_face(rig.positions[shape.vertices[i]]).x);
    }
    return result;
}

/// A lid that is carried on in a straight line leaves the curve of the ball. None may end nearer to its
/// centre than it ever was.
void keep_outside(const FlatRig& rig, const FaceFrame& frame, const Sphere& ball, const Shape& before,
                  Shape& after) {
    const Vec3 centre = frame.to_world(ball.centre);
    for (std::size_t i = 0; i < after.vertices.size(); ++i) {
        const Vec3 rest = rig.positions[after.vertices[i]] - centre, arm = rest + after.positions[i];
        const float least = std::min(length(rest), length(rest + before.positions[i]));
        if (length(arm) < least && length(arm) < 1.2F * ball.radius * frame.eye_distance)
            after.positions[i] = normalized(arm) * least - rest;
    }
}

} // namespace

Shape with_lids_closed(const FlatRig& rig, const Anatomy& anatomy, const Eye& eye, const Shape& blink) {
    // The last column at each corner is too narrow to measure a share of.
    const std::size_t corner = eye.lids.size() / 8;
    const auto inner = std::span(eye.lids).subspan(corner, eye.lids.size() - 2 * corner);
    Shape closed =
        stretched_to_close(rig, anatomy, rig.positions, blink, columns_of(rig, anatomy, inner),
                           [&](std::span<const Vec3> posed, std::span<const float> columns) {
                               const LidView view(rig, anatomy, eye, posed);
                               std::vector<float> heights;
                               for (const float x : columns)
                                   heights.push_back(view.opening(x).value_or(FrontView::Opening{}).height());
                               return heights;
                           });
    if (eye.sphere) keep_outside(rig, anatomy.frame, *eye.sphere, blink, closed);
    return closed;
}

Shape with_lips_sealed(const FlatRig& rig, const Anatomy& anatomy, const Shape& open, const Shape& close) {
    return stretched_to_close(rig, anatomy, displaced(rig.positions, open), close,
                              columns_of(rig, anatomy, anatomy.lips),
                              [&](std::span<const Vec3> posed, std::span<const float> columns) {
                                  std::vector<float> heights;
                                  for (const auto& opening : lip_openings(rig, anatomy, posed, columns))
                                      heights.push_back(opening ? opening->height() : 0);
                                  return heights;
                              });
}

} // namespace morphkit
