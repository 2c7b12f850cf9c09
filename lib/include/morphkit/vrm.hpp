#pragma once

#include <map>

#include "morphkit/animate.hpp"

namespace morphkit {

/// The licence fields of VRM 1.0. Each default is the most restrictive value.
struct VrmLicence {
    enum class Users { author, licensed, everyone };
    enum class Commerce { non_profit, personal, corporate };
    enum class Modification { prohibited, allowed, redistributed };

    Users users = Users::author; ///< Who may perform as the avatar.
    Commerce commerce = Commerce::non_profit;
    Modification modification = Modification::prohibited;
    bool needs_credit = true;
    bool allows_redistribution = false;
    bool allows_violence = false, allows_sex = false, allows_politics = false, allows_hate = false;
    std::string other_url; ///< Of further terms.
};

struct VrmOptions {
    std::string name = "Avatar";
    std::vector<std::string> authors; ///< One at least.
    std::string copyright;            ///< By default the rig's own.
    std::string contact;
    VrmLicence licence;
    /// The name of the joint for a humanoid bone, such as {"leftHand", "wrist_L"}, in place of the one that
    /// would be found. An empty name leaves an optional bone out.
    std::map<std::string, std::string> bones;
    FaceHints hints;
};

/// Makes a VRM 1.0 of a humanoid: finds its bones, bakes a T-pose that faces +Z, and binds the presets and
/// the Perfect Sync expressions to its shapes. A rig that is a VRM already stays as it is. Returns what it
/// did. Throws `Error` with the bones that the rig lacks, or if there is no author.
///
///     make_vrm(rig, {.name = "Hero", .authors = {"Studio"}});
///     write_asset(rig, "hero.vrm");
std::vector<Note> make_vrm(Asset& asset, const VrmOptions& options);

struct VrmAnimation {
    Bytes file;
    AnimatedClip clip;
};

/// The take as a VRM Animation (.vrma) for this avatar, of either version: expression weights, gaze and the
/// humanoid's motion. `read_takes` reads it back. Throws `Error` for a rig that is no VRM, and for a take
/// that drives nothing.
///
///     const Bytes vrma = vrm_animation(avatar, read_takes("take.csv").takes.front()).file;
VrmAnimation vrm_animation(const Asset& asset, Take take, const AnimateOptions& options = {});

} // namespace morphkit
