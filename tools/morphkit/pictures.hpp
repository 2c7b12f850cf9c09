#pragma once

#include "flags.hpp"
#include "report/sheet.hpp"

namespace morphkit::cli {

/// The flags of a command that draws a PNG.
struct PictureSettings {
    View view = View::front;
    std::optional<std::uint32_t> size_px;

    void declare(Flags& flags);
    SheetOptions options_for(std::size_t picture_count) const;
};

} // namespace morphkit::cli
