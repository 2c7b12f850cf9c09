#include "pictures.hpp"

#include "core/fail.hpp"

namespace morphkit::cli {
namespace {

constexpr std::uint32_t sheet_tile_px = 256;
constexpr std::uint32_t single_tile_px = 768;
constexpr std::uint32_t smallest_tile_px = 32;
constexpr std::uint32_t largest_tile_px = 2048;

} // namespace

void PictureSettings::declare(Flags& flags) {
    flags.choice<View>("--view", view,
                       {{"front", View::front}, {"side", View::side}, {"three-quarter", View::three_quarter}},
                       "Where the camera stands (default: front)");
    const auto set_size = [this](const std::string& value) {
        size_px = Flags::parse_count(value);
        if (*size_px < smallest_tile_px || *size_px > largest_tile_px)
            fail("it must be from {} to {}", smallest_tile_px, largest_tile_px);
    };
    flags.custom("--size", set_size, "N", "Pixels across each picture (default: 256, or 768 for one)");
}

SheetOptions PictureSettings::options_for(std::size_t picture_count) const {
    return {view, size_px.value_or(picture_count == 1 ? single_tile_px : sheet_tile_px)};
}

} // namespace morphkit::cli
