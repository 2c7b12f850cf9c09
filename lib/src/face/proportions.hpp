#pragma once

namespace morphkit {

/// The distance between an adult's eyes. Life-size rigs measure 61 to 69 mm.
inline constexpr double life_size_mm = 64;

} // namespace morphkit
