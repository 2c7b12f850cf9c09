#pragma once

#include <optional>

#include "model/rig/vrm.hpp"
#include "model/skeleton/humanoid.hpp"

// A VRM of either version as its apps see it: expressions, a humanoid, and a way to look.
namespace morphkit {

/// The presets that another expression can override.
enum class PresetGroup { blink, look, mouth };

enum class Override { leave, block, blend };

struct PlayedExpression : VrmExpression {
    bool is_binary = false;
    bool binds_material = false;         ///< A colour, or a texture's transform.
    std::array<Override, 3> overrides{}; ///< By `PresetGroup`.

    bool is_bound() const { return binds_material || !binds.empty(); }
};

/// From a gaze's angle to an eye's, or to an expression's weight.
struct RangeMap {
    float most_input_deg = 90;
    float most_output = 1;

    float operator()(float degrees) const;
};

struct LookAt {
    bool turns_bones = false; ///< Or else it sets the four look presets.
    RangeMap inner, outer, down, up;
};

struct VrmAvatar {
    bool is_version_0 = false;                 ///< It then faces -Z.
    std::vector<PlayedExpression> expressions; ///< Without the binds that point at nothing.
    Humanoid humanoid;
    std::optional<LookAt> look_at; ///< Absent if it would move nothing.

    /// By its key, letter case aside. Null if there is none that is bound.
    const PlayedExpression* find(std::string_view key) const;
};

/// Absent for a rig that is no VRM.
std::optional<VrmAvatar> vrm_avatar(const Asset& asset);

/// Whether VRM 1.0 has a preset of exactly this name.
bool is_vrm_preset(std::string_view name);

std::optional<PresetGroup> group_of_preset(std::string_view name);

} // namespace morphkit
