#pragma once

#include "morphkit/animate.hpp"

namespace morphkit {

/// Gives the take the clip's motion of nodes, if it has any.
void keep_body_motion(const Asset& asset, const Clip& clip, Take& take);

/// Whether a take's name is one that a program gives by itself, such as "mixamo.com" or "Take 001".
bool is_generic_name(std::string_view name);

/// The take's motion on the rig's nodes of the same names, whatever their namespaces and axes. Fills in the
/// joints that are unmatched. With another skeleton it is empty, and a note says so.
std::vector<Channel> body_channels(const Asset& rig, const Take& take, AnimatedClip& report);

/// Adds a face take's turn of a joint to the body's channels. It acts on top of any that they have for that
/// joint.
void layer_rotation(const Asset& rig, Channel turn, std::vector<Channel>& channels);

/// The part of a channel within a span, which then starts at zero.
Channel trimmed_channel(const Channel& channel, TimeSpan span);

} // namespace morphkit
