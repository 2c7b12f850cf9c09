#pragma once

#include <span>
#include <string_view>

namespace morphkit {

enum class ShapeGroup { eyes, jaw, mouth, brows, cheeks, nose, tongue, visemes };

/// The character's own left and right.
enum class Side { centre, left, right };

struct StandardShape {
    std::string_view name;
    ShapeGroup group;
};

inline constexpr std::size_t arkit_count = 52;

/// The 52 ARKit shapes in the order of Apple's documentation, then the 15 Oculus visemes.
std::span<const StandardShape> standard_shapes();
std::span<const StandardShape> arkit_shapes();
std::span<const StandardShape> viseme_shapes();

/// The entry with exactly this name, or null.
const StandardShape* find_standard(std::string_view name);

Side side_of(const StandardShape& shape);

/// For a shape of one eye, that eye's place in a pair: the left is first.
std::size_t eye_of(const StandardShape& shape);

/// The shape for the other side; a centre shape is its own.
const StandardShape& mirror_of(const StandardShape& shape);

/// Whether its side says which way it moves, not where it acts: jawLeft, mouthRight and their mirrors.
bool is_sideways(const StandardShape& shape);

/// The 29 that speech needs: jaw, mouth, tongueOut and cheekPuff.
bool is_speech(const StandardShape& shape);

std::string_view name_of(ShapeGroup group);

} // namespace morphkit
