#include "morphkit/version.hpp"

namespace morphkit {

std::string_view version() {
    return MORPHKIT_VERSION;
}

} // namespace morphkit
