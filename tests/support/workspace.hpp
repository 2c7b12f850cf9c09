#pragma once

#include <nlohmann/json_fwd.hpp>

#include "support/files.hpp"

namespace morphkit::test {

/// A scratch folder that holds the sample as head.glb, in which commands run.
class Workspace : public Scratch {
public:
    Workspace();

    Run shell(const std::string& script) const { return run_shell(script, path()); }
    /// `line` is what follows "morphkit".
    Run run(const std::string& line) const { return shell("morphkit " + line); }
    /// Throws if the script fails.
    void must(const std::string& script) const;
    /// The first file's entry in the JSON report.
    nlohmann::json report(const std::string& line) const;
    std::string text(const fs::path& name) const { return read_text(*this / name); }
};

} // namespace morphkit::test
