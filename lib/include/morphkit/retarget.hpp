#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "morphkit/hints.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

enum class RetargetMethod {
    automatic,
    delta,  ///< Same topology: the donor's deltas as they are, with no corrections.
    frames, ///< Same topology: the deltas adapted to the head's proportions.
    uv,     ///< Same UV layout.
    fit,    ///< Any head.
};

struct RetargetCorrections {
    bool contact = true;     ///< Blinks close, and lips that meet on the donor meet.
    bool eyes = true;        ///< Lids stay outside the eyeballs, which turn rigidly.
    bool jaw = true;         ///< Lower teeth and tongue follow a rigid jaw.
    bool lips = true;        ///< Lips stay in front of the teeth.
    bool attachments = true; ///< Lashes, brows and beards ride on the skin.
    bool normals = true;     ///< The new shapes get normal deltas.
};

struct RetargetOptions {
    RetargetMethod method = RetargetMethod::automatic;
    RetargetCorrections corrections;
    std::vector<std::string> only; ///< Globs over the new names. Empty means all.
    bool missing_only = false;     ///< Keep the shapes that the head has, if they move anything.
    bool clips = false;            ///< Bring the donor's weight curves.
    /// World-space places on the head, such as "chin", that override what is found.
    std::map<std::string, Vec3> landmarks;
    FaceHints donor_hints, head_hints;
    /// Lets the mesh change: sealed lips and lids are cut, and missing teeth, tongue and eyeballs are added.
    bool complete = false;
    /// Globs over the new names, and factors for those shapes. Unless it is named, mouthClose goes with
    /// jawOpen.
    std::vector<std::pair<std::string, float>> gains;
};

struct Retargeted {
    /// Absent if no face was found, the donor fits it poorly, or the result would be a ruin. `reason` says
    /// which.
    std::optional<Asset> asset;
    RetargetMethod method = RetargetMethod::fit;
    std::string reason;
    std::vector<std::string> added, replaced;
    std::vector<std::string> left_out; ///< The donor's shapes that would move nothing on this head.
    std::map<std::string, Vec3> landmarks;
    /// Such as "eye_distance" and "fit_error".
    std::map<std::string, double> measures_mm;
    std::vector<Note> notes;
    std::vector<std::string> changes; ///< What `complete` did to the mesh, in words.
};

/// Gives every LOD of `head` the donor's expression shapes. Throws `Error`.
Retargeted retarget(const Asset& donor, const Asset& head, const RetargetOptions& options = {});

/// The same with several donors: each gives only the shapes that those before it did not.
Retargeted retarget_from(std::span<const Asset> donors, const Asset& head,
                         const RetargetOptions& options = {});

/// morphkit's own head, with the 52 ARKit shapes.
Asset built_in_donor();

/// Makes the meshes of `accessory` that have no shapes ride on the skin of `rig`, which stands in the same
/// place. Meshes that are parts of the rig itself are left alone. Throws `Error`.
Retargeted attach(const Asset& rig, const Asset& accessory, const RetargetOptions& options = {});

/// The donor's neutral with these identity shapes applied, and no shapes. Throws `Error`.
Asset make_identity(Asset donor, const std::map<std::string, double>& weights, const FaceHints& hints = {});

} // namespace morphkit
