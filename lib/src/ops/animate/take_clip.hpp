#pragma once

#include "model/rig/take.hpp"
#include "morphkit/animate.hpp"

namespace morphkit {

struct TakeClip : AnimatedClip {
    Clip clip;
};

/// A clip that plays a take on the rig. Its curves have been through `edited`. `budget_mm` stands for the
/// options' error. Throws `Error` if none of them drives anything.
TakeClip clip_of_take(const Asset& asset, Take take, double budget_mm, const AnimateOptions& options = {});

/// A clip's weight curves, by the names of their targets. In-betweens go back into their sliders.
Take take_of(const Asset& asset, const Clip& clip);

/// Replaces the clip of the same name, or else adds it.
void put_clip(Asset& asset, Clip clip);

} // namespace morphkit
