#include "report/diff_report.hpp"

#include <algorithm>
#include <array>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "report/table.hpp"

namespace morphkit {
namespace {

std::string status_of(const ShapeChange& shape) {
    constexpr std::array names{"same", "changed", "renamed", "added", "removed"};
    return names[static_cast<std::size_t>(shape.status)];
}

std::string_view kind_of(const OtherChange& change) {
    constexpr std::array names{"material", "texture", "clip", "joint", "uvs", "normals", "weights"};
    return names[static_cast<std::size_t>(change.kind)];
}

Json with_distances(Json object, const Distances& distances) {
    object.update({{"max_mm", short_number(float(distances.max_mm))},
                   {"mean_mm", short_number(float(distances.mean_mm))}});
    return object;
}

std::vector<std::string> distances_row(const std::string& label, const Distances& distances) {
    return {label, fmt::format("{:.3f}", distances.max_mm), fmt::format("{:.3f}", distances.mean_mm)};
}

} // namespace

std::string diff_text(const Diff& diff, bool is_judged, bool lists_all) {
    Table table{{"", "max mm", "mean mm"}, distances_row("neutral", diff.neutral)};
    std::map<std::string, std::size_t> counts;
    std::multimap<double, std::vector<std::string>, std::greater<>> changed;
    for (const ShapeChange& shape : diff.shapes) {
        ++counts[status_of(shape)];
        std::vector<std::string> row = distances_row(
            fmt::format("{} {}{}", status_of(shape),
                        shape.name != shape.old_name ? shape.old_name + " -> " : "", shape.name),
            shape.distances);
        if (shape.status == ShapeChange::Status::changed)
            changed.emplace(shape.distances.max_mm, std::move(row));
        else if (shape.status != ShapeChange::Status::same)
            table.push_back(std::move(row));
    }
    const std::size_t most_changed = lists_all ? changed.size() : 15;
    std::size_t listed = 0;
    for (const auto& entry : changed)
        if (listed++ < most_changed) table.push_back(entry.second);
    std::string text = table_text(table);
    if (changed.size() > most_changed)
        text +=
            fmt::format("  and {} that changed less; --verbose lists them\n", changed.size() - most_changed);
    if (diff.triangles_before != diff.triangles_after)
        text += fmt::format("  {} triangles became {}; distances are to the nearest vertex.\n",
                            diff.triangles_before, diff.triangles_after);
    std::vector<std::string> summary;
    summary.reserve(counts.size());
    for (const auto& [status, count] : counts) summary.push_back(fmt::format("{} {}", count, status));
    text += fmt::format("  Shapes: {}. At most {:.3f} mm apart{}.\n",
                        summary.empty() ? "none" : joined(summary), diff.max_mm,
                        !is_judged                 ? ""
                        : diff.is_within_tolerance ? "; accepted"
                                                   : "; rejected");
    for (const std::string& clip : diff.removed_clips)
        text += fmt::format("  The clip \"{}\" was removed.\n", printable(clip));
    for (const std::string& clip : diff.added_clips)
        text += fmt::format("  The clip \"{}\" was added.\n", printable(clip));
    for (const OtherChange& change : diff.other_changes)
        text += printable(fmt::format("  The {}{} \"{}\": {}.", kind_of(change),
                                      change.kind > OtherChange::Kind::joint ? " of" : "", change.name,
                                      change.what)) +
                "\n";
    return text;
}

bool is_unchanged(const Diff& diff) {
    return diff.is_within_tolerance && diff.triangles_before == diff.triangles_after &&
           diff.other_changes.empty() && diff.added_clips.empty() && diff.removed_clips.empty() &&
           std::ranges::count(diff.shapes, ShapeChange::Status::same, &ShapeChange::status) ==
               std::ssize(diff.shapes);
}

Json diff_json(const Diff& diff) {
    Json others = Json::array();
    for (const OtherChange& change : diff.other_changes)
        others.push_back({{"kind", kind_of(change)}, {"name", change.name}, {"change", change.what}});
    Json shapes = Json::array();
    for (const ShapeChange& shape : diff.shapes) {
        Json& entry = shapes.emplace_back(
            with_distances({{"name", shape.name}, {"status", status_of(shape)}}, shape.distances));
        if (shape.name != shape.old_name)
            entry.update({{"old_name", shape.old_name}, {"changed", shape.is_changed}});
    }
    return {{"max_mm", short_number(float(diff.max_mm))},
            {"shapes", shapes},
            {"neutral", with_distances(Json::object(), diff.neutral)},
            {"triangles", {diff.triangles_before, diff.triangles_after}},
            {"other_changes", others},
            {"removed_clips", diff.removed_clips},
            {"added_clips", diff.added_clips}};
}

} // namespace morphkit
