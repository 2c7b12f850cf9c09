#pragma once

#include "audit/audit.hpp"
#include "morphkit/validate.hpp"
#include "report/page.hpp"
#include "results.hpp"

namespace morphkit::cli {

/// What the `[validate]` table nearest to `input` asks for, whichever command is running.
ValidateOptions configured_validation(const Invocation& invocation, const fs::path& input);

/// Writes the HTML page of a rig that was read from `input`.
void write_page(const fs::path& output, const fs::path& input, const Loaded& loaded, const ReadOptions& read,
                const AnatomyHints& hints, std::span<const Finding> findings, const PageExtras& extras = {});

/// The pages that `--html` asks for: none, one file, or a folder with an index.
class Pages {
public:
    /// Throws `Error` if one file is to hold several rigs.
    Pages(fs::path output, std::span<const fs::path> inputs);

    static void declare(Flags& flags, fs::path& output);

    bool is_wanted() const { return !output_.empty(); }

    /// Threads may call this for different inputs.
    void write(const fs::path& input, const Loaded& loaded, const ReadOptions& read,
               const AnatomyHints& hints, std::span<const Finding> findings);

    /// `results` are in the order of the inputs.
    void write_index(std::span<const FileResult> results) const;

private:
    struct Page {
        std::string file_name;
        std::string verdict;
    };

    fs::path output_;
    std::map<fs::path, Page> pages_;
};

} // namespace morphkit::cli
