#include "base/platform/signals.hpp"

namespace morphkit {

// A module cannot hold its host's signals.
void without_interruption(const std::function<void()>& steps) {
    steps();
}

} // namespace morphkit
