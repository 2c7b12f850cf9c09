#pragma once

#include <functional>
#include <span>

#include "morphkit/asset.hpp"

namespace morphkit {

/// How far `value` lies from the blend of two keys that a player would show at `share` of the way:
/// radians for a rotation, a length for a translation, and otherwise the worst component.
double key_error(Property property, std::span<const float> from, std::span<const float> to, double share,
                 std::span<const float> value);

/// Removes keys from a linear channel, so that the curve stays within `tolerance` of every key that it had,
/// as `key_error` measures it. The first and the last key stay. Other channels are left alone.
void thin_keys(Channel& channel, double tolerance);

using KeyError = std::function<double(std::span<const float> from, std::span<const float> to, double share,
                                      std::span<const float> value)>;

/// The same with another measure in place of `key_error`.
void thin_keys(Channel& channel, double tolerance, const KeyError& error_of);

} // namespace morphkit
