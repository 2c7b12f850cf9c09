#pragma once

#include <string_view>
#include <vector>

#include "base/geometry/bounds.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

/// OBJ and PLY have no unit, so the files that morphkit writes say theirs in a comment.
inline constexpr std::string_view metres_comment = "unit: metre";

/// Metres in one "m", "dm", "cm", "mm", "in" or "ft"; or the number itself. Throws `Error`.
double parse_unit(std::string_view text);

/// The unit of the options, or else the one that brings a head or a standing figure of these bounds nearest
/// to life size. A guess adds a note. `text` is the file, which may start with `metres_comment`.
double choose_unit(const Bounds& bounds, const ReadOptions& options, std::vector<Note>& notes,
                   std::string_view text = {});

} // namespace morphkit
