#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "morphkit/validate.hpp"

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
    FaceHints donor_hints;
    FaceHints hints; ///< About the head.
    /// Lets the mesh change: sealed lips and lids are replaced with ones that open, and missing teeth, tongue
    /// and eyeballs are added.
    bool complete = false;
    bool open_eyes = false; ///< With `complete`: eyes that were scanned shut rest open.
    /// False for a head from a file that does not state them, such as OBJ or PLY. If its face shows that it
    /// lies on its side or is far from life size, it is then stood upright, facing +Z, at life size.
    bool knows_axes_and_unit = true;
    /// Globs over the new names, and factors for those shapes. Unless it is named, mouthClose goes with
    /// jawOpen.
    std::vector<std::pair<std::string, float>> gains;
    /// How the result is judged. Its hints are not used. With none, only a ruined face is refused.
    std::optional<ValidateOptions> validation = ValidateOptions{};
};

struct Retargeted {
    /// Absent if no face was found, the donor fits it poorly, or the new shapes are at fault. `reason` says
    /// which.
    std::optional<Asset> asset;
    RetargetMethod method = RetargetMethod::fit;
    std::string reason;
    std::vector<std::string> added, replaced;
    std::vector<std::string> left_out; ///< The donor's shapes that would move nothing on this head.
    Landmarks landmarks;               ///< Given back as `hints.landmarks`, they lead to the same result.
    bool is_moved = false; ///< It was turned or scaled. `landmarks` are where the head stood before.
    /// Such as "eye_distance" and "fit_error".
    std::map<std::string, double> measures_mm;
    std::vector<Note> notes;
    std::vector<std::string> changes;     ///< What was done to the mesh, in words.
    std::optional<Validation> validation; ///< Of the result.
    /// Its findings that reject it, and that no donor has. With any, the result has failed, even if there is
    /// an asset.
    std::vector<Finding> new_findings;
};

/// Gives every LOD of `head` the donor's expression shapes. Throws `Error`.
///
/// By default it chooses the method, makes every correction, and leaves the mesh as it is.
///
///     const Retargeted made = retarget(built_in_donor(), head, {.complete = true});
///     if (made.asset && made.new_findings.empty()) write_asset(*made.asset, "rigged.glb");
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
