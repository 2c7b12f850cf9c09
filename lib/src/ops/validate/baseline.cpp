#include "ops/validate/baseline.hpp"

#include <algorithm>
#include <regex>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "base/core/unicode.hpp"

namespace morphkit {
namespace {

constexpr int baseline_version = 1;
/// Exporting or compressing a rig again shifts a measure by less than this share of it.
constexpr double drift = 0.02;

/// A path less the marks by which deliveries are numbered, such as "_v2", "rev3" or a date. A bare number may
/// be another character's.
std::string without_versions(const std::string& path) {
    static const std::regex mark(
        R"((^|[/_ .-])((v|r|rev|ver|version|round|delivery)[_ -]?\d+([._]\d+)*|20\d\d[_-]?\d\d[_-]?\d\d)(?=$|[/_ .-]))",
        std::regex::icase);
    return std::regex_replace(path, mark, "$1#");
}

} // namespace

bool is_worse(const Finding& finding, std::optional<double> before) {
    if (!finding.value || !finding.limit || !before) return false;
    const double change =
        *finding.value > *finding.limit ? *finding.value - *before : *before - *finding.value;
    return change > drift * std::max(std::abs(*before), std::abs(*finding.limit));
}

void excuse(std::span<const Finding> baseline, std::vector<Finding>& findings) {
    for (Finding& finding : findings) {
        const auto known = std::ranges::find_if(baseline, [&](const Finding& entry) {
            // One finding may stand for missing shapes that are recorded one by one.
            const bool sums_up =
                finding.rule == "names/missing" && finding.value &&
                double(std::ranges::count(baseline, finding.rule, &Finding::rule)) >= *finding.value;
            return entry.rule == finding.rule && (entry.shape == finding.shape || sums_up) &&
                   (entry.part.empty() || !finding.shape.empty() || entry.part == finding.part) &&
                   (entry.face.empty() || entry.face == finding.face);
        });
        if (known == baseline.end() || finding.severity == Severity::info) continue;
        if (is_worse(finding, known->value)) {
            finding.message += fmt::format(" (worse than in the baseline: {} against {})",
                                           finding.value.value_or(0), known->value.value_or(0));
        } else {
            finding.is_in_baseline = true;
            finding.severity = Severity::info;
        }
    }
}

Baseline Baseline::read(const fs::path& path) {
    return naming_file(path, [&] {
        const Json root = parse_json(decoded_text(read_file(path)));
        if (!member(root, "rigs").is_object()) fail("it is no baseline; Baseline::write makes one");
        if (member(root, "version") != baseline_version)
            fail("it has version {}, and this morphkit reads version {}", member(root, "version").dump(),
                 baseline_version);
        Baseline baseline(path);
        for (const auto& rig : root["rigs"].items()) {
            if (!rig.value().is_array()) fail("the findings of \"{}\" are not a list", rig.key());
            for (const Json& entry : rig.value()) {
                const Json &rule = member(entry, "rule"), &shape = member(entry, "shape"),
                           &value = member(entry, "value"), &unit = member(entry, "unit"),
                           &face = member(entry, "face");
                if (!rule.is_string() || !(shape.is_null() || shape.is_string()) ||
                    !(value.is_null() || value.is_number()) || !(unit.is_null() || unit.is_string()))
                    fail("a finding of \"{}\" is malformed: {}", rig.key(), dump_json(entry));
                baseline.rigs_[rig.key()].push_back(
                    {.rule = rule,
                     .part = member(entry, "part").is_string() ? entry["part"].get<std::string>() : "",
                     .shape = shape.is_null() ? "" : shape.get<std::string>(),
                     .value = value.is_null() ? std::nullopt : std::optional(value.get<double>()),
                     .unit = unit.is_null() ? "" : unit.get<std::string>(),
                     .face = face.is_string() ? face.get<std::string>() : ""});
            }
        }
        return baseline;
    });
}

void Baseline::write() const {
    Json rigs = Json::object();
    for (const auto& [rig, entries] : rigs_) {
        for (const Finding& entry : entries) {
            Json& written = rigs[rig].emplace_back(Json{{"rule", entry.rule}});
            if (!entry.shape.empty()) written["shape"] = entry.shape;
            if (entry.shape.empty() && !entry.part.empty()) written["part"] = entry.part;
            if (!entry.face.empty()) written["face"] = entry.face;
            if (entry.value) written.update({{"value", *entry.value}, {"unit", entry.unit}});
        }
    }
    write_file(path_, bytes_of(dump_json({{"version", baseline_version}, {"rigs", rigs}}, 2) + "\n"));
}

void Baseline::accept(const fs::path& rig, std::span<const Finding> findings,
                      const std::set<std::string>& rules_run) {
    std::vector<Finding>& entries = rigs_[key_of(rig)];
    std::erase_if(entries, [&](const Finding& entry) { return rules_run.contains(entry.rule); });
    for (const Finding& finding : findings)
        if (finding.severity != Severity::info) entries.push_back(finding);
}

std::vector<Finding> Baseline::findings_of(const fs::path& rig) const {
    const std::string key = key_of(rig), stem = without_versions(key);
    if (rigs_.contains(key)) return rigs_.at(key);
    // Of several earlier deliveries the last counts, and v10 comes after v9.
    const std::string* latest = nullptr;
    for (const auto& [other, findings] : rigs_)
        if (without_versions(other) == stem && (latest == nullptr || other.size() >= latest->size()))
            latest = &other;
    return latest == nullptr ? std::vector<Finding>() : rigs_.at(*latest);
}

bool Baseline::misses_all(std::span<const fs::path> rigs) const {
    return !rigs_.empty() && std::ranges::none_of(rigs, [&](const fs::path& rig) {
        return !findings_of(rig).empty() || rigs_.contains(key_of(rig));
    });
}

std::string Baseline::key_of(const fs::path& rig) const {
    const auto whole = [](const fs::path& path) {
        return (fs::absolute(path) / "").lexically_normal().parent_path();
    };
    return valid_utf8(whole(rig).lexically_relative(whole(path_).parent_path()).generic_string());
}

} // namespace morphkit
