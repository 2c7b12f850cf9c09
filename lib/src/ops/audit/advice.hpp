#pragma once

#include "ops/audit/audit.hpp"

namespace morphkit {

/// Tries each remedy on a copy of the rig, and keeps those that save a twentieth or more.
std::vector<Advice> advise(const Asset& asset, std::uint64_t file_bytes, std::uint64_t gpu_bytes,
                           const AuditOptions& options);

} // namespace morphkit
