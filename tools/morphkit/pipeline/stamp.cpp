#include "pipeline/stamp.hpp"

#include <algorithm>
#include <fstream>
#include <set>

#include <xxhash.h>

#include "io/materials/texture_files.hpp"
#include "io/shape_folder.hpp"
#include "morphkit/version.hpp"
#include "pipeline/own_files.hpp"

namespace morphkit::cli {
namespace {

constexpr int stamp_version = 3;

std::string hash_of(std::string_view text) {
    return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

/// Of a file's content or a shape folder's. Empty for what cannot be read.
std::string fingerprint(const fs::path& path) {
    std::string hashes;
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
        for (const fs::path& file : mesh_files_in(path))
            hashes += file.filename().string() + fingerprint(file);
    } else if (fs::is_regular_file(path, ignored)) {
        std::ifstream file(path, std::ios::binary);
        std::string block(std::size_t{1} << 18U, '\0');
        while (file.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0)
            hashes += hash_of({block.data(), static_cast<std::size_t>(file.gcount())});
    }
    return hashes.empty() ? "" : hash_of(hashes);
}

/// Of a place where a reader looked: a file's content, or the names in a folder that it could use.
std::string search_fingerprint(const fs::path& path) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored)) return fingerprint(path);
    std::set<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, ignored))
        if (const std::string name = entry.path().filename().string();
            !name.starts_with('.') &&
            (entry.is_directory(ignored) || has_image_extension(name) || extension_of(name) == ".mtl"))
            names.insert(name);
    return hash_of(dump_json(names));
}

fs::path path_of_stamp(const Task& task) {
    return task.stamp_folder / ".morphkit" /
           (hash_of(task.output.lexically_relative(task.stamp_folder).generic_string()) + ".json");
}

/// Null if there is none of this version.
Json read_stamp(const Task& task) {
    if (std::error_code ignored;
        task.stamp_folder.empty() || !fs::is_regular_file(path_of_stamp(task), ignored))
        return {};
    Json stamp = Json::parse(as_text(read_file(path_of_stamp(task))), nullptr, false);
    return member(stamp, "version") == stamp_version ? stamp : Json();
}

/// Replaces text in every string and key.
void replace_all(Json& json, std::span<const std::pair<std::string, std::string>> pairs) {
    const auto replaced = [&](std::string text) {
        for (const auto& [from, to] : pairs)
            for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
                text.replace(at, from.size(), to);
        return text;
    };
    if (json.is_string()) json = replaced(json);
    if (!json.is_structured()) return;
    for (Json& item : json) replace_all(item, pairs);
    if (!json.is_object()) return;
    Json renamed = Json::object();
    for (const auto& item : json.items()) renamed[replaced(item.key())] = std::move(item.value());
    json = std::move(renamed);
}

/// From the stamp's folder, which may be moved or named another way.
std::string key_of_rig(const Task& task) {
    return hash_of(resolved(task.input).lexically_relative(resolved(task.stamp_folder)).generic_string());
}

} // namespace

Stamp::Stamp(const Task& task, const AppliedSettings& settings)
    : task_(task),
      recipe_(hash_of(fmt::format("{}\n{}\n{}\n{}", version(), task.input.lexically_normal().string(),
                                  task.page.string(), settings.recipe))),
      input_(fingerprint(task.input)) {
    std::vector<fs::path> paths{task.input, task.output, task.page, settings.config.value_or("")};
    for (const auto* list : {&settings.inputs, &settings.outputs, &settings.folders})
        for (const NamedPath& named : *list) paths.push_back(named.path);
    for (std::size_t p = 0; p < paths.size(); ++p) {
        const std::vector<std::string> folders = folders_above(paths[p]);
        // Digits and letters could be taken for a folder's name in their turn.
        for (std::size_t f = 0; f < folders.size(); ++f)
            tokens_.emplace_back(folders[f],
                                 "\x01" + std::string(p, '\x02') + std::string(f, '\x03') + "\x04");
    }
    std::ranges::stable_sort(tokens_, std::greater{}, [](const auto& token) { return token.first.size(); });
}

std::optional<FileResult> Stamp::saved_result() const {
    Json stamp = read_stamp(task_);
    if (member(stamp, "recipe") != recipe_ || member(stamp, "input") != input_) return std::nullopt;
    std::vector<std::pair<std::string, std::string>> paths = tokens_;
    for (auto& [path, token] : paths) std::swap(path, token);
    replace_all(stamp["run"], paths);
    const Json& run = stamp["run"];
    for (const auto& file : member(run, "written").items())
        if (file.value() != fingerprint(file.key())) return std::nullopt;
    for (const auto& source : member(run, "sources").items())
        if (source.value() != fingerprint(source.key())) return std::nullopt;
    for (const auto& place : member(run, "sought").items())
        if (place.value() != search_fingerprint(place.key())) return std::nullopt;
    try {
        return result_from_json(member(run, "result"));
    } catch (const Json::exception&) {
        return std::nullopt;
    }
}

void Stamp::save(const FileResult& result) const {
    Json run{{"result", result_to_json(result)}};
    for (const fs::path& file : result.written) run["written"][file.string()] = fingerprint(file);
    for (const fs::path& source : result.sources)
        if (source != task_.input) run["sources"][source.string()] = fingerprint(source);
    for (const fs::path& place : result.sought) run["sought"][place.string()] = search_fingerprint(place);
    replace_all(run, tokens_);
    // An output that replaced its input is the next run's input, and must not be worked on twice.
    const Json stamp{{"version", stamp_version},
                     {"recipe", recipe_},
                     {"rig", key_of_rig(task_)},
                     {"input", task_.is_in_place ? fingerprint(task_.input) : input_},
                     {"output", fingerprint(task_.output)},
                     {"run", run}};
    write_file(path_of_stamp(task_), bytes_of(dump_json(stamp) + "\n"));
}

bool is_untouched_output(const Task& task) {
    const Json stamp = read_stamp(task);
    return member(stamp, "rig") == key_of_rig(task) && member(stamp, "output") == fingerprint(task.output);
}

} // namespace morphkit::cli
