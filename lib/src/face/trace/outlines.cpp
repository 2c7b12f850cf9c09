// Lids and lips are traced in the view from the front, one column at a time, outward from their middle.

#include "face/trace/outlines.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/core/parallel.hpp"
#include "base/geometry/smooth_field.hpp"
#include "face/trace/joints.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

constexpr float row_step = 0.002F, column_step = 0.008F;
/// Within this height a recess needs only `recess_depth`. Further off it takes three times that, or the dip
/// between lip and chin would count.
constexpr float near_overhang = 0.14F;
/// What shows this far behind the eyes is the back of the head.
constexpr float deepest_skin = -1.2F;
/// Half the height and the width of the largest eye, and half the width of the widest mouth.
constexpr float tallest_eye = 0.4F, widest_eye = 0.5F, widest_mouth = 0.9F;
/// From one column to the next, an opening rises or falls no more than this.
constexpr float greatest_drift = 0.035F;

struct Crossing {
    Contact contact;
    float y = 0, half_height = 0;
};

/// Looks in the column at `x` for the opening that comes within `reach` of the last one found.
using Probe = std::function<std::optional<Crossing>(float x, const Crossing& last, float reach)>;

struct Sample {
    float y = 0;
    std::optional<FrontView::Sight> hit;
    bool is_recessed = false;
};

/// From the top down.
std::vector<Sample> scan_column(const FrontView& skin, float x, float middle, float reach) {
    std::vector<Sample> samples;
    const int rows = static_cast<int>(reach / row_step);
    samples.reserve(2 * rows + 1);
    for (int row = rows; row >= -rows; --row) {
        const float y = middle + row_step * static_cast<float>(row);
        samples.push_back({y, skin.look(x, y)});
    }
    return samples;
}

void mark_recesses(std::vector<Sample>& samples) {
    constexpr auto near_rows = static_cast<std::ptrdiff_t>(near_overhang / row_step);
    std::vector<float> depths;
    depths.reserve(samples.size());
    for (const Sample& sample : samples) depths.push_back(sample.hit ? sample.hit->z : -Bounds::far);
    const auto overhangs = [](auto from, auto end, float z) {
        const auto near_end = from + std::min(+near_rows, end - from);
        return std::any_of(from, near_end, [&](float other) { return other > z + recess_depth; }) ||
               std::any_of(near_end, end, [&](float other) { return other > z + 3 * recess_depth; });
    };
    const float foremost = std::ranges::max(depths);
    for (auto at = depths.begin(); at != depths.end(); ++at)
        samples[at - depths.begin()].is_recessed =
            *at < deepest_skin || (*at + recess_depth < foremost && overhangs(at, depths.end(), *at) &&
                                   overhangs(std::reverse_iterator(at), depths.rend(), *at));
}

std::vector<Contact> trace(const Probe& probe, Vec3 start, float first_reach, float widest) {
    const auto middle = probe(start.x + off_midline, {{}, start.y, tallest_eye}, first_reach);
    if (!middle) return {};
    std::array<std::vector<Contact>, 2> halves;
    parallel_for(halves.size(), [&](std::size_t half) {
        const float way = half == 0 ? -1 : 1;
        Crossing last = *middle;
        for (int i = 1, misses = 0; column_step * static_cast<float>(i) < widest && misses < 2; ++i) {
            const auto next = probe(start.x + off_midline + way * column_step * static_cast<float>(i), last,
                                    greatest_drift);
            misses = next ? 0 : misses + 1;
            if (!next) continue;
            halves[half].push_back(next->contact);
            last = *next;
        }
    });
    std::vector<Contact> found(halves[0].rbegin(), halves[0].rend());
    found.push_back(middle->contact);
    found.insert(found.end(), halves[1].begin(), halves[1].end());
    if (found.size() < Outline::columns) return {};
    std::vector<Contact> contacts;
    for (std::size_t i = 0; i < Outline::columns; ++i)
        contacts.push_back(found[(i * (found.size() - 1) + Outline::columns / 2) / (Outline::columns - 1)]);
    return contacts;
}

