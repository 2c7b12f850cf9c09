#pragma once

#include "io/fbx/document.hpp"

namespace morphkit::fbx {

/// The way from a file's units and axes to metres with +Y up. Lengths are scaled wherever they occur, so no
/// node carries the unit; only the roots take the turn of the axes.
struct Space {
    double scale = 1;         ///< For vertices, and for translations below a root.
    double root_scale = 1;    ///< A scale that the roots had, which `scale` now holds in their place.
    bool is_mirrored = false; ///< A left-handed file has x negated throughout.
    Quat root_rotation;

    Mat4 matrix() const;
    /// A node's world matrix in the file, as the asset has it.
    Mat4 world(const Mat4& in_file) const;
    Transform local(Transform transform, bool is_root) const;

    /// The reverse of `local`.
    Transform in_file(Transform transform, bool is_root) const;
};

/// Frames a second for each value of the setting "TimeMode".
inline constexpr double ntsc_ratio = 1000.0 / 1001;
inline constexpr std::array<double, 19> rate_of_time_mode{30,
                                                          120,
                                                          100,
                                                          60,
                                                          50,
                                                          48,
                                                          30,
                                                          30,
                                                          30 * ntsc_ratio,
                                                          30 * ntsc_ratio,
                                                          25,
                                                          24,
                                                          1000,
                                                          24 * ntsc_ratio,
                                                          30,
                                                          96,
                                                          72,
                                                          60 * ntsc_ratio,
                                                          120 * ntsc_ratio};
inline constexpr std::size_t custom_time_mode = 14;

double frames_per_second(double time_mode, double custom_rate);
double frames_per_second(const SourceFile& source);

/// The fields of the header's MetaData. They stand in glTF's `asset.extras`, in lower case.
inline constexpr std::array metadata_fields{"Title", "Subject", "Author", "Keywords", "Revision", "Comment"};

/// Fills in `settings`, with the unit of the options if they have one, and `do_roots_undo_unit`.
void keep_settings(const Document& document, const ReadOptions& options, SourceFile& source);

/// Centimetres with +Y up, where the settings do not say.
Space space_of(const SourceFile& source);

} // namespace morphkit::fbx
