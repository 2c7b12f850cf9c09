#include "pipeline/stamp.hpp"

#include <algorithm>
#include <fstream>

#include "core/fail.hpp"
#include "core/json.hpp"
#include "formats/materials/texture_files.hpp"
#include "formats/shape_folder.hpp"
#include "morphkit/version.hpp"

namespace morphkit {
namespace {

constexpr int stamp_version = 1;
/// Far enough for "hero.fbm/skin.png" and "textures/4k/skin.png".
constexpr int neighbour_depth = 2;

/// Another standard library hashes differently, which costs no more than one conversion.
std::string hash_of(std::string_view text) {
    return fmt::format("{:016x}", std::hash<std::string_view>()(text));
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

void list_side_files(const fs::path& folder, int most_depth, std::vector<std::string>& names) {
    std::error_code error;
    for (fs::recursive_directory_iterator at(folder, fs::directory_options::skip_permission_denied, error),
         end;
         !error && at != end; at.increment(error)) {
        if (at.depth() == most_depth) at.disable_recursion_pending();
        if (has_image_extension(at->path()) || extension_of(at->path()) == ".mtl")
            names.push_back(at->path().string());
    }
}

} // namespace

Stamp::Stamp(const BatchItem& item, const fs::path& output_folder, const std::string& recipe,
             const ReadOptions& options)
    : item_(item), path_(output_folder / ".morphkit" /
                         (hash_of(item.output.lexically_relative(output_folder).string()) + ".json")),
      recipe_(hash_of(fmt::format("{}\n{}\n{}", version(), item.input.lexically_normal().string(), recipe))),
      input_(fingerprint(item.input)), texture_folders_(options.texture_folders) {
    if (!options.root.empty()) texture_folders_.push_back(options.root);
}

std::string Stamp::neighbours() const {
    std::vector<std::string> names;
    list_side_files(fs::is_directory(item_.input) ? item_.input : item_.input.parent_path() / ".",
                    neighbour_depth, names);
    for (const fs::path& folder : texture_folders_) list_side_files(folder, -1, names);
    std::ranges::sort(names);
    return hash_of(dump_json(names));
}

std::optional<std::string> Stamp::saved_report() const {
    if (std::error_code ignored; !fs::is_regular_file(path_, ignored)) return std::nullopt;
    const Json stamp = Json::parse(as_text(read_file(path_)), nullptr, false);
    const auto says = [&](std::string_view key, const Json& value) { return member(stamp, key) == value; };
    if (!says("version", stamp_version) || !says("recipe", recipe_) || !says("input", input_) ||
        !says("output", fingerprint(item_.output)) || !member(stamp, "report").is_string())
        return std::nullopt;
    for (const auto& source : member(stamp, "sources").items())
        if (source.value() != fingerprint(source.key())) return std::nullopt;
    if (stamp.contains("neighbours") && !says("neighbours", neighbours())) return std::nullopt;
    return stamp["report"].get<std::string>();
}

void Stamp::save(std::span<const fs::path> sources, bool missed_files, const std::string& report) const {
    const std::string output = fingerprint(item_.output);
    // An output that replaced its input is the next run's input, and must not be worked on twice.
    Json stamp{{"version", stamp_version},
               {"recipe", recipe_},
               {"input", is_same_file(item_.input, item_.output) ? output : input_},
               {"output", output},
               {"report", report}};
    for (const fs::path& source : sources)
        if (source != item_.input) stamp["sources"][source.string()] = fingerprint(source);
    if (missed_files) stamp["neighbours"] = neighbours();
    write_file(path_, bytes_of(dump_json(stamp) + "\n"));
}

} // namespace morphkit
