#pragma once

#include "ops/bones/gather.hpp"

// Joints whose motion is tracked on a part of the face, not fitted.
namespace morphkit::bones {

/// A joint on the hinge of jawOpen. Throws `Error` if no shape opens the jaw.
NewJoint jaw_joint(const InputRig& input, const Anatomy& anatomy, const Gathered& gathered);

/// A joint in each eyeball, unless it has one already and no shape turns it.
/// Throws `Error` if there is no eyeball.
std::vector<NewJoint> eye_joints(const InputRig& input, const Anatomy& anatomy, const Gathered& gathered,
                                 std::vector<Note>& notes);

} // namespace morphkit::bones
