#include "pipeline/stamp.hpp"

#include <fstream>
#include <set>

#include <xxhash.h>

#include "io/materials/texture_files.hpp"
#include "io/shape_folder.hpp"
#include "morphkit/version.hpp"

namespace morphkit::cli {
namespace {

constexpr int stamp_version = 2;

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

/// From the stamp's folder, which may be moved or named another way.
std::string key_of_written(const Task& task, const fs::path& file) {
    return resolved(file).lexically_relative(resolved(task.stamp_folder)).generic_string();
}

} // namespace

Stamp::Stamp(const Task& task, const std::string& recipe)
    : task_(task),
      recipe_(hash_of(fmt::format("{}\n{}\n{}\n{}", version(), task.input.lexically_normal().string(),
                                  task.page.string(), recipe))),
      input_(fingerprint(task.input)) {}

std::optional<FileResult> Stamp::saved_result() const {
    const Json stamp = read_stamp(task_);
    if (member(stamp, "recipe") != recipe_ || member(stamp, "input") != input_) return std::nullopt;
    for (const auto& file : member(stamp, "written").items())
        if (file.value() != fingerprint(task_.stamp_folder / file.key())) return std::nullopt;
    for (const auto& source : member(stamp, "sources").items())
        if (source.value() != fingerprint(source.key())) return std::nullopt;
    for (const auto& place : member(stamp, "sought").items())
        if (place.value() != search_fingerprint(place.key())) return std::nullopt;
    try {
        return result_from_json(member(stamp, "result"));
    } catch (const Json::exception&) {
        return std::nullopt;
    }
}

void Stamp::save(const FileResult& result) const {
    // An output that replaced its input is the next run's input, and must not be worked on twice.
    Json stamp{{"version", stamp_version},
               {"recipe", recipe_},
               {"rig", key_of_written(task_, task_.input)},
               {"input", task_.is_in_place ? fingerprint(task_.input) : input_},
               {"result", result_to_json(result)}};
    for (const fs::path& file : result.written)
        stamp["written"][key_of_written(task_, file)] = fingerprint(file);
    for (const fs::path& source : result.sources)
        if (source != task_.input) stamp["sources"][source.string()] = fingerprint(source);
    for (const fs::path& place : result.sought) stamp["sought"][place.string()] = search_fingerprint(place);
    write_file(path_of_stamp(task_), bytes_of(dump_json(stamp) + "\n"));
}

bool is_untouched_output(const Task& task) {
    const Json stamp = read_stamp(task);
    return member(stamp, "rig") == key_of_written(task, task.input) &&
           member(member(stamp, "written"), key_of_written(task, task.output)) == fingerprint(task.output);
}

} // namespace morphkit::cli
