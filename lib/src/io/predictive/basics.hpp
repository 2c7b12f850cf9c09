#pragma once

// The predictive codec for shapes, as docs/predictive-format.md specifies it. This folder is freestanding: it
// uses no library and allocates nothing, so that it also compiles to a few kilobytes of WebAssembly.
#include <stddef.h>
#include <stdint.h>

namespace morphkit::predictive {

inline constexpr uint32_t format_version = 1;
inline constexpr uint32_t absent = ~0U;
inline constexpr uint32_t most_vertices = 1U << 22U;

/// Deltas are whole numbers of a unit, and a step of the base mesh's grid has two to this power of them.
inline constexpr uint32_t step_bits = 6;
inline constexpr int32_t largest_value = 1 << 27;

/// The mesh at rest, as a loader has it.
struct Surface {
    const float* positions;
    uint32_t vertex_count;
    const uint32_t* corners; ///< Three for each triangle.
    uint32_t corner_count;
};

struct Triple {
    int32_t at[3];
};

/// Hands out zeroed arrays from memory that the caller has sized by `memory_needed`.
class Arena {
public:
    explicit Arena(void* memory) : next_(static_cast<uint64_t*>(memory)) {}

    template <typename T>
    T* take(size_t count) {
        uint64_t* const first = next_;
        next_ += (count * sizeof(T) + 7) / 8;
        __builtin_memset(first, 0, count * sizeof(T));
        return reinterpret_cast<T*>(first);
    }

private:
    uint64_t* next_;
};

template <typename T>
constexpr T lesser(T a, T b) {
    return b < a ? b : a;
}

template <typename T>
constexpr T magnitude(T value) {
    return value < 0 ? -value : value;
}

constexpr int32_t clamped(int64_t value, int32_t limit) {
    return static_cast<int32_t>(value < -limit ? -limit : value > limit ? limit : value);
}

/// Divides by two to the power of `bits`, and rounds halves up.
constexpr int64_t shifted(int64_t value, uint32_t bits) {
    return (value + ((int64_t{1} << bits) >> 1)) >> bits;
}

} // namespace morphkit::predictive
