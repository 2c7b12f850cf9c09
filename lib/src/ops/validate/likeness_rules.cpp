// Rules that hold a delivery to an approved rig.
#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/numbers.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/skeleton_changes.hpp"
#include "ops/validate/rule.hpp"

namespace morphkit {
namespace {

/// A joint may rest this share of the approved rig's height away from its place, since no two characters are
/// built alike.
constexpr double joint_slack = 0.03;
/// Two texels of 1024.
constexpr float uv_slack = 0.002F;

double limit_of(const std::string& rule, const ValidateOptions& options) {
    return options.rules.contains(rule) ? options.rules.at(rule).limit.value_or(find_rule(rule).limit)
                                        : find_rule(rule).limit;
}

Finding measured_finding(const std::string& rule, std::string message, double value, double limit,
                         const char* unit) {
    Finding finding = file_finding(rule, std::move(message));
    finding.value = std::round(100 * value) / 100;
    finding.limit = limit;
    finding.unit = unit;
    return finding;
}

std::string some_of(std::vector<std::string> items, std::string_view separator) {
    constexpr std::size_t most_listed = 12;
    const std::size_t more = items.size() - std::min(items.size(), most_listed);
    items.resize(items.size() - more);
    return joined(items, separator) + (more > 0 ? fmt::format("; and {} more", more) : "");
}

void compare_skeletons(const Asset& asset, double height_mm, const ValidateOptions& options,
                       std::vector<Finding>& findings) {
    const double limit = limit_of("like/rest-pose", options);
    std::vector<JointChange> changes = skeleton_changes(*options.like, asset, joint_slack * height_mm, limit);
    std::ranges::stable_sort(changes, std::greater{}, [](const JointChange& change) {
        return std::pair(change.turn_deg, change.shift_mm);
    });
    std::vector<std::string> structure, pose;
    for (const JointChange& change : changes)
        (change.kind == JointChange::Kind::moved ? pose : structure)
            .push_back(fmt::format("\"{}\" {}", change.name, change_text(change)));
    if (!structure.empty())
        findings.push_back(measured_finding(
            "like/skeleton", "the skeleton is not the approved rig's: " + some_of(structure, "; "),
            double(structure.size()), 0, "joints"));
    if (!pose.empty())
        findings.push_back(measured_finding(
            "like/rest-pose",
            fmt::format("the rest pose differs in {}; {}", counted(pose.size(), "joint"), pose[0]),
            double(pose.size()), 0, "joints"));
}

void compare_names(const Asset& asset, const FlatRig& rig, const Asset& approved, const FlatRig& model,
                   std::vector<Finding>& findings) {
    const auto names_of = [](const Asset& whole, const FlatRig& flat) {
        std::array<std::set<std::string>, 3> names;
        for (const FlatPart& part : flat.parts) names[0].insert(part.name);
        for (const int material : std::set(flat.triangle_materials.begin(), flat.triangle_materials.end()))
            if (material != none) names[1].insert(whole.materials[material].name);
        for (const FlatShape& shape : flat.shapes) names[2].insert(shape.name);
        return names;
    };
    const auto ours = names_of(asset, rig), theirs = names_of(approved, model);
    constexpr std::array kinds{"meshes", "materials", "shapes"};
    for (std::size_t k = 0; k < kinds.size(); ++k) {
        std::vector<std::string> lacking, extra, clauses;
        std::ranges::set_difference(theirs[k], ours[k], std::back_inserter(lacking));
        std::ranges::set_difference(ours[k], theirs[k], std::back_inserter(extra));
        if (!lacking.empty()) clauses.push_back("it lacks " + some_of(lacking, ", "));
        if (!extra.empty()) clauses.push_back("it adds " + some_of(extra, ", "));
        if (!clauses.empty())
            findings
                .emplace_back(measured_finding("like/names",
                                               fmt::format("its {} are not named as the approved rig's: {}",
                                                           kinds[k], joined(clauses, "; ")),
                                               double(lacking.size() + extra.size()), 0, "names"))
                .part = kinds[k];
    }
}

void compare_sizes(const Asset& asset, double height_mm, double approved_mm, const ValidateOptions& options,
                   std::vector<Finding>& findings) {
    const double limit = limit_of("like/size", options),
                 off_percent = 100 * std::abs(height_mm / approved_mm - 1);
    const std::map<std::string, double>&ours = asset.source.settings, &theirs = options.like->source.settings;
    constexpr const char* unit = "UnitScaleFactor";
    if (off_percent > limit)
        findings.push_back(measured_finding(
            "like/size",
            fmt::format("it is {:.0f} mm tall, and the approved rig {:.0f} mm", height_mm, approved_mm),
            off_percent, limit, "%"));
    else if (ours.contains(unit) && theirs.contains(unit) &&
             std::abs(ours.at(unit) / theirs.at(unit) - 1) > 1e-3)
        findings.push_back(file_finding(
            "like/size", fmt::format("its unit is {} cm, and the approved rig's {} cm",
                                     plain_number(ours.at(unit), 6), plain_number(theirs.at(unit), 6))));
}

/// A mesh's triangles by the points of the source, which no exporter splits, with the UV of each corner.
std::map<std::array<std::uint32_t, 3>, std::array<Vec3, 3>> corners_of(const Mesh& mesh) {
    std::map<std::array<std::uint32_t, 3>, std::array<Vec3, 3>> triangles;
    for (const Primitive& primitive : mesh.primitives) {
        const VertexSet& set = mesh.vertex_sets[primitive.vertex_set];
        const Attribute* uvs = find_attribute(set.attributes, "TEXCOORD_0");
        for (std::size_t i = 0; primitive.topology == Topology::triangles && i < primitive.indices.size();
             i += 3) {
            std::array<std::uint32_t, 3> points{};
            std::array<Vec3, 3> at;
            for (std::size_t k = 0; k < 3; ++k) {
                const std::size_t v = primitive.indices[i + k];
                points[k] = set.source_points.empty() ? primitive.indices[i + k] : set.source_points[v];
                if (uvs != nullptr) at[k] = {uvs->values[uvs->width * v], uvs->values[uvs->width * v + 1], 0};
            }
            const auto first = std::ranges::min_element(points) - points.begin();
            std::rotate(points.begin(), points.begin() + first, points.end());
            std::rotate(at.begin(), at.begin() + first, at.end());
            triangles[points] = at;
        }
    }
    return triangles;
}

void compare_topology(const Mesh& mesh, const Mesh& approved, const std::string& name,
                      std::vector<Finding>& findings) {
    const auto ours = corners_of(mesh), theirs = corners_of(approved);
    std::size_t shared = 0, moved = 0;
    for (const auto& [points, uvs] : ours) {
        const auto twin = theirs.find(points);
        if (twin == theirs.end()) continue;
        ++shared;
        moved +=
            std::ranges::equal(uvs, twin->second, [](Vec3 a, Vec3 b) { return length(a - b) < uv_slack; })
                ? 0
                : 1;
    }
    // An exporter may cut a quad along either diagonal, but then the points and the number of triangles stay.
    const bool has_polygons = !mesh.vertex_sets.empty() && !mesh.vertex_sets[0].source_points.empty();
    if (ours.size() != theirs.size() || shared < (has_polygons ? ours.size() / 2 : ours.size()))
        findings
            .emplace_back(file_finding(
                "like/topology",
                fmt::format(
                    "\"{}\" has {}, of which {} join the same vertices as in the approved rig, which has {}",
                    name, counted(ours.size(), "triangle"), shared, theirs.size())))
            .part = name;
    else if (moved > 0)
        findings
            .emplace_back(measured_finding("like/uvs",
                                           fmt::format("{} of \"{}\" have other UVs than in the approved rig",
                                                       counted(moved, "triangle"), name),
                                           double(moved), 0, "triangles"))
            .part = name;
}

} // namespace

std::vector<Finding> likeness_findings(const Asset& asset, const ValidateOptions& options) {
    std::vector<Finding> findings;
    if (!options.like) return findings;
    const FlatRig rig = flatten(asset), model = flatten(*options.like);
    if (model.triangles.empty()) fail(ErrorCode::invalid_options, "the approved rig has no triangles");
    const double approved_mm = mm_per_metre * bounds_of(model.positions).size().y;
    compare_skeletons(asset, approved_mm, options, findings);
    compare_names(asset, rig, *options.like, model, findings);
    compare_sizes(asset, rig.positions.empty() ? 0 : mm_per_metre * bounds_of(rig.positions).size().y,
                  approved_mm, options, findings);
    for (const FlatPart& part : rig.parts)
        if (const auto twin = std::ranges::find(model.parts, part.name, &FlatPart::name);
            options.is_topology_alike && part.vertex_set == 0 && twin != model.parts.end())
            compare_topology(asset.meshes[part.mesh], options.like->meshes[twin->mesh], part.name, findings);
    return findings;
}

std::vector<Rule> likeness_rules() {
    using enum Rule::Unit;
    constexpr auto last = Rule::Stage::combinations;
    constexpr Severity error = Severity::error;
    std::vector<Rule> rules{
        {"like/skeleton", error, last, nullptr, "The skeleton is not the approved rig's",
         "Runs only with ValidateOptions::like. Clips and code find joints by their names and their parents.",
         "Bind the mesh to the approved skeleton, and rename no joint."},
        {"like/rest-pose", error, last, nullptr, "The rest pose is not the approved rig's",
         "Runs only with ValidateOptions::like. The limit is on how far a joint is turned. A joint's "
         "position may also differ by at most 3% of the rig's height.",
         "Export in the approved rest pose, with the same joint axes.", degrees, 2},
        {"like/names", error, last, nullptr,
         "The names of meshes, materials or shapes differ from the approved rig's",
         "Runs only with ValidateOptions::like. The names must match exactly, with none added or missing.",
         "Use the approved rig's names."},
        {"like/size", error, last, nullptr, "The height or the unit is not the approved rig's",
         "Runs only with ValidateOptions::like. The limit is on the height. Units are compared between two "
         "FBX files.",
         "Export at the approved size, in the same unit.", percent, 5},
        {"like/topology", error, last, nullptr, "A mesh's triangles differ from the approved rig's",
         "Runs only with ValidateOptions::is_topology_alike. The vertices must be in the same order, so "
         "compare files of the same format.",
         "Start from the approved mesh, and only move its vertices."},
        {"like/uvs", error, last, nullptr, "A mesh's UVs differ from the approved rig's",
         "Runs only with ValidateOptions::is_topology_alike. The approved rig's textures would not fit it.",
         "Keep the approved mesh's UVs."}};
    for (Rule& rule : rules) rule.needs_anatomy = false;
    return rules;
}

} // namespace morphkit
