#pragma once

#include "face/face.hpp"
#include "morphkit/animate.hpp"

namespace morphkit {

/// Channels for the joints that must open with jawOpen: one that opens the whole mouth, or one that carries
/// teeth or a tongue which the shape leaves behind. With `uses_joints` false there are none, and a note says
/// what stays shut.
std::vector<Channel> jaw_channels(const Asset& asset, const Face& face, const Take& take, bool uses_joints,
                                  std::vector<Note>& notes);

} // namespace morphkit
