#include "pipeline/discovery.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "io/points.hpp"
#include "io/shape_folder.hpp"
#include "io/sound/sound_file.hpp"

namespace morphkit {
namespace {

/// Beside those of `has_points_extension`, whose files may be the shapes of a folder.
const std::vector<std::string> rig_extensions{".glb", ".gltf", ".vrm", ".fbx", ".dae", ".stl", ".abc"};
const std::vector<std::string> unread_models{"*.usd", "*.usd?", "*.bgeo.*", "*.blend", "*.ma",
                                             "*.mb",  "*.max",  "*.3ds",    "*.pmx"};

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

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

/// The last part of a path, also of "faces/" and of ".".
fs::path last_part_of(const fs::path& path) {
    const fs::path whole = fs::absolute(path).lexically_normal();
    return (whole.has_filename() ? whole : whole.parent_path()).filename();
}

/// By its name, with or without the extension, or by its path from the top of the search.
bool is_excluded(const fs::path& relative, std::span<const std::string> globs) {
    return matches_any_glob(relative.generic_string(), globs) ||
           matches_any_glob(relative.filename().string(), globs) ||
           matches_any_glob(relative.stem().string(), globs);
}

struct TreeSearch {
    const fs::path& tree;
    const ReadOptions& options;
    const fs::path& left_out;
    std::vector<fs::path> rigs, passed_over, sounds;

    void search(const fs::path& folder) {
        // A neutral that is given as a path of its own would claim every folder.
        const bool has_shapes = is_shape_folder(folder) || (!options.neutral.has_parent_path() &&
                                                            is_shape_folder(folder, options.neutral));
        if (has_shapes) rigs.push_back(folder);
        std::error_code error;
        fs::directory_iterator entries(folder, error);
        if (error)
            fail(ErrorCode::read_failed, "{}: cannot read the folder: {}", folder.string(),
                 lower_case(error.message()));
        for (const fs::directory_entry& entry : entries) {
            const fs::path& path = entry.path();
            const std::string name = path.filename().string(), extension = extension_of(path);
            if (name.starts_with('.') || is_excluded(path.lexically_relative(tree), options.exclude))
                continue;
            if (is_folder(path)) {
                if (!entry.is_symlink() && !is_same_file(path, left_out) &&
                    !fs::exists(path / ".morphkit-ignore", error))
                    search(path);
            } else if (has_points_extension(path)) {
                if (!has_shapes) rigs.push_back(path);
            } else if (matches_any_glob(extension, rig_extensions)) {
                rigs.push_back(path);
            } else if (matches_any_glob(name, unread_models)) {
                passed_over.push_back(path);
            } else if (is_sound_file(path)) {
                sounds.push_back(path);
            }
        }
    }
};

/// Each path, and whether it was named rather than matched.
std::vector<std::pair<fs::path, bool>> expand_globs(std::span<const fs::path> inputs,
                                                    const ReadOptions& options) {
    std::vector<std::pair<fs::path, bool>> paths;
    for (const fs::path& input : inputs) {
        if (std::error_code ignored; !is_glob(input) || fs::exists(input, ignored)) {
            paths.emplace_back(input, true);
            continue;
        }
        std::set<fs::path> matches;
        expand({}, input.begin(), input.end(), matches);
        std::erase_if(matches, [&](const fs::path& match) { return is_excluded(match, options.exclude); });
        if (matches.empty()) fail(ErrorCode::read_failed, "{}: nothing matches", input.string());
        for (const fs::path& match : matches) paths.emplace_back(match, false);
    }
    return paths;
}

} // namespace

FoundRigs find_rigs(std::span<const fs::path> inputs, const ReadOptions& options, const fs::path& left_out) {
    FoundRigs found;
    std::set<fs::path> seen;
    const auto add = [&](FoundRig rig) {
        if (seen.insert(fs::absolute(rig.path).lexically_normal()).second)
            found.rigs.push_back(std::move(rig));
    };
    const std::vector<std::pair<fs::path, bool>> paths = expand_globs(inputs, options);
    for (const auto& [path, is_named] : paths) {
        const fs::path name = last_part_of(path);
        if (!is_folder(path) ||
            (options.neutral.has_parent_path() && is_shape_folder(path, options.neutral))) {
            add({path, {}, name, is_named});
            continue;
        }
        TreeSearch tree{path, options, left_out};
        tree.search(path);
        std::ranges::sort(tree.rigs);
        std::ranges::sort(tree.passed_over);
        for (const fs::path& rig : tree.rigs)
            add({rig, path,
                 rig == path ? name : (paths.size() == 1 ? fs::path() : name) / rig.lexically_relative(path),
                 rig == path});
        if (tree.rigs.empty() && is_named) found.empty.push_back(path);
        std::ranges::copy(tree.passed_over, std::back_inserter(found.passed_over));
    }
    if (found.rigs.empty() && found.empty.empty()) found.empty.push_back(inputs.front());
    return found;
}

std::vector<fs::path> find_sounds(const fs::path& folder, const ReadOptions& options) {
    const fs::path nothing;
    TreeSearch tree{folder, options, nothing};
    tree.search(folder);
    std::ranges::sort(tree.sounds);
    return tree.sounds;
}

Shard parse_shard(std::string_view text) {
    Shard shard{0, 0};
    const char* end = text.data() + text.size();
    const char* slash = std::from_chars(text.data(), end, shard.number).ptr;
    const bool is_read =
        slash != end && *slash == '/' && std::from_chars(slash + 1, end, shard.count).ptr == end;
    if (!is_read || shard.number < 1 || shard.number > shard.count)
        fail("\"{}\" is not I/N with I from 1 to N, such as 2/8", printable(text));
    return shard;
}

} // namespace morphkit
