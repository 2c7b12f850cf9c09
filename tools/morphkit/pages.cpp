#include "pages.hpp"

#include <set>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/write_mesh.hpp"
#include "report/findings.hpp"
#include "validation.hpp"

namespace morphkit::cli {
namespace {

struct ValidationStep {
    ValidationSettings validation;

    void declare(Flags& flags) { flags.step("validate", validation); }
};

bool is_one_page(const fs::path& output) {
    return extension_of(output) == ".html";
}

} // namespace

ValidateOptions configured_validation(const Invocation& invocation, const fs::path& input) {
    return settings_near<ValidationStep>(invocation, input).validation.options();
}

void write_page(const fs::path& output, const fs::path& input, const Loaded& loaded, const ReadOptions& read,
                const AnatomyHints& hints, std::span<const Finding> findings, const PageExtras& extras) {
    refuse_to_overwrite({&output, 1}, loaded.sources);
    const std::string title = (input.has_filename() ? input : input.parent_path()).filename().string();
    write_file(output, bytes_of(rig_page(title, loaded.asset, portrait_of(loaded.asset, {.anatomy = hints}),
                                         findings, audit(loaded, input, read, {.quick = true}), extras)));
}

Pages::Pages(fs::path output, std::span<const fs::path> inputs) : output_(std::move(output)) {
    if (is_one_page(output_) && inputs.size() > 1)
        fail("{}: for {} rigs, --html takes a folder", output_.string(), inputs.size());
    std::set<std::string> taken{"index"};
    for (const fs::path& input : inputs) {
        const std::string stem = safe_file_name(input.stem().string());
        std::string name = stem;
        for (int repeat = 2; !taken.insert(lower_case(name)).second; ++repeat)
            name = fmt::format("{}-{}", stem, repeat);
        pages_[input].file_name = name + ".html";
    }
}

void Pages::declare(Flags& flags, fs::path& output) {
    flags.path("--html", output, "Also write an interactive page: a .html file, or a folder with an index");
}

void Pages::write(const fs::path& input, const Loaded& loaded, const ReadOptions& read,
                  const AnatomyHints& hints, std::span<const Finding> findings) {
    Page& page = pages_.at(input);
    write_page(is_one_page(output_) ? output_ : output_ / page.file_name, input, loaded, read, hints,
               findings);
    page.verdict = tally_of(findings);
}

void Pages::write_index(std::span<const FileResult> results) const {
    if (!is_wanted() || is_one_page(output_)) return;
    std::vector<IndexEntry> entries;
    for (const FileResult& result : results) {
        const Page& page = pages_.at(result.path);
        entries.push_back(result.error.empty()
                              ? IndexEntry{result.path.string(), page.file_name, page.verdict}
                              : IndexEntry{result.path.string(), "", result.error});
    }
    write_file(output_ / "index.html", bytes_of(index_page(entries)));
}

} // namespace morphkit::cli
