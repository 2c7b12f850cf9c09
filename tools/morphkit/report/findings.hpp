#pragma once

#include <functional>
#include <span>

#include <nlohmann/json_fwd.hpp>

#include "morphkit/validate.hpp"

namespace morphkit {

/// Lets a terminal colour a word.
using Highlight = std::function<std::string(std::string_view word, Severity)>;

/// Two lines for each finding: what is wrong, and what to do. With `is_grouped`, many findings of one rule
/// become one, followed by a list of their shapes.
std::string findings_text(const std::string& path, std::span<const Finding> findings, bool is_grouped = true,
                          const Highlight& highlight = {});

/// What the receiver can do about the errors and warnings, each once.
std::vector<std::string> advice_of(std::span<const Finding> findings);

nlohmann::json findings_json(std::span<const Finding> findings);

/// Which parts there are and how many shapes move each, on one line.
std::string parts_summary(const Validation& validation);

/// The parts with their meshes, joints and shapes, then the measures, and the checks that were skipped.
std::string validation_details(const Validation& validation);

/// The members that `validate` gives each file.
nlohmann::json validation_json(const Validation& validation);

} // namespace morphkit
