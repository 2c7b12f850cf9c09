#pragma once

#include "model/generator/head.hpp"

namespace morphkit::sample {

/// Gives a head from `make_head` the faults that samples/README.md lists.
void add_faults(Asset& head);

} // namespace morphkit::sample
