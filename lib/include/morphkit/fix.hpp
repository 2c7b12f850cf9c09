#pragma once

#include "morphkit/names.hpp"
#include "morphkit/validate.hpp"

namespace morphkit {

struct FixOptions {
    ValidateOptions validation; ///< A rule that is switched off has nothing repaired.
    std::optional<Convention> rename = Convention::arkit;
    bool is_unsafe = false; ///< Allows repairs that change the sculpting.
    bool adds_visemes = false;
    VisemeRecipe recipe; ///< Each viseme here replaces that of the default recipe.
};

struct Repair {
    std::string rule; ///< The one that it answers.
    std::string shape;
    std::string message;
};

/// How a viseme that the rig already had compares with the recipe's mix, over the skin.
struct VisemeMatch {
    std::string name;
    double cosine = 0;
    double size_ratio = 0; ///< Of the mix to the rig's own.
};

struct Fixed {
    Asset asset;
    std::vector<Repair> repairs;
    std::vector<VisemeMatch> kept_visemes;
    Validation validation;      ///< Of the result.
    std::vector<Repair> undone; ///< Those that were tried and made something worse. The message says what.
};

/// Repairs what `validate` finds, where the right answer is clear. Throws `Error` for bad options.
Fixed fix(Asset asset, const FixOptions& options = {});

} // namespace morphkit
