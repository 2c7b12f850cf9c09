#pragma once

#include "morphkit/asset.hpp"

namespace morphkit::sample {

/// Puts the generated head on a jointed mannequin in an A-pose, which has the bones that a VRM needs.
Asset with_body(Asset head);

} // namespace morphkit::sample
