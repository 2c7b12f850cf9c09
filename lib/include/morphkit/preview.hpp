#pragma once

#include "morphkit/audit.hpp"
#include "morphkit/landmarks.hpp"
#include "morphkit/picture.hpp"
#include "morphkit/pose.hpp"

namespace morphkit {

/// With none of `sliders`, `shapes` and `clip`, the sheet shows every shape.
struct PreviewOptions {
    PictureOptions picture;
    std::vector<Slider> sliders;     ///< One pose.
    std::vector<std::string> shapes; ///< Globs, or groups such as "speech".
    std::string clip;                ///< Shown as a film strip.
    std::uint32_t frames = 12;
    bool shows_heat = false;    ///< Colours by displacement.
    ValidateOptions validation; ///< Its findings mark the shapes, and its hints find the face.
};

struct ContactSheet {
    Picture picture;
    std::vector<std::string> poses;  ///< The label of each tile.
    std::vector<std::string> marked; ///< Of those that show an error or a warning.
};

/// Throws `Error`.
ContactSheet contact_sheet(const Asset& asset, const PreviewOptions& options = {});

struct PageOptions {
    std::string title;
    FaceHints hints;
    Landmarks landmarks;
    const Asset* donor = nullptr; ///< Shown beside the rig, and posed with it.
    FaceHints donor_hints;
};

/// One self-contained HTML page on which a person can pose the rig and see its findings and its audit.
std::string preview_page(const Asset& asset, std::span<const Finding> findings, const Audit& audit,
                         const PageOptions& options = {});

} // namespace morphkit
