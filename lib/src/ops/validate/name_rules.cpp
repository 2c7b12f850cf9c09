#include <algorithm>
#include <cctype>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "model/rig/vrm.hpp"
#include "ops/validate/describe.hpp"

namespace morphkit {
namespace {

const std::string& mesh_name(const Inspection& face, int mesh) {
    return std::ranges::find(face.rig.parts, mesh, &FlatPart::mesh)->name;
}

/// Empty, or what a tool writes when it has lost the name: "7", "target_7", "morphTarget7".
bool is_placeholder(std::string_view name) {
    const bool is_numbered = !name.empty() && std::isdigit(static_cast<unsigned char>(name.back())) != 0;
    const std::string stem = lower_case(name.substr(0, name.find_last_not_of("0123456789_-. ") + 1));
    constexpr std::array<std::string_view, 4> stems{"target", "morph", "morphtarget", "morph_target"};
    return stem.empty() || (is_numbered && std::ranges::find(stems, stem) != stems.end());
}

/// The targets of a mesh that nothing can address. A VRM expression needs no name.
std::size_t count_nameless(const Inspection& face, std::span<const VrmExpression> expressions, int mesh) {
    std::set<int> bound;
    for (const VrmExpression& expression : expressions)
        for (const VrmBind& bind : expression.binds)
            if (bind.mesh == mesh) bound.insert(bind.target);
    const std::vector<Target>& targets = face.asset->meshes[mesh].targets;
    std::vector<std::string> names;
    names.reserve(targets.size());
    for (const Target& target : targets) names.push_back(target.name);
    if (has_azure_ids(names)) return 0;
    std::size_t count = 0, placeholders = 0;
    for (int t = 0; t < std::ssize(targets); ++t) {
        if (!is_placeholder(aliased(targets[t].name, face.hints.aliases))) continue;
        ++placeholders;
        count += targets[t].name.empty();
    }
    // One "morph1" among real names is a leftover, not a loss.
    return !bound.empty() ? 0 : 2 * placeholders > targets.size() ? placeholders : count;
}

void check_absent(Check& check) {
    const std::vector<VrmExpression> expressions = vrm_expressions(*check.face.asset);
    std::size_t total = 0;
    std::vector<std::string> meshes;
    for (const int mesh : drawn_meshes(check.face.rig)) {
        const std::size_t count = count_nameless(check.face, expressions, mesh);
        total += count;
        if (count > 0) meshes.push_back(mesh_name(check.face, mesh));
    }
    if (total > 0)
        check
            .report(fmt::format("{} of \"{}\" {} no name", counted(total, "target"), joined(meshes, "\", \""),
                                total == 1 ? "has" : "have"))
            .part = meshes[0];
}

void check_duplicate(Check& check) {
    std::set<std::string> reported;
    for (const int mesh : drawn_meshes(check.face.rig)) {
        const std::vector<Target>& targets = check.face.asset->meshes[mesh].targets;
        const std::vector<NameMatch> matches =
            match_targets(check.face.asset->meshes[mesh], check.face.hints.aliases);
        std::map<std::string, std::size_t> first_use;
        for (std::size_t t = 0; t < targets.size(); ++t) {
            if (is_placeholder(targets[t].name)) continue;
            const bool is_whole = matches[t].spelling < Spelling::piece;
            const std::string key = is_whole ? std::string(matches[t].shape->name) : targets[t].name;
            const auto [first, is_new] = first_use.try_emplace(key, t);
            if (is_new) continue;
            const std::string& earlier = targets[first->second].name;
            // Character Creator ships two sets of shapes, which overlap. Names that differ do not collide.
            if (earlier != targets[t].name || !reported.insert(key).second) continue;
            Finding& finding =
                check.report(fmt::format("targets {} and {} of \"{}\" are both called \"{}\"", first->second,
                                         t, mesh_name(check.face, mesh), earlier));
            finding.shape = matches[t].is_known() ? std::string(matches[t].shape->name) : key;
            finding.part = mesh_name(check.face, mesh);
        }
    }
}

std::set<const StandardShape*> expressed_shapes(const Inspection& face) {
    std::set<const StandardShape*> shapes;
    for (const NameMatch& match : match_expressions(vrm_expressions(*face.asset), face.hints.aliases))
        if (match.spelling <= Spelling::respelt) shapes.insert(match.shape);
    return shapes;
}

/// Reports once, and returns true, if most of what is missing is so because the rig was made for another
/// profile.
bool report_other_profile(Check& check) {
    constexpr std::ptrdiff_t most_listed = 20;
    const auto is_absent = [&](const StandardShape* shape) {
        return check.face.shapes[*shape].sources.empty();
    };
    const std::ptrdiff_t missing = std::ranges::count_if(check.face.profile.shapes, is_absent);
    for (const char* name : {"speech", "visemes"}) {
        const std::vector<const StandardShape*> shapes = find_profile(name).shapes;
        const std::ptrdiff_t lacking = std::ranges::count_if(shapes, is_absent);
        if (missing <= most_listed || 10 * lacking > std::ssize(shapes)) continue;
        Finding& finding = check.report(fmt::format(
            "{} of the {} shapes are missing, but the rig has {} of the {} in the profile \"{}\"", missing,
            check.face.profile.shapes.size(), std::ssize(shapes) - lacking, shapes.size(), name));
        finding.advice = fmt::format("If that is what was ordered, use ValidateOptions::profile = {}.", name);
        for (const StandardShape* shape : check.face.profile.shapes)
            if (is_absent(shape)) finding.other_shapes.emplace_back(shape->name);
        finding.value = missing;
        finding.limit = 0;
        finding.unit = "shapes";
        return true;
    }
    return false;
}

void check_missing(Check& check) {
    const Inspection& face = check.face;
    if (face.rig.shapes.empty()) {
        check.report("the file has no shapes at all").remedy =
            "Export with shapes on. Blender: turn off Apply Modifiers, which drops shape keys. Maya and 3ds "
            "Max: "
            "tick Deformed Models and Blend Shapes (Morphs) in the FBX settings.";
        return;
    }
    if (face.profile.needs_vrm_expressions && !is_vrm(*face.asset)) {
        check.report("the file is no VRM, so it has no expressions for Perfect Sync").remedy =
            "Export the avatar as VRM.";
        return;
    }
    const bool has_none =
        std::ranges::all_of(face.shapes.all, [](const FaceShape& shape) { return shape.sources.empty(); });
    if (has_none && check.has_found("names/absent")) return check.skip("the targets have no names");

    if (report_other_profile(check)) return;

    const std::set<const StandardShape*> expressed = expressed_shapes(face);
    for (const StandardShape* standard : face.profile.shapes) {
        const FaceShape& shape = face.shapes[*standard];
        if (shape.sources.empty() && !expressed.contains(standard)) {
            check.report(shape, fmt::format("no shape is called {}", standard->name));
        } else if (face.profile.needs_vrm_expressions && !expressed.contains(standard)) {
            check.report(shape, fmt::format("no VRM expression drives {}", standard->name)).remedy =
                "Add the expression.";
        }
    }
    const bool has_blink = face.shapes["eyeBlinkLeft"].peak * face.shapes["eyeBlinkRight"].peak > 0 ||
                           std::ranges::any_of(face.rig.shapes, closes_both_eyes, &FlatShape::name);
    if (face.profile.needs_blink && !has_blink) check.report("no shape closes both eyes").shape = "blink";
    for (const std::string& name : face.profile.own_names)
        if (!has_target(face, name)) check.report(fmt::format("no shape is called {}", name)).shape = name;
}

void check_spelling(Check& check) {
    for (const FaceShape* shape : check.shapes_to_judge()) {
        std::vector<std::string> names;
        Spelling furthest = Spelling::exact;
        for (const ShapeSource& source : shape->sources) {
            const std::string& name = check.face.asset->meshes[source.mesh].targets[source.target].name;
            if (source.spelling == Spelling::unknown || name == shape->name()) continue;
            furthest = std::max(furthest, source.spelling);
            if (std::ranges::find(names, name) == names.end()) names.push_back(name);
        }
        if (names.empty()) continue;
        const std::string delivered = joined(names, "\" and \"");
        if (furthest == Spelling::near_miss)
            check.report(*shape, fmt::format("\"{}\" looks like a slip for {}", delivered, shape->name()));
        else
            check.report(*shape, fmt::format("{} is delivered as \"{}\"", shape->name(), delivered))
                .severity = Severity::info;
    }
}

} // namespace

std::vector<Rule> name_rules() {
    using enum Severity;
    constexpr auto names = Rule::Stage::names;
    std::vector<Rule> rules{
        {"names/absent", error, names, check_absent, "Targets have no names",
         "Apps drive shapes by name. Some exporters and optimisers drop the names, or write placeholders "
         "such as target_0. A mesh that VRM expressions drive needs no names.",
         "Export again with a tool that writes extras.targetNames."},
        {"names/duplicate", error, names, check_duplicate, "Two targets of one mesh share a name",
         "An app finds only one of the two, and which one differs between engines.",
         "Rename or delete one of them."},
        {"names/missing", error, names, check_missing, "A shape that the profile requires is missing",
         "No target has the name, under any known spelling or alias. A file with no shapes gets a single "
         "finding. So does a rig that seems to be made for the profile speech or visemes. Under the profile "
         "perfect-sync each shape also needs a VRM expression.",
         "Add the shape."},
        {"names/spelling", warning, names, check_spelling, "A shape is not called what Apple calls it",
         "A known convention, an alias, or a shape in halves is only noted as info. A name one or two "
         "letters off is a warning, since no app will find it. In both cases, the shape is then checked as "
         "if it had the correct name.",
         "Rename it."},
    };
    for (Rule& rule : rules) rule.needs_anatomy = false;
    return rules;
}

} // namespace morphkit
