#pragma once

#include "ops/validate/rule.hpp"

namespace morphkit {

/// The parts of a `Validation` that say what the rig is, with no findings yet.
Validation describe(const Inspection& face);

/// Whether a drawn mesh has a target of exactly this name.
bool has_target(const Inspection& face, const std::string& name);

/// For messages: the node's name, or else its number.
std::string node_name(const Asset& asset, int node);

} // namespace morphkit
