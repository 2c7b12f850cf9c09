#include "morphkit/animate.hpp"

#include <algorithm>
#include <set>

#include "base/core/fail.hpp"
#include "base/geometry/transform.hpp"
#include "face/propose/life_scale.hpp"
#include "model/hybrid/driver.hpp"
#include "morphkit/bones.hpp"
#include "ops/animate/closures.hpp"
#include "ops/animate/take_clip.hpp"

namespace morphkit {
namespace {

/// Blinks and nods alone would make a clip, and it would pass for speech.
void check_mouth_moves(const Take& take, const AnimatedClip& clip) {
    std::size_t spoken = 0, unused = 0;
    for (const Curve& curve : take.curves) {
        if (!curve.name.starts_with("viseme_") || curve.name == "viseme_sil" ||
            std::ranges::count(curve.values, 0.0F) == std::ssize(curve.values))
            continue;
        ++spoken;
        unused += std::ranges::count(clip.unused_curves, curve.name);
    }
    if (spoken > 0 && unused == spoken && !spoken_closures(take).empty())
        fail("{}: the rig has neither visemes nor jawOpen to speak with; give a mapping file", take.name);
}

} // namespace

Animated animate(Asset asset, std::vector<Take> takes, const AnimateOptions& options) {
    // Shapes that are on joints are animated as shapes and then baked, and the two steps share the budget.
    const std::optional<bones::Driver> driver = bones::Driver::of(asset);
    const double budget_mm =
        options.max_error_mm.value_or(life_size_error_mm *
                                      life_scale(driver ? driver->shaped() : asset, options.hints)) /
        (driver ? 2 : 1);
    std::vector<AnimatedClip> clips;
    std::set<std::string> names;
    for (Take& take : takes) {
        const std::string stem = take.name;
        for (int repeat = 2; !names.insert(take.name).second; ++repeat)
            take.name = fmt::format("{} {}", stem, repeat);
        TakeClip made = naming_file(take.name, [&] {
            return clip_of_take(driver ? driver->shaped() : asset, take, budget_mm, options);
        });
        check_mouth_moves(take, made);
        if (driver) {
            Clip baked = driver->on_joints(made.clip, budget_mm / mm_per_metre);
            const bones::Errors errors = bones::clip_errors(asset, baked, driver->shaped(), made.clip);
            made.mean_error_mm = errors.mean_mm;
            made.max_error_mm = errors.max_mm;
            made.clip = std::move(baked);
        }
        put_clip(asset, std::move(made.clip));
        clips.push_back(static_cast<const AnimatedClip&>(made));
    }
    return {std::move(asset), std::move(clips)};
}

} // namespace morphkit
