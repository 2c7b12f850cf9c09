#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "morphkit/asset.hpp"
#include "morphkit/budgets.hpp"
#include "morphkit/hints.hpp"
#include "morphkit/io.hpp"
#include "morphkit/take.hpp"

namespace morphkit {

enum class Severity { info, warning, error };

struct Finding {
    std::string rule; ///< Such as "eye/blink-gap".
    Severity severity = Severity::error;
    std::string message;
    std::string remedy; ///< For whoever made the rig.

    // The rest are empty where they do not apply.
    std::string part;
    std::string shape; ///< The standard name, if the shape has one.
    std::optional<double> value;
    std::optional<double> limit;
    std::string unit;
    std::vector<std::string> pose;   ///< The shapes that show the fault.
    std::optional<Vec3> place;       ///< Where to look in that pose, in world space.
    bool is_in_baseline = false;     ///< Then it is info, whatever it was.
    std::vector<float> pose_weights; ///< One for each of `pose`, unless all are at full weight.
    std::string face; ///< In a file of several characters or LODs, the node that holds this one's skin.
    std::optional<double> seconds;       ///< The moment in the take that `part` names.
    std::string advice;                  ///< For whoever received the rig, such as a command that repairs it.
    std::string delivered_name;          ///< What the file calls `shape`, if that differs.
    std::optional<std::uint32_t> vertex; ///< In `part`.
    std::vector<std::string> other_shapes; ///< Those in which the same vertex has the same fault.
    double view_deg = 0; ///< The view that shows it, from the front toward the character's left.
};

std::string_view name_of(Severity severity);

/// "2 errors, 1 warning", or "no errors or warnings".
std::string tally_of(std::span<const Finding> findings);

/// Whether a finding that the baseline does not excuse is this grave, or graver.
bool has_any(std::span<const Finding> findings, Severity at_least);

/// A check that could not run. It has not passed.
struct Skipped {
    std::string rule;
    std::string reason;
};

struct RuleSettings {
    bool is_enabled = true;
    std::optional<Severity> severity;
    std::optional<double> limit; ///< In the rule's unit. A length is in millimetres and is never scaled.
};

/// The files that came with a rig, and what is asked of them. Paths are from the rig's folder, with "/".
struct Delivery {
    std::optional<std::uint64_t> bytes; ///< Of the rig's own files. The default is that of a plain GLB.
    std::vector<std::string> files;
    std::vector<std::string> required; ///< Globs. Each must match a file.
    std::vector<std::string> names;    ///< Globs. Unless there are none, each file's name must match one.
};

struct ValidateOptions {
    /// The shapes that must be there: "arkit52", "arkit51", "speech", "visemes", "perfect-sync", "vrchat",
    /// or a key of `profiles`.
    std::string profile = "arkit52";
    /// Each lists shapes and other profiles.
    std::map<std::string, std::vector<std::string>> profiles;
    std::map<std::string, RuleSettings> rules;
    FaceHints hints;
    Severity fail_on = Severity::error; ///< The least that rejects the rig.
    /// Findings that were accepted before. One that is no worse now becomes info.
    std::vector<Finding> baseline;
    Budgets budgets;              ///< They replace those of the profile.
    std::string engine = "three"; ///< For the budgets of GPU memory.
    /// An approved rig, whose skeleton, rest pose, names and size the rig must have.
    std::shared_ptr<const Asset> like;
    bool is_topology_alike = false; ///< Also its triangles and UVs.
    Delivery delivery;
    std::vector<Take> takes; ///< Performances to play, as `read_takes` gives them.
    std::vector<Note>
        read_notes; ///< `Loaded::notes`, which tell of textures that the asset no longer refers to.
};

/// A piece of the face, and what moves it.
struct FacePart {
    std::string role; ///< Such as "lower teeth".
    std::vector<std::string> meshes;
    std::size_t vertex_count = 0;
    std::vector<std::string> shapes; ///< The standard shapes that move it.
    std::string joint;               ///< The node that can move it apart from the skull, if any.
};

struct Validation {
    bool is_accepted = true;
    std::vector<Finding> findings; ///< The gravest first.
    std::vector<Skipped> skipped;
    std::size_t required_shapes = 0;
    std::size_t present_shapes = 0; ///< Of those required.
    std::vector<FacePart> parts;
    /// Such as "eye_distance". Empty if no face was found.
    std::map<std::string, double> measures_mm;
    /// World-space places such as "chin", and the unit vectors "up" and "forward".
    std::map<std::string, Vec3> landmarks;
    /// For each standard shape that the rig has, the names of the targets that make it.
    std::map<std::string, std::vector<std::string>> delivered_names;
};

/// Judges a rig's shapes by their names and by what they do. Each character and LOD is judged alone; the
/// parts and measures are those of the first. Throws `Error` for bad options.
///
/// By default it asks for the 52 ARKit shapes, and any error rejects the rig.
///
///     const Validation verdict = validate(read_asset("hero.fbx").asset, {.profile = "arkit51"});
///     if (!verdict.is_accepted) std::cerr << verdict.findings[0].message;
Validation validate(const Asset& asset, const ValidateOptions& options = {});

} // namespace morphkit
