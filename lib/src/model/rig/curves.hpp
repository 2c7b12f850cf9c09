#pragma once

#include <vector>

#include "morphkit/asset.hpp"

namespace morphkit {

/// The channel's value at a time. Outside its keys it holds the nearest one.
std::vector<float> sample_channel(const Channel& channel, double seconds);

/// The time of the clip's last key.
double duration(const Clip& clip);

/// The clip of that name, or of that number from zero. Throws `Error`, naming those that there are.
const Clip& find_clip(const Asset& asset, const std::string& name);

/// Turns slider values into target weights, in place: a channel with in-betweens passes through each
/// at its place. `weights` has one entry for each target; those of the in-betweens are overwritten.
void apply_in_betweens(const std::vector<Target>& targets, std::vector<float>& weights);

} // namespace morphkit
