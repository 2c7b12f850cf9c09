#pragma once

#include "morphkit/diff.hpp"

namespace morphkit {

/// Pairs materials by name. Of clips, it compares those that both have.
std::vector<OtherChange> other_changes(const Asset& before, const Asset& after, const FaceHints& hints);

} // namespace morphkit