/// A field over the skin, in y, that falls by 1 from above the mouth to below it and jumps where lips part.
struct PartingField {
    std::vector<Vec3> values;
    float middle_jump = 0, corner_jump = 0; ///< The least that marks the lips, and their ends.
};

/// The motion that opens the mouth, if the rig has one.
std::optional<PartingField> field_by_motion(const FaceMesh& mesh, const Anatomy& anatomy) {
    constexpr float lip_reach = 0.5F, least_opening = 0.03F, jump = 0.12F;
    const Shape opening = mouth_opening(mesh.asset, mesh.rig, mesh.shapes, anatomy);
    std::vector<Vec3> values = dense_deltas(opening, opening.positions, mesh.at.size());
    Bounds range;
    for (std::size_t v = 0; v < values.size(); ++v) {
        values[v] = anatomy.frame.vector_to_face(values[v]);
        if (anatomy.tissues[v] == Tissue::skin && length(mesh.at[v] - anatomy.mouth) < lip_reach)
            range.add(values[v]);
    }
    if (range.size().y < least_opening) return std::nullopt;
    return PartingField{std::move(values), jump * range.size().y, jump * range.size().y};
}

/// Or else the harmonic function that is 1 at the nose and 0 at the chin.
PartingField field_by_geometry(const FaceMesh& mesh, const FrontView& skin, const Anatomy& anatomy) {
    constexpr float free_share = 0.3F, hidden_by = 0.02F, middle_jump = 0.12F, corner_jump = 0.035F;
    const float mouth_y = anatomy.mouth.y;
    std::vector<float> pulls(mesh.at.size());
    std::vector<Vec3> wanted(mesh.at.size());
    for (const std::uint32_t v : vertices_of(anatomy, Tissue::skin)) {
        const Vec3 at = mesh.at[v];
        const float height = std::abs(at.y - mouth_y) / -mouth_y;
        const auto front = height < 1 ? skin.look(at.x + off_midline, at.y) : std::nullopt;
        if (height < free_share || (front && front->z > at.z + hidden_by)) continue;
        pulls[v] = SmoothField::fixed;
        wanted[v].y = at.y > mouth_y ? 1 : 0;
    }
    return {SmoothField(mesh.at, mesh.skin_triangles(anatomy), pulls).solve(std::move(wanted)), middle_jump,
            corner_jump};
}

/// Teeth that are one surface with the skin may show between the lips. The lip begins beyond them, at a step.
SurfacePoint edge_of_lip(std::span<const Sample> samples, int start, int way) {
    constexpr float tallest_tooth = 0.04F, least_step = 0.025F;
    int edge = start;
    for (int i = start + way;
         i >= 0 && i < std::ssize(samples) && std::abs(samples[i].y - samples[start].y) < tallest_tooth;
         i += way)
        if (samples[i].hit->z > samples[i - way].hit->z + least_step) edge = i;
    return samples[edge].hit->point;
}

} // namespace

std::vector<Contact> trace_lids(const FaceMesh& mesh, const FrontView& skin, const Eye& eye) {
    constexpr float first_reach = 0.2F, scan_margin = 0.1F;
    const FrontView ball(mesh.at, triangles_where(mesh.triangles, [&](std::uint32_t v) {
                             return std::ranges::binary_search(eye.ball, v);
                         }));
    const Probe probe = [&](float x, const Crossing& last, float reach) -> std::optional<Crossing> {
        std::vector<Sample> samples =
            scan_column(skin, x, last.y, eye.sphere ? last.half_height + scan_margin : tallest_eye);
        if (!eye.sphere) mark_recesses(samples);
        const auto is_open = [&](const Sample& sample) {
            if (!sample.hit || sample.is_recessed) return true;
            if (eye.sphere && sample.hit->z < eye.sphere->centre.z - eye.sphere->radius / 2) return true;
            const auto white = ball.look(x, sample.y);
            return white && white->z > sample.hit->z;
        };
        std::optional<Crossing> best;
        for (std::size_t above = samples.size(), i = 0; i < samples.size(); ++i) {
            if (is_open(samples[i])) continue;
            if (above + 1 < i && samples[above].y > last.y - reach && samples[i].y < last.y + reach)
                if (const float half = (samples[above].y - samples[i].y) / 2;
                    !best || half > best->half_height)
                    best = {{samples[above].hit->point, samples[i].hit->point}, samples[i].y + half, half};
            above = i;
        }
        return best;
    };
    std::vector<Contact> lids = trace(probe, eye.centre, first_reach, widest_eye);
    return lids.empty() && eye.sphere ? trace(probe, eye.sphere->centre, first_reach, widest_eye) : lids;
}

