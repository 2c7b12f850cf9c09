#pragma once

namespace morphkit {

/// Makes the first tens of megabytes that this process allocates cheaper to touch, where the system allows.
/// It reserves address space, so it does not suit a process under a memory limit.
void prepare_heap();

} // namespace morphkit
