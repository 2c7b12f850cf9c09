#pragma once

#include <cstddef>
#include <functional>

namespace morphkit {

/// What `parallel_for` runs on, for work that throws nothing. The build chooses oneTBB or plain threads.
void share_among_threads(std::size_t count, const std::function<void(std::size_t)>& work);

} // namespace morphkit
