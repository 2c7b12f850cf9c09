#pragma once

#include <stdexcept>

namespace morphkit {

/// Bad data or a failed file operation. The message is one line that a user can act on.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace morphkit
