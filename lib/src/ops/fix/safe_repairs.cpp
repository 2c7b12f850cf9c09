#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "face/measure/motion.hpp"
#include "model/rig/mesh_normals.hpp"
#include "model/rig/rename.hpp"
#include "ops/fix/repair_context.hpp"

namespace morphkit {
namespace {

const std::string& name_at(const RepairContext& context, const ShapeSource& source) {
    return context.result.asset.meshes[source.mesh].targets[source.target].name;
}

/// Whether the shape is one whole target on each of its meshes, known by its name.
bool has_plain_names(const FaceShape& shape) {
    return std::ranges::all_of(shape.sources, [](const ShapeSource& source) {
        return source.spelling < Spelling::piece || source.spelling == Spelling::near_miss;
    });
}

/// A slip of the keys is only a guess, unless the shape also does what that name says.
bool moves_as_named(const RepairContext& context, const FaceShape& shape) {
    return context.face.anatomy && shape.peak > 0 &&
           std::ranges::none_of(context.verdict.findings, [&](const Finding& finding) {
               return finding.shape == shape.name() &&
                      (finding.rule == "shape/direction" || finding.rule == "shape/side" ||
                       finding.rule == "shape/dead" || finding.rule == "shape/copy");
           });
}

} // namespace

void unify_names(RepairContext& context) {
    if (!context.options.rename || !context.is_enabled("names/spelling")) return;
    Asset& asset = context.result.asset;
    std::map<const StandardShape*, std::set<std::string>> old_names;
    for (const FaceShape& shape : std::span(context.face.shapes.all).first(arkit_count)) {
        for (const ShapeSource& source : shape.sources) {
            if (source.spelling == Spelling::unknown ||
                (source.spelling == Spelling::near_miss && !moves_as_named(context, shape)))
                continue;
            const std::string name = name_at(context, source);
            old_names[shape.standard].insert(name);
            const std::string known = source.spelling == Spelling::near_miss
                                          ? shape.name()
                                          : aliased(name, context.face.hints.aliases);
            rename_target(asset.meshes[source.mesh], source.target, known);
        }
    }
    rename_to_arkit(asset);
    for (auto& [standard, names] : old_names) {
        const std::string name = spelt_as(*standard, *context.options.rename);
        for (Mesh& mesh : asset.meshes)
            for (int t = 0; t < std::ssize(mesh.targets); ++t)
                if (mesh.targets[t].name == standard->name) rename_target(mesh, t, name);
        // Halves with in-betweens cannot be merged, and keep their names.
        std::erase_if(names, [&](const std::string& old) {
            return std::ranges::any_of(asset.meshes, [&](const Mesh& mesh) {
                return std::ranges::find(mesh.targets, old, &Target::name) != mesh.targets.end();
            });
        });
        if (!names.empty())
            context.note("names/spelling", std::string(standard->name),
                         fmt::format("{} \"{}\" to {}", names.size() > 1 ? "merged and renamed" : "renamed",
                                     joined(std::vector(names.begin(), names.end()), "\" and \""), name));
    }
}

void swap_reversed_sides(RepairContext& context) {
    std::set<std::string> reversed;
    for (const Finding& finding : context.findings("shape/side"))
        if (finding.severity == Severity::error || !finding.shape.starts_with("mouth") ||
            !is_sideways(*find_standard(finding.shape)))
            reversed.insert(finding.shape);
    for (const FaceShape& left : context.face.shapes.all) {
        const FaceShape& right = context.face.shapes[mirror_of(*left.standard)];
        if (side_of(*left.standard) != Side::left || !reversed.contains(left.name()) ||
            !reversed.contains(right.name()) || !has_plain_names(left) || !has_plain_names(right))
            continue;
        const std::array names{name_at(context, right.sources[0]), name_at(context, left.sources[0])};
        for (const FaceShape* shape : {&left, &right})
            for (const ShapeSource& source : shape->sources)
                rename_target(context.result.asset.meshes[source.mesh], source.target,
                              names[shape == &left ? 0 : 1]);
        context.note("shape/side", left.name(),
                     fmt::format("swapped the names of {} and {}", left.name(), right.name()));
    }
}

void zero_default_weights(RepairContext& context) {
    if (context.findings("rig/default-weights").empty()) return;
    const auto raised = raised_targets(context.face);
    for (const auto& [mesh, target] : raised) {
        context.result.asset.meshes[mesh].targets[target].default_weight = 0;
        for (Node& node : context.result.asset.nodes)
            if (node.mesh == mesh && !node.weights.empty()) node.weights[target] = 0;
    }
    context.note("rig/default-weights", "",
                 fmt::format("set the default weight of {} to zero", counted(raised.size(), "target")));
}

void refresh_normals(RepairContext& context) {
    const std::vector<Finding> found = context.findings("normals/stale");
    const bool has_wholes = !context.findings("normals/not-deltas").empty();
    std::map<int, std::vector<std::size_t>> targets_of_mesh;
    for (std::size_t s = 0; s < context.face.shapes.all.size(); ++s) {
        const FaceShape& shape = context.face.shapes.all[s];
        const bool is_whole = has_wholes && has_whole_normals(context.face, shape.deltas);
        const bool is_stale = std::ranges::any_of(found, [&](const Finding& finding) {
            // If they were too many to list, those that turn too little to measure are no better.
            const std::optional<double> miss = context.face.normal_misses[s].of_deltas;
            return finding.shape.empty() ? !miss || miss > finding.limit : finding.shape == shape.name();
        });
        if (!(is_stale || is_whole) || shape.peak == 0) continue;
        for (const ShapeSource& source : shape.sources) targets_of_mesh[source.mesh].push_back(source.target);
        context.note(is_whole ? "normals/not-deltas" : "normals/stale", shape.name(),
                     fmt::format("recomputed the normal deltas of {}", shape.name()));
    }
    for (auto& [mesh, targets] : targets_of_mesh) {
        std::ranges::sort(targets);
        targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
        recompute_normal_deltas(context.result.asset.meshes[mesh], targets);
    }
}

} // namespace morphkit
