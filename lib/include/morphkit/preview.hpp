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
    std::optional<WrinkleOptions> wrinkles;
};

struct ContactSheet {
    Picture picture;
    std::vector<std::string> poses;  ///< The label of each tile.
    std::vector<std::string> marked; ///< Of those that show an error or a warning.
};

/// Throws `Error`.
ContactSheet contact_sheet(const Asset& asset, const PreviewOptions& options = {});

/// For each finding, a framed close-up in its pose. Absent where it has no place on the face.
std::vector<std::optional<Picture>> finding_pictures(const Asset& asset, std::span<const Finding> findings,
                                                     const PictureOptions& picture = {},
                                                     const FaceHints& hints = {});

/// A sound that the page holds, and plays with a clip.
struct PageSound {
    std::filesystem::path file;
    std::string clip;   ///< By default the one that is named after the file, or else the only one.
    double start_s = 0; ///< The time in the sound at which the clip starts.
};

struct PageOptions {
    enum class Section { findings, audit, landmarks };

    std::string title;
    FaceHints hints;
    Landmarks landmarks;
    const Asset* donor = nullptr; ///< Shown beside the rig, and posed with it.
    FaceHints donor_hints;
    bool is_clay = false;
    std::string verdict; ///< Such as "rejected: 51 of 52 shapes". The default counts the findings.
    bool is_rejected = false;
    std::string path;  ///< Of the rig, as the user knows it.
    std::string index; ///< The name of a page beside this one, to link back to.
    Section opens_on = Section::findings;
    std::vector<Take> takes; ///< Played like the asset's clips.
    std::vector<PageSound> sounds;
    std::optional<WrinkleOptions> wrinkles; ///< Played as an engine would play `write_wrinkles`' files.
};

/// One self-contained HTML page on which a person can pose the rig and see its findings and its audit.
std::string preview_page(const Asset& asset, std::span<const Finding> findings, const Audit& audit,
                         const PageOptions& options = {});

} // namespace morphkit
