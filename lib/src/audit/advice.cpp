#include "audit/advice.hpp"

#include "compress/encode.hpp"
#include "compress/restructure.hpp"
#include "core/fail.hpp"
#include "geometry/transform.hpp"

namespace morphkit {
namespace {

struct Remedy {
    std::string flags;
    std::string reason;
    Restructuring changes;
};

std::uint64_t saving(std::uint64_t before, std::uint64_t after) {
    return after + before / 20 < before ? before - after : 0;
}

} // namespace

std::vector<Advice> advise(const Asset& asset, std::uint64_t file_bytes, std::uint64_t gpu_bytes,
                           const AuditOptions& options) {
    const std::vector<Remedy> remedies{
        {"--split-still", "vertices that never move carry every target", {.split_still = true}},
        {"--drop-empty", "some targets do nothing to their mesh", {.drop_empty = true}},
        {"--shapes arkit52",
         "there are shapes beyond the 52, if the app does not use them",
         {.keep = {"arkit52"}}},
        {"--morph-normals none",
         "normal deltas can go if the shading need not follow the shapes",
         {.drop_normals = true}},
    };
    std::vector<Advice> advice;
    // A remedy that the rig does not allow is simply not offered.
    const auto consider = [](const auto& trial) {
        try {
            trial();
        } catch (const Error&) {
            return;
        }
    };
    consider([&] {
        Asset trial = asset;
        restructure(trial, {});
        const double budget_mm = default_budget_mm(asset, options.hints);
        const Bytes glb = encode_within(trial, budget_mm / mm_per_metre, {.effort = Effort::fast});
        if (const std::uint64_t saved = saving(file_bytes, glb.size()); saved > 0)
            advice.push_back({"", fmt::format("with no vertex more than {:.3g} mm off", budget_mm), saved});
    });
    for (const Remedy& remedy : remedies) {
        consider([&] {
            Asset changed = asset;
            restructure(changed, remedy.changes, options.hints.aliases);
            const std::uint64_t after =
                morph_bytes(engine_named(options.engine), morph_layouts(changed), options.max_texture_size);
            const std::uint64_t unchanged =
                morph_bytes(engine_named(options.engine), morph_layouts(asset), options.max_texture_size);
            if (saving(unchanged, after) > 0)
                advice.push_back({remedy.flags, remedy.reason, 0, saving(gpu_bytes, after)});
        });
    }
    return advice;
}

} // namespace morphkit
