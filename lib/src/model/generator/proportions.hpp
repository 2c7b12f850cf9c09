#pragma once

#include "model/generator/head.hpp"

namespace morphkit::sample {

/// Carries a point of the default head to a head of other proportions. Eyeballs stay spheres.
Vec3d proportioned(Vec3d point, const HeadParameters& parameters);

} // namespace morphkit::sample
