#pragma once

#include <nlohmann/json_fwd.hpp>

#include "morphkit/diff.hpp"

namespace morphkit {

/// Lists only the most changed shapes unless `lists_all`. With `is_judged` it says "accepted" or "rejected".
std::string diff_text(const Diff& diff, bool is_judged, bool lists_all);

bool is_unchanged(const Diff& diff);

nlohmann::json diff_json(const Diff& diff);

} // namespace morphkit
