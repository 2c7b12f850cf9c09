#pragma once

#include "base/core/json.hpp"
#include "morphkit/audit.hpp"

namespace morphkit {

/// The audit's charts and lists, in the form that page/rig.js describes.
Json charts_json(const Audit& audit);

} // namespace morphkit
