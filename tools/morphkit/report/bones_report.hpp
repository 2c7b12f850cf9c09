#pragma once

#include <nlohmann/json_fwd.hpp>

#include "morphkit/audit.hpp"
#include "morphkit/bones.hpp"

namespace morphkit {

struct RigSizes {
    std::uint64_t file = 0;
    std::uint64_t morph = 0; ///< Of the file, or of its plain conversion if it is not glTF.
    /// three.js's morph textures, two bytes and a float for each influence, and a matrix for each joint.
    std::uint64_t gpu = 0;
};

RigSizes rig_sizes(const Asset& asset, const Audit& audited);

std::string trade_text(const bones::BonesResult& traded, bool is_baked, const RigSizes& before,
                       const RigSizes& after, bool lists_all_clips);
nlohmann::json trade_json(const bones::BonesResult& traded, const RigSizes& before, const RigSizes& after);

} // namespace morphkit
