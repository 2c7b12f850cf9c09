#pragma once

#include <set>
#include <span>

#include "base/core/files.hpp"
#include "morphkit/validate.hpp"

namespace morphkit {

/// Whether the finding is further past its limit than `before` was, by more than exporting again explains.
bool is_worse(const Finding& finding, std::optional<double> before);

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

    /// Makes info of each finding that is known and no worse than it was.
    void excuse(const fs::path& rig, std::vector<Finding>& findings) const;

    /// Whether it lists some rigs, and none of these.
    bool misses_all(std::span<const fs::path> rigs) const;

private:
    struct Entry {
        std::string rule, shape;
        std::optional<double> value;
        std::string unit;
        std::string face; ///< Empty for all.
    };

    std::string key_of(const fs::path& rig) const;

    fs::path path_;
    std::map<std::string, std::vector<Entry>> rigs_;
};

} // namespace morphkit
