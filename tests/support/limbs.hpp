#pragma once

#include "morphkit/asset.hpp"

namespace morphkit::test {

/// A tube along +Y, 0.4 m long and 0.05 m in radius, whose weights pass from the joint "Upper" to "Lower"
/// over its middle half. The clip "Twist" turns "Lower" about the tube's axis, by `degrees` in one second.
Asset twisted_tube(double degrees);

/// The volume inside the tube in some pose.
double tube_volume(const Asset& tube, const std::vector<Vec3>& positions);

} // namespace morphkit::test
