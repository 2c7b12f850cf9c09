#include "pipeline/plan.hpp"

#include <map>
#include <set>

#include "io/points.hpp"
#include "io/shape_folder.hpp"
#include "io/write.hpp"
#include "io/write_mesh.hpp"
#include "pipeline/stamp.hpp"

namespace morphkit::cli {
namespace {

bool is_existing_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

[[noreturn]] void fail_for_no_rig(const fs::path& input) {
    fail(ErrorCode::read_failed, "{}: it holds no rig in a format that morphkit reads", input.string());
}

fs::path converted_name(const fs::path& input, fs::path mirrored, std::string extension) {
    if (extension.empty()) extension = extension_of(input) == ".vrm" ? ".vrm" : ".glb";
    if (is_existing_folder(input)) return mirrored += extension;
    return mirrored.replace_filename(mesh_stem(mirrored)) += extension;
}

/// Unless a format is named, glTF replaces itself and any other gets a .glb beside it.
fs::path in_place_output(const FoundRig& rig, const std::string& extension) {
    const OutputFormat* format = find_output_format(rig.path);
    if (extension.empty() && format != nullptr && format->package_glb != nullptr &&
        !is_existing_folder(rig.path))
        return rig.path;
    return converted_name(rig.path, rig.path == rig.tree ? rig.tree / rig.mirrored : rig.path, extension);
}

RunPlan with_pages(RunPlan plan, const CommonSettings& settings) {
    std::set<std::string> taken{"index"};
    for (Task& task : plan.tasks) {
        const std::string stem = safe_file_name(
            (task.input.has_filename() ? task.input : task.input.parent_path()).stem().string());
        task.name = stem;
        for (int repeat = 2; !taken.insert(lower_case(task.name)).second; ++repeat)
            task.name = fmt::format("{}-{}", stem, repeat);
    }
    if (settings.page.empty()) return plan;
    if (extension_of(settings.page) == ".html") {
        if (plan.tasks.size() > 1)
            fail_usage("{}: for {} rigs, --html takes a folder", settings.page.string(), plan.tasks.size());
        plan.tasks[0].page = settings.page;
        return plan;
    }
    const Shard shard = settings.shard;
    const std::string index =
        shard.count == 1 ? "index" : fmt::format("index-{}-of-{}", shard.number, shard.count);
    plan.index = settings.page / (index + ".html");
    for (Task& task : plan.tasks) {
        task.page = settings.page / (task.name + ".html");
        task.index = plan.index;
    }
    return plan;
}

Task task_for(const fs::path& input, const CommonSettings& settings) {
    const fs::path& output = settings.output.empty() && settings.in_place ? input : settings.output;
    return {.input = input,
            .output = output,
            .is_in_place = settings.in_place && resolved(output) == resolved(input)};
}

/// What an earlier run in place made of another rig is that rig's output, and no input.
void drop_earlier_outputs(std::vector<Task>& tasks) {
    std::set<fs::path> made;
    for (const Task& task : tasks)
        if (!task.is_in_place && is_untouched_output(task)) made.insert(resolved(task.output));
    std::erase_if(tasks,
                  [&](const Task& task) { return task.is_in_place && made.contains(resolved(task.input)); });
}

} // namespace

RunPlan plan_reading(const CommonSettings& settings) {
    const FoundRigs found = find_rigs(settings.inputs, settings.read);
    if (!found.empty.empty()) fail_for_no_rig(found.empty.front());
    RunPlan plan{.passed_over = found.passed_over};
    for (const FoundRig& rig : found.rigs)
        plan.tasks.push_back({.input = rig.path, .is_named = rig.is_named, .mirrored = rig.mirrored});
    return with_pages(std::move(plan), settings);
}

RunPlan plan_batch(const CommonSettings& settings) {
    const fs::path& output = settings.output;
    const bool names_rig = find_output_format(output) != nullptr && !is_existing_folder(output);
    if (names_rig && settings.inputs.size() == 1 && is_existing_folder(settings.inputs[0]))
        return plan_one(settings.inputs[0], settings);
    const FoundRigs found = find_rigs(settings.inputs, settings.read, output);
    if (found.rigs.empty()) fail_for_no_rig(found.empty.front());
    const FoundRig& first = found.rigs.front();
    if (found.rigs.size() == 1 && first.tree.empty() &&
        (output.empty() ? first.is_named : !is_existing_folder(output) && output.has_extension())) {
        RunPlan plan = plan_one(first.path, settings);
        output_format_of(plan.tasks[0].output);
        return plan;
    }
    if (std::error_code ignored; names_rig || fs::is_regular_file(output, ignored))
        fail_usage("{}: for several inputs or a tree, the output must be a folder", output.string());

    RunPlan plan{.is_tree = true, .passed_over = found.passed_over};
    for (const FoundRig& rig : found.rigs) {
        const bool stays =
            settings.in_place && (output.empty() || resolved(output / rig.mirrored) == resolved(rig.path));
        const fs::path made = stays
                                  ? in_place_output(rig, settings.tree_extension)
                                  : converted_name(rig.path, output / rig.mirrored, settings.tree_extension);
        const fs::path stamps = !output.empty() ? output : rig.tree;
        plan.tasks.push_back({rig.path, made, {}, stamps, rig.is_named, made == rig.path && stays});
        plan.tasks.back().mirrored = rig.mirrored;
    }
    if (settings.in_place) drop_earlier_outputs(plan.tasks);
    std::ranges::sort(
        plan.tasks, {}, [](const Task& task) -> const auto& { return task.input.native(); });
    return with_pages(std::move(plan), settings);
}

RunPlan plan_lines(const fs::path& folder, const fs::path& rig, const CommonSettings& settings) {
    const fs::path& output = settings.output;
    if (settings.in_place ||
        (!is_existing_folder(output) &&
         (fs::exists(output) || extension_of(output) == ".csv" || find_output_format(output) != nullptr)))
        fail_usage("{}: for a folder of lines, the output must be a folder", output.string());
    const std::string extension = !settings.tree_extension.empty() ? settings.tree_extension
                                  : extension_of(rig) == ".vrm"    ? ".vrm"
                                                                   : ".glb";
    RunPlan plan{.is_tree = true};
    for (const fs::path& sound : find_sounds(folder, settings.read)) {
        const fs::path mirrored = sound.lexically_relative(folder);
        plan.tasks.push_back({sound, (output / mirrored).replace_extension(extension), {}, output, false});
        plan.tasks.back().mirrored = mirrored;
    }
    if (plan.tasks.empty())
        fail(ErrorCode::read_failed, "{}: it holds no sound, such as WAV, FLAC, Ogg or MP3", folder.string());
    return with_pages(std::move(plan), settings);
}

bool is_tree(const fs::path& path, const ReadOptions& options) {
    return is_existing_folder(path) && !is_shape_folder(path, options.neutral) && !is_shape_folder(path);
}

RunPlan plan_pairs(const fs::path& earlier, const fs::path& later, const CommonSettings& settings) {
    const FoundRigs old = find_rigs({&earlier, 1}, settings.read),
                    now = find_rigs({&later, 1}, settings.read);
    if (old.rigs.empty() && now.rigs.empty()) fail_for_no_rig(later);
    RunPlan plan{.is_tree = true, .passed_over = now.passed_over};
    for (const FoundRig& rig : now.rigs) plan.tasks.push_back({.input = rig.path, .is_named = false});
    std::vector<bool> is_paired(old.rigs.size());
    // Equal names first, so that hero.fbx and hero.glb side by side each find their own.
    for (const bool needs_extension : {true, false}) {
        std::map<fs::path, std::size_t> unpaired;
        const auto key = [&](fs::path path) { return needs_extension ? path : path.replace_extension(); };
        for (std::size_t o = 0; o < old.rigs.size(); ++o)
            if (!is_paired[o]) unpaired.try_emplace(key(old.rigs[o].mirrored), o);
        for (std::size_t n = 0; n < now.rigs.size(); ++n) {
            const auto twin = unpaired.find(key(now.rigs[n].mirrored));
            if (plan.tasks[n].earlier || twin == unpaired.end() || is_paired[twin->second]) continue;
            is_paired[twin->second] = true;
            plan.tasks[n].earlier = old.rigs[twin->second].path;
            if (!settings.output.empty())
                plan.tasks[n].output = (settings.output / now.rigs[n].mirrored) += ".png";
        }
    }
    for (std::size_t o = 0; o < old.rigs.size(); ++o)
        if (!is_paired[o])
            plan.tasks.push_back({.input = old.rigs[o].path, .is_named = false, .earlier = old.rigs[o].path});
    return plan;
}

RunPlan plan_one(const fs::path& input, const CommonSettings& settings) {
    return with_pages({{task_for(input, settings)}}, settings);
}

} // namespace morphkit::cli
