#include "pipeline/index.hpp"

#include <set>

#include "pipeline/own_files.hpp"
#include "report/index_page.hpp"

namespace morphkit::cli {
namespace {

bool has_page(const FileResult& result) {
    return !result.error && result.extra.contains("thumbnail");
}

IndexEntry entry_of(const FileResult& result) {
    using enum IndexEntry::Outcome;
    return {shared_name(result.task),
            has_page(result) ? result.task.page.filename().string() : "",
            result.error ? without_folders(result.error->what(), result.task)
                         : result.extra.value("verdict", "not written"),
            result.error                    ? failed
            : result.exit_code == exit_done ? passed
                                            : rejected,
            result.extra.value("thumbnail", ""),
            result.findings};
}

void remove_stale_pages(const RunPlan& plan, std::span<const FileResult> results,
                        std::string_view old_index) {
    // A page of another shard is that shard's to keep.
    std::set<fs::path> wanted;
    for (const Task& task : plan.tasks) wanted.insert(task.page.filename());
    for (const FileResult& result : results)
        if (!has_page(result)) wanted.erase(result.task.page.filename());
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(plan.index.parent_path(), ignored))
        if (const fs::path name = entry.path().filename();
            !wanted.contains(name) && index_lists(old_index, name.string()))
            fs::remove(entry.path(), ignored);
}

} // namespace

void write_index(const Invocation& invocation, const RunPlan& plan, std::span<const FileResult> results) {
    std::vector<IndexEntry> entries;
    for (const FileResult& result : results)
        if (!result.json.contains("passed_over")) entries.push_back(entry_of(result));
    std::error_code ignored;
    const Bytes old_index = fs::is_regular_file(plan.index, ignored) ? read_file(plan.index) : Bytes();
    write_file(plan.index,
               bytes_of(index_page(fmt::format("morphkit {}", invocation.command->name), entries)));
    remove_stale_pages(plan, results, as_text(old_index));
}

} // namespace morphkit::cli
