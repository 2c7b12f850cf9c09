#include "pipeline/discovery.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/points.hpp"
#include "formats/shape_folder.hpp"

namespace morphkit {
namespace {

const std::vector<std::string> gltf_extensions{".glb", ".gltf", ".vrm"};
const std::vector<std::string> other_rig_extensions{".fbx", ".obj", ".ply", ".dae", ".stl", ".3ds"};
const std::vector<std::string> unread_models{"*.abc",   "*.usd", "*.usd?", "*.bgeo", "*.bgeo.*",
                                             "*.blend", "*.ma",  "*.mb",   "*.max"};

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

void search(const fs::path& folder, const fs::path& neutral, const fs::path& left_out, FoundRigs& found) {
    // A neutral that is given as a path of its own would claim every folder.
    const bool has_shapes =
        is_shape_folder(folder) || (!neutral.has_parent_path() && is_shape_folder(folder, neutral));
    if (has_shapes) found.rigs.push_back(folder);
    std::error_code error;
    fs::directory_iterator entries(folder, error);
    if (error) fail("{}: cannot read the folder: {}", folder.string(), lower_case(error.message()));
    for (const fs::directory_entry& entry : entries) {
        const fs::path& path = entry.path();
        const std::string name = path.filename().string(), extension = extension_of(path);
        if (name.starts_with('.')) continue;
        if (is_folder(path)) {
            if (!entry.is_symlink() && !is_same_file(path, left_out)) search(path, neutral, left_out, found);
        } else if (matches_any_glob(extension, gltf_extensions) ||
                   matches_any_glob(extension, other_rig_extensions)) {
            if (!has_shapes || !has_points_extension(path)) found.rigs.push_back(path);
        } else if (matches_any_glob(name, unread_models)) {
            found.passed_over.push_back(path);
        }
    }
}

/// The last part of a path, also of "faces/" and of ".".
fs::path name_of(const fs::path& path) {
    const fs::path whole = fs::absolute(path).lexically_normal();
    return (whole.has_filename() ? whole : whole.parent_path()).filename();
}

fs::path output_for(const fs::path& input, fs::path mirrored) {
    if (is_folder(input)) return mirrored += ".glb";
    return mirrored.replace_extension(extension_of(input) == ".vrm" ? ".vrm" : ".glb");
}

void check_outputs(std::span<const BatchItem> items) {
    const auto resolved = [](const fs::path& path) {
        std::error_code ignored;
        return fs::weakly_canonical(fs::absolute(path), ignored);
    };
    std::map<fs::path, const BatchItem*> writer_of;
    for (const BatchItem& item : items)
        if (const auto [entry, is_new] = writer_of.emplace(resolved(item.output), &item); !is_new)
            fail("{} and {} would both be written to {}; rename one, or run them into separate folders",
                 entry->second->input.string(), item.input.string(), item.output.string());
    for (const BatchItem& item : items)
        if (const auto writer = writer_of.find(resolved(item.input));
            writer != writer_of.end() && writer->second != &item)
            fail("{} would be written over the input {}", writer->second->input.string(),
                 item.input.string());
}

} // namespace

FoundRigs find_rigs(const fs::path& folder, const fs::path& neutral, const fs::path& left_out) {
    FoundRigs found;
    search(folder, neutral, left_out, found);
    std::ranges::sort(found.rigs);
    std::ranges::sort(found.passed_over);
    return found;
}

BatchPlan plan_batch(std::span<const fs::path> inputs, const fs::path& output, const fs::path& neutral) {
    const bool names_gltf = matches_any_glob(extension_of(output), gltf_extensions) && !is_folder(output);
    const bool may_be_folder = is_folder(output) || !output.has_extension();
    if (inputs.size() == 1 && (names_gltf || (!may_be_folder && !is_folder(inputs[0]))))
        return {{{inputs[0], output}}};
    if (std::error_code ignored; names_gltf || fs::is_regular_file(output, ignored))
        fail("{}: for several inputs or a tree, the output must be a folder", output.string());

    BatchPlan plan{.is_tree = true};
    for (const fs::path& input : inputs) {
        if (!is_folder(input) || (neutral.has_parent_path() && is_shape_folder(input, neutral))) {
            plan.items.push_back({input, output_for(input, output / name_of(input))});
            continue;
        }
        const FoundRigs found = find_rigs(input, neutral, output);
        const fs::path mirror = inputs.size() == 1 ? output : output / name_of(input);
        for (const fs::path& rig : found.rigs)
            plan.items.push_back(
                {rig, output_for(rig, rig == input ? output / name_of(input)
                                                   : mirror / rig.lexically_relative(input))});
        plan.passed_over.insert(plan.passed_over.end(), found.passed_over.begin(), found.passed_over.end());
    }
    if (plan.items.empty())
        fail("{}: the folder holds no rig in a format that morphkit reads", inputs[0].string());
    std::ranges::sort(
        plan.items, {}, [](const BatchItem& item) -> const auto& { return item.input.native(); });
    check_outputs(plan.items);
    return plan;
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

std::vector<BatchItem> items_of_shard(std::span<const BatchItem> items, Shard shard) {
    std::vector<BatchItem> share;
    for (std::size_t i = 0; i < items.size(); ++i)
        if (i % shard.count + 1 == shard.number) share.push_back(items[i]);
    return share;
}

} // namespace morphkit
