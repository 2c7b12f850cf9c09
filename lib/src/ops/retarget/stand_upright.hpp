#pragma once

#include "face/anatomy.hpp"
#include "morphkit/retarget.hpp"

namespace morphkit {

/// Turns and scales a head whose file did not say how it stands, by what its face shows, and notes that in
/// `result`. `face` goes with it.
void stand_upright(Asset& head, FaceFrame& face, Retargeted& result);

} // namespace morphkit
