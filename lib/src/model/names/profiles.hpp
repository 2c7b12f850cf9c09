#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/names/spelling.hpp"
#include "morphkit/budgets.hpp"
#include "morphkit/names.hpp"

namespace morphkit {

/// What a delivery must hold.
struct Profile {
    std::vector<const StandardShape*> shapes; ///< In the standard order.
    std::vector<std::string> own_names;       ///< The user's shapes that no standard has.
    bool needs_vrm_expressions = false;
    bool needs_blink = false; ///< One shape for both eyes, or one for each.
    Budgets budgets;
};

/// The user's profiles. An entry is a profile, a shape, a glob over standard shapes, or "!" and one of
/// these to take it out again.
using UserProfiles = std::map<std::string, std::vector<std::string>>;

/// Throws `Error`, with the nearest name, if there is no such profile.
Profile find_profile(const std::string& name, const UserProfiles& users = {});

/// Throws `Error`, with the nearest name, unless `name` is exactly that of a standard shape.
const StandardShape& require_standard(const std::string& name);

/// Throws `Error`, with the nearest name, if an alias leads to no standard shape.
void check_aliases(const Aliases& aliases);

std::string spelt_as(const StandardShape& shape, Convention convention);

} // namespace morphkit
