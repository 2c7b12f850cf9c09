#pragma once

#include <set>
#include <span>

#include "base/core/files.hpp"
#include "morphkit/validate.hpp"

namespace morphkit {

/// Whether the finding is further past its limit than `before` was, by more than exporting again explains.
bool is_worse(const Finding& finding, std::optional<double> before);

/// Makes info of each finding that the baseline has, and that is no worse than it was.
void excuse(std::span<const Finding> baseline, std::vector<Finding>& findings);

/// Findings that have been accepted, with what was measured then. Rigs are known by their paths from the
/// baseline's own folder, so it can be committed.
class Baseline {
public:
    /// With no findings yet.
    explicit Baseline(fs::path path) : path_(std::move(path)) {}

    /// Throws `Error`.
    static Baseline read(const fs::path& path);
    void write() const;

    /// Replaces what is known of one rig, under the rules that ran, with its errors and warnings.
    void accept(const fs::path& rig, std::span<const Finding> findings,
                const std::set<std::string>& rules_run);

    /// A rig that it does not list takes those of its earlier version, such as acme_v1/hero.fbx for
    /// acme_v2/hero.fbx.
    std::vector<Finding> findings_of(const fs::path& rig) const;

    /// Whether it lists some rigs, and none of these.
    bool misses_all(std::span<const fs::path> rigs) const;

private:
    std::string key_of(const fs::path& rig) const;

    fs::path path_;
    std::map<std::string, std::vector<Finding>> rigs_;
};

} // namespace morphkit
