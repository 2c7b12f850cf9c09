#pragma once

#include "retarget/traced_face.hpp"

namespace morphkit {

/// Teeth are first told apart by the line of the lips. Rows that are set well above or below it then seem one
/// row, or one row seems two. This parts them at their own middle height instead.
void mend_tooth_rows(const TracedFace& head, std::vector<Tissue>& tissues);

} // namespace morphkit
