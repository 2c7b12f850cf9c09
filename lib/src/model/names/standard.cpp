#include "model/names/standard.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace morphkit {
namespace {

using enum ShapeGroup;

constexpr std::array<StandardShape, 67> shapes{{
    {"eyeBlinkLeft", eyes},
    {"eyeLookDownLeft", eyes},
    {"eyeLookInLeft", eyes},
    {"eyeLookOutLeft", eyes},
    {"eyeLookUpLeft", eyes},
    {"eyeSquintLeft", eyes},
    {"eyeWideLeft", eyes},
    {"eyeBlinkRight", eyes},
    {"eyeLookDownRight", eyes},
    {"eyeLookInRight", eyes},
    {"eyeLookOutRight", eyes},
    {"eyeLookUpRight", eyes},
    {"eyeSquintRight", eyes},
    {"eyeWideRight", eyes},
    {"jawForward", jaw},
    {"jawLeft", jaw},
    {"jawRight", jaw},
    {"jawOpen", jaw},
    {"mouthClose", mouth},
    {"mouthFunnel", mouth},
    {"mouthPucker", mouth},
    {"mouthLeft", mouth},
    {"mouthRight", mouth},
    {"mouthSmileLeft", mouth},
    {"mouthSmileRight", mouth},
    {"mouthFrownLeft", mouth},
    {"mouthFrownRight", mouth},
    {"mouthDimpleLeft", mouth},
    {"mouthDimpleRight", mouth},
    {"mouthStretchLeft", mouth},
    {"mouthStretchRight", mouth},
    {"mouthRollLower", mouth},
    {"mouthRollUpper", mouth},
    {"mouthShrugLower", mouth},
    {"mouthShrugUpper", mouth},
    {"mouthPressLeft", mouth},
    {"mouthPressRight", mouth},
    {"mouthLowerDownLeft", mouth},
    {"mouthLowerDownRight", mouth},
    {"mouthUpperUpLeft", mouth},
    {"mouthUpperUpRight", mouth},
    {"browDownLeft", brows},
    {"browDownRight", brows},
    {"browInnerUp", brows},
    {"browOuterUpLeft", brows},
    {"browOuterUpRight", brows},
    {"cheekPuff", cheeks},
    {"cheekSquintLeft", cheeks},
    {"cheekSquintRight", cheeks},
    {"noseSneerLeft", nose},
    {"noseSneerRight", nose},
    {"tongueOut", tongue},
    {"viseme_sil", visemes},
    {"viseme_PP", visemes},
    {"viseme_FF", visemes},
    {"viseme_TH", visemes},
    {"viseme_DD", visemes},
    {"viseme_kk", visemes},
    {"viseme_CH", visemes},
    {"viseme_SS", visemes},
    {"viseme_nn", visemes},
    {"viseme_RR", visemes},
    {"viseme_aa", visemes},
    {"viseme_E", visemes},
    {"viseme_I", visemes},
    {"viseme_O", visemes},
    {"viseme_U", visemes},
}};

} // namespace

std::span<const StandardShape> standard_shapes() {
    return shapes;
}

std::span<const StandardShape> arkit_shapes() {
    return standard_shapes().first(arkit_count);
}

std::span<const StandardShape> viseme_shapes() {
    return standard_shapes().subspan(arkit_count);
}

const StandardShape* find_standard(std::string_view name) {
    const auto found = std::ranges::find(shapes, name, &StandardShape::name);
    return found == shapes.end() ? nullptr : &*found;
}

Side side_of(const StandardShape& shape) {
    return shape.name.ends_with("Left")    ? Side::left
           : shape.name.ends_with("Right") ? Side::right
                                           : Side::centre;
}

std::size_t eye_of(const StandardShape& shape) {
    return side_of(shape) == Side::left ? 0 : 1;
}

const StandardShape& mirror_of(const StandardShape& shape) {
    if (side_of(shape) == Side::centre) return shape;
    const std::string stem(shape.name.substr(0, shape.name.find_last_of("LR")));
    return *find_standard(stem + (side_of(shape) == Side::left ? "Right" : "Left"));
}

bool is_sideways(const StandardShape& shape) {
    return shape.name == "jawLeft" || shape.name == "jawRight" || shape.name == "mouthLeft" ||
           shape.name == "mouthRight";
}

bool is_speech(const StandardShape& shape) {
    return shape.group == jaw || shape.group == mouth || shape.group == tongue || shape.name == "cheekPuff";
}

std::string_view name_of(ShapeGroup group) {
    constexpr std::array names{"eyes", "jaw", "mouth", "brows", "cheeks", "nose", "tongue", "visemes"};
    return names[static_cast<std::size_t>(group)];
}

} // namespace morphkit
