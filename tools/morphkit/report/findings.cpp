#include "report/findings.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/core/json.hpp"
#include "base/core/text.hpp"

namespace morphkit {
namespace {

/// More findings than this from one rule are listed by their shapes alone.
constexpr std::size_t most_spelt_out = 4;
constexpr std::size_t line_width = 100;

std::string wrapped_list(const std::string& heading, std::span<const std::string> items, std::size_t indent) {
    std::string text, line = std::string(indent, ' ') + heading;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i > 0 && line.size() + items[i].size() >= line_width)
            text += std::exchange(line, std::string(indent + 1, ' ')) + "\n";
        line += " " + printable(items[i]) + (i + 1 < items.size() ? "," : "");
    }
    return text + line + "\n";
}

Json point_json(Vec3 point) {
    return {short_number(point.x + 0.0F), short_number(point.y + 0.0F), short_number(point.z + 0.0F)};
}

} // namespace

std::string findings_text(const std::string& path, std::span<const Finding> findings, bool is_grouped,
                          const Highlight& highlight) {
    std::string text;
    for (auto first = findings.begin(); first != findings.end();) {
        auto end = std::find_if(first + 1, findings.end(), [&](const Finding& other) {
            return other.rule != first->rule || other.severity != first->severity ||
                   other.is_in_baseline != first->is_in_baseline || other.face != first->face ||
                   other.shape.empty();
        });
        if (!is_grouped || std::cmp_less_equal(end - first, most_spelt_out)) end = first + 1;
        const std::string_view word = first->is_in_baseline ? "known" : name_of(first->severity);
        text += fmt::format("{}: {} {}: {}\n", printable(path),
                            highlight ? highlight(word, first->severity) : std::string(word), first->rule,
                            printable(first->message));
        std::vector<std::string> others;
        for (auto other = first + 1; other != end; ++other) others.push_back(other->shape);
        // Nothing needs doing about info, so it need not take up the screen.
        if (!others.empty() && first->severity == Severity::info)
            text += fmt::format("  Likewise {} more.\n", others.size());
        else if (!others.empty())
            text += wrapped_list(fmt::format("Likewise {} more:", others.size()), others, 2);
        if (!first->remedy.empty() && (first->severity != Severity::info || !is_grouped))
            text += "  " + printable(first->remedy) + "\n";
        first = end;
    }
    return text;
}

std::vector<std::string> advice_of(std::span<const Finding> findings) {
    std::vector<std::string> advice;
    for (const Finding& finding : findings)
        if (finding.severity != Severity::info && !finding.advice.empty() &&
            std::ranges::count(advice, finding.advice) == 0)
            advice.push_back(finding.advice);
    return advice;
}

Json findings_json(std::span<const Finding> findings) {
    Json list = Json::array();
    for (const Finding& finding : findings) {
        Json& entry = list.emplace_back(Json{{"rule", finding.rule},
                                             {"severity", name_of(finding.severity)},
                                             {"message", finding.message},
                                             {"remedy", finding.remedy}});
        if (!finding.part.empty()) entry["part"] = finding.part;
        if (!finding.shape.empty()) entry["shape"] = finding.shape;
        if (!finding.delivered_name.empty()) entry["delivered_name"] = finding.delivered_name;
        if (!finding.other_shapes.empty()) entry["other_shapes"] = finding.other_shapes;
        if (!finding.advice.empty()) entry["advice"] = finding.advice;
        if (finding.vertex) entry["vertex"] = *finding.vertex;
        if (finding.value) entry["value"] = *finding.value;
        if (finding.limit) entry["limit"] = *finding.limit;
        if (!finding.unit.empty()) entry["unit"] = finding.unit;
        if (!finding.pose.empty()) entry["pose"] = finding.pose;
        for (const float weight : finding.pose_weights) entry["pose_weights"].push_back(short_number(weight));
        if (finding.seconds) entry["seconds"] = *finding.seconds;
        if (!finding.face.empty()) entry["face"] = finding.face;
        if (finding.place) entry["place"] = point_json(*finding.place);
        if (finding.is_in_baseline) entry["in_baseline"] = true;
    }
    return list;
}

std::string parts_summary(const Validation& validation) {
    std::vector<std::string> items;
    for (const FacePart& part : validation.parts)
        if (!part.role.ends_with("eye")) items.push_back(fmt::format("{} {}", part.role, part.shapes.size()));
    return items.empty() ? "" : "  Shapes that move each part: " + joined(items) + "\n";
}

std::string validation_details(const Validation& validation) {
    std::string text;
    for (const FacePart& part : validation.parts) {
        text += printable(fmt::format(
                    "  {}: {} of \"{}\"{}", part.role, counted(part.vertex_count, "vertex", "vertices"),
                    joined(part.meshes, "\", \""),
                    part.joint.empty() ? "" : fmt::format("; \"{}\" can move it", part.joint))) +
                "\n";
        if (!part.shapes.empty())
            text += wrapped_list(counted(part.shapes.size(), "shape") + ":", part.shapes, 4);
    }
    const auto spaced = [](std::string name) {
        std::ranges::replace(name, '_', ' ');
        return name;
    };
    for (const auto& [name, size_mm] : validation.measures_mm)
        text += fmt::format("  {}: {:.1f} mm\n", spaced(name), size_mm);
    for (const auto& [name, at] : validation.landmarks)
        text += fmt::format("  {}: [{:.4f}, {:.4f}, {:.4f}]\n", spaced(name), at.x + 0.0F, at.y + 0.0F,
                            at.z + 0.0F);
    for (const Skipped& skipped : validation.skipped)
        text += fmt::format("  skipped {}: {}\n", skipped.rule, skipped.reason);
    return text;
}

Json validation_json(const Validation& validation) {
    Json skipped = Json::array(), parts = Json::array(), landmarks = Json::object();
    for (const Skipped& entry : validation.skipped)
        skipped.push_back({{"rule", entry.rule}, {"reason", entry.reason}});
    for (const FacePart& part : validation.parts) {
        Json& entry = parts.emplace_back(Json{{"role", part.role},
                                              {"meshes", part.meshes},
                                              {"vertices", part.vertex_count},
                                              {"shapes", part.shapes}});
        if (!part.joint.empty()) entry["joint"] = part.joint;
    }
    for (const auto& [name, at] : validation.landmarks) landmarks[name] = point_json(at);
    return {
        {"findings", findings_json(validation.findings)},
        {"skipped", skipped},
        {"required_shapes", validation.required_shapes},
        {"present_shapes", validation.present_shapes},
        {"anatomy", {{"parts", parts}, {"measures_mm", validation.measures_mm}, {"landmarks", landmarks}}},
        {"delivered_names", validation.delivered_names}};
}

} // namespace morphkit
