#pragma once

#include "base/core/files.hpp"
#include "base/core/json.hpp"
#include "morphkit/io.hpp"

namespace morphkit::houdini {

/// The document of a .geo, .bgeo or .bgeo.sc file. Throws `Error`.
Json parse_document(ByteView bytes, const Limits& limits);

} // namespace morphkit::houdini
