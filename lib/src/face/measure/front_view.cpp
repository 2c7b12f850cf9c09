#include "face/measure/front_view.hpp"

#include <algorithm>

namespace morphkit {
namespace {

/// A quarter of a millimetre on a life-size head. Halving then finds an opening's edges more finely.
constexpr float scan_step = 0.004F;
constexpr int halvings = 4;
constexpr float most_steps = 2000;

/// Moves `shut` toward `clear` for as long as it stays covered.
FrontView::Sight find_edge(const FrontView::Cover& cover, float& shut, float clear) {
    FrontView::Sight edge = cover(shut).value_or(FrontView::Sight{});
    for (int i = 0; i < halvings; ++i) {
        const float middle = (shut + clear) / 2;
        const auto sight = cover(middle);
        (sight ? shut : clear) = middle;
        edge = sight.value_or(edge);
    }
    return edge;
}

} // namespace

std::optional<FrontView::Sight> FrontView::look(float x, float y, float from_z) const {
    const auto hit = tree_.cast(frame_.to_world({x, y, from_z}), -frame_.forward);
    if (!hit) return std::nullopt;
    return Sight{hit->point, from_z - hit->distance / frame_.eye_distance, hit->is_front,
                 dot(hit->normal, frame_.forward)};
}

std::optional<FrontView::Sight> FrontView::look_at_fronts(float x, float y) const {
    constexpr int most_layers = 8;
    auto sight = look(x, y);
    for (int layer = 0; sight && !sight->is_front && layer < most_layers; ++layer)
        sight = look(x, y, sight->z - scan_step / 4);
    return sight;
}

std::optional<FrontView::Opening> FrontView::widest_opening(const Cover& cover, float top, float bottom) {
    if (!(top > bottom)) return std::nullopt;
    const int steps = static_cast<int>(std::min((top - bottom) / scan_step + 1, most_steps));
    const auto height_of = [&](int step) {
        return top + (bottom - top) * static_cast<float>(step) / static_cast<float>(steps);
    };
    int last_shut = none, above = 0, below = 1;
    for (int step = 0; step <= steps; ++step) {
        if (!cover(height_of(step))) continue;
        if (last_shut != none && step - last_shut > below - above) {
            above = last_shut;
            below = step;
        }
        last_shut = step;
    }
    if (below - above < 2) return std::nullopt;
    Opening opening{.top = height_of(above), .bottom = height_of(below)};
    opening.edges = {find_edge(cover, opening.top, height_of(above + 1)).point,
                     find_edge(cover, opening.bottom, height_of(below - 1)).point};
    return opening;
}

} // namespace morphkit
