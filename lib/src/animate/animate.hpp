#pragma once

#include "morphkit/hints.hpp"
#include "morphkit/io.hpp"
#include "rig/take.hpp"

namespace morphkit {

struct AnimateOptions {
    /// How far a vertex may be from where the raw curves would put it. Zero keeps every key.
    double max_error_mm = 0.1;
    bool turns_joints = true;
    FaceHints hints;
};

struct Animated {
    Clip clip;
    std::size_t frames = 0;
    std::size_t keys = 0;                   ///< Of the weight curve that kept most.
    std::vector<std::string> joints;        ///< Those that the clip turns.
    std::vector<std::string> unused_curves; ///< That change, and drive nothing.
    std::vector<std::string> undriven_shapes;
    std::vector<Note> notes;
};

/// A clip that plays a take on the rig. Its curves have been through `edited`.
/// Throws `Error` if none of them drives anything.
Animated animate(const Asset& asset, Take take, const AnimateOptions& options = {});

/// A clip's weight curves, by the names of their targets. In-betweens go back into their sliders.
Take take_of(const Asset& asset, const Clip& clip);

/// Replaces the clip of the same name, or else adds it.
void put_clip(Asset& asset, Clip clip);

} // namespace morphkit
