#pragma once

#include "morphkit/fix.hpp"
#include "validate/rule.hpp"

namespace morphkit {

/// A rig under repair, with its latest inspection.
struct Workshop {
    const FixOptions& options;
    Fixed result;
    Inspection face; ///< It goes stale as a step edits the asset, and is renewed before the next.

    /// The errors and warnings of one rule.
    std::vector<Finding> findings(std::string_view rule) const;

    /// The shapes that they name, of those that are standard.
    std::vector<const FaceShape*> shapes_found_by(std::string_view rule) const;

    void note(std::string rule, std::string shape, std::string message) {
        result.repairs.push_back({std::move(rule), std::move(shape), std::move(message)});
    }

    /// Gives a shape, which need not exist yet, these world-space deltas. Once for each shape in a step.
    void reshape(const FaceShape& shape, const Shape& deltas);
};

// The steps of `fix`. Each notes all that it changes.

// These leave the sculpting alone.
void unify_names(Workshop& shop);
void swap_reversed_sides(Workshop& shop);
void zero_default_weights(Workshop& shop);
void refresh_normals(Workshop& shop);
void bind_vrm_expressions(Workshop& shop);

// These change it.
void remove_shared_offset(Workshop& shop);
void take_jaw_out_of_mouth_close(Workshop& shop);
void seal_lips(Workshop& shop);
void mirror_sides(Workshop& shop);
void close_blinks(Workshop& shop);
void seat_teeth_and_tongue(Workshop& shop);
void carry_attachments(Workshop& shop);

void add_visemes(Workshop& shop);

} // namespace morphkit