std::vector<Contact> trace_lips(const FaceMesh& mesh, const FrontView& skin, const Anatomy& anatomy) {
    constexpr float scan_margin = 0.25F;
    const std::optional<PartingField> motion = field_by_motion(mesh, anatomy);
    const PartingField field = motion ? *motion : field_by_geometry(mesh, skin, anatomy);
    const Probe probe = [&](float x, const Crossing& last, float reach) -> std::optional<Crossing> {
        const bool is_middle = std::abs(x) < column_step / 2;
        std::vector<Sample> samples = scan_column(skin, x, last.y, reach + scan_margin);
        mark_recesses(samples);
        std::erase_if(samples, std::mem_fn(&Sample::is_recessed));
        std::optional<Crossing> best;
        float steepest = is_middle ? field.middle_jump : field.corner_jump;
        for (int i = 1; i < std::ssize(samples); ++i) {
            const Sample &upper = samples[i - 1], &lower = samples[i];
            const float jump = upper.hit->point.in(field.values).y - lower.hit->point.in(field.values).y;
            if (jump <= steepest || upper.y < last.y - reach || lower.y > last.y + reach) continue;
            steepest = jump;
            best = {{edge_of_lip(samples, i - 1, -1), edge_of_lip(samples, i, 1)}, (upper.y + lower.y) / 2};
        }
        return best;
    };
    return trace(probe, {0, anatomy.mouth.y, 0}, -anatomy.mouth.y / 4, widest_mouth);
}

std::vector<Contact> draw_outline(const FrontView& skin, Vec3 first, Vec3 last, Vec3 upper, Vec3 lower) {
    // The two edges of shut lips are told apart by looking a little above and below them.
    constexpr float apart = 0.004F;
    std::vector<Contact> contacts;
    for (std::size_t i = 0; i < Outline::columns; ++i) {
        const float t = static_cast<float>(i) / (Outline::columns - 1);
        const auto on_skin = [&](Vec3 middle, float rise) -> std::optional<SurfacePoint> {
            const Vec3 place = first + (last - first) * t + (middle - (first + last) / 2) * (4 * t * (1 - t));
            const auto seen = skin.look(place.x + off_midline, place.y + rise);
            if (seen && std::abs(seen->z - place.z) < recess_depth) return seen->point;
            const auto nearest = skin.tree().closest(place + Vec3{0, rise, 0});
            return nearest ? std::optional(nearest->point) : std::nullopt;
        };
        const auto top = on_skin(upper, apart), bottom = on_skin(lower, -apart);
        if (!top || !bottom) return {};
        contacts.push_back({*top, *bottom});
    }
    return contacts;
}

std::optional<Vec3> across_opening(const FrontView& skin, float x, float y) {
    constexpr float clear_of_eye = 0.2F, clear_of_cartoon_eye = 0.36F;
    for (const float reach : {clear_of_eye, clear_of_cartoon_eye}) {
        float sum = 0, count = 0;
        for (const float rise : {-reach, reach})
            if (const auto seen = skin.look(x + off_midline, y + rise); seen && seen->z > deepest_skin) {
                sum += seen->z;
                ++count;
            }
        if (count > 0) return Vec3{x, y, sum / count};
    }
    return std::nullopt;
}

} // namespace morphkit
