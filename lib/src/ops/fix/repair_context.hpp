#pragma once

#include "morphkit/fix.hpp"
#include "ops/validate/rule.hpp"

namespace morphkit {

/// One step's work on one face.
struct RepairContext {
    const FixOptions& options;
    Fixed& result;
    const Inspection& face;       ///< It goes stale as a step edits the asset.
    const Validation& verdict;    ///< On that face.
    std::set<std::string> spared; ///< Shapes that this step has harmed before.

    /// The errors and warnings of one rule, but for the spared shapes.
    std::vector<Finding> findings(std::string_view rule) const;

    /// The shapes that they name, of those that are standard.
    std::vector<const FaceShape*> shapes_found_by(std::string_view rule) const;

    bool is_enabled(const std::string& rule) const {
        return !options.validation.rules.contains(rule) || options.validation.rules.at(rule).is_enabled;
    }

    void note(std::string rule, std::string shape, std::string message) {
        result.repairs.push_back({std::move(rule), std::move(shape), std::move(message)});
    }

    /// Gives a shape, which need not exist yet, these world-space deltas. Once for each shape in a step.
    void reshape(const FaceShape& shape, const Shape& deltas);
};

// The steps of `fix`. Each notes all that it changes.

// These leave the sculpting alone.
void unify_names(RepairContext& context);
void swap_reversed_sides(RepairContext& context);
void zero_default_weights(RepairContext& context);
void refresh_normals(RepairContext& context);
void scale_vrm_weights(RepairContext& context);
void rebind_vrm_expressions(RepairContext& context);
void bind_vrm_expressions(RepairContext& context);

// These change it.
void remove_shared_offset(RepairContext& context);
void take_jaw_out_of_mouth_close(RepairContext& context);
void seal_lips(RepairContext& context);
void mirror_sides(RepairContext& context);
void close_blinks(RepairContext& context);
void seat_teeth_and_tongue(RepairContext& context);
void carry_attachments(RepairContext& context);

void add_visemes(RepairContext& context);

} // namespace morphkit
