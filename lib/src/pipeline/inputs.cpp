#include "pipeline/inputs.hpp"

#include <algorithm>
#include <set>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/shape_folder.hpp"

namespace morphkit {
namespace {

bool is_glob(const fs::path& path) {
    return path.string().find_first_of("*?") != std::string::npos;
}

/// Adds what the parts of a glob from `part` on match under `folder`. Hidden entries match no wildcard.
void expand(const fs::path& folder, fs::path::iterator part, const fs::path::iterator& end,
            std::set<fs::path>& matches) {
    std::error_code ignored;
    if (part == end || part->empty()) {
        if (fs::exists(folder, ignored)) matches.insert(folder);
        return;
    }
    const fs::path glob = *part;
    if (!is_glob(glob)) return expand(folder / glob, ++part, end, matches);
    if (glob == "**")
        expand(folder.empty() && std::next(part) == end ? "." : folder, std::next(part), end, matches);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
        const std::string name = entry.path().filename().string();
        if (name.starts_with('.')) continue;
        if (glob != "**" && matches_glob(name, glob.string()))
            expand(folder / name, std::next(part), end, matches);
        if (glob == "**" && entry.is_directory(ignored) && !entry.is_symlink(ignored))
            expand(folder / name, part, end, matches);
    }
}

} // namespace

std::vector<fs::path> expand_globs(std::span<const fs::path> inputs) {
    std::vector<fs::path> paths;
    for (const fs::path& input : inputs) {
        std::set<fs::path> matches;
        if (std::error_code ignored; is_glob(input) && !fs::exists(input, ignored))
            expand({}, input.begin(), input.end(), matches);
        else
            matches.insert(input);
        if (matches.empty()) fail("{}: nothing matches", input.string());
        paths.insert(paths.end(), matches.begin(), matches.end());
    }
    return paths;
}

FoundRigs find_inputs(std::span<const fs::path> inputs, const fs::path& neutral) {
    FoundRigs all;
    std::set<fs::path> seen;
    std::error_code ignored;
    for (const fs::path& input : inputs) {
        std::size_t count = 0;
        for (const fs::path& match : expand_globs({&input, 1})) {
            const bool is_tree = fs::is_directory(match, ignored) &&
                                 !(neutral.has_parent_path() && is_shape_folder(match, neutral));
            const FoundRigs found = is_tree ? find_rigs(match, neutral) : FoundRigs{{match}};
            count += found.rigs.size();
            for (const fs::path& rig : found.rigs)
                if (seen.insert(fs::absolute(rig).lexically_normal()).second) all.rigs.push_back(rig);
            all.passed_over.insert(all.passed_over.end(), found.passed_over.begin(), found.passed_over.end());
        }
        if (count == 0) fail("{}: it holds no rig in a format that morphkit reads", input.string());
    }
    return all;
}

} // namespace morphkit
