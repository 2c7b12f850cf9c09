#include "pipeline/path_ledger.hpp"

#include "base/core/json.hpp"
#include "io/gltf/document.hpp"
#include "io/gltf/uri.hpp"
#include "io/write.hpp"

namespace morphkit::cli {
namespace {

[[noreturn]] void refuse_to_replace(const fs::path& output) {
    fail(ErrorCode::path_clash,
         "{}: the output would replace an input; choose another name, or give --in-place where the command "
         "has it",
         output.string());
}

/// Empty for a file that cannot be read, which fails in its own turn.
std::vector<fs::path> buffer_files_of(const fs::path& gltf) {
    std::vector<fs::path> files;
    try {
        const Bytes content = read_file(gltf, Limits{}.file_bytes);
        const Json root = parse_json(as_text(gltf::json_chunk(content)));
        for (const Json& buffer : member(root, "buffers"))
            if (const Json& uri = member(buffer, "uri");
                uri.is_string() && !gltf::is_data_uri(uri.get_ref<const std::string&>()))
                files.push_back(gltf::resolve_uri(uri.get_ref<const std::string&>(), gltf,
                                                  fs::absolute(gltf).root_path()));
    } catch (const Error&) {
        files.clear();
    }
    return files;
}

} // namespace

PathLedger::PathLedger(const RunPlan& plan, std::span<const AppliedSettings> settings) {
    std::set<fs::path> folders_in_place;
    bool writes_side_files = false;
    for (const Task& task : plan.tasks) {
        if (!task.page.empty()) add_output({task.page, {}, "--html"});
        if (task.output.empty()) continue;
        const std::vector<fs::path> files =
            find_output_format(task.output) != nullptr ? output_files(task.output) : std::vector{task.output};
        for (const fs::path& file : files) add_output({file, task.input, task.input.string()});
        writes_side_files |= files.size() > 1;
        if (files.size() > 1 && task.is_in_place) folders_in_place.insert(task.input.parent_path() / ".");
    }
    if (!plan.index.empty()) add_output({plan.index, {}, "--html"});
    for (const NamedPath& output : settings.back().outputs) add_output({output.path, {}, output.flag});

    const Task no_task;
    for (std::size_t i = 0; i < settings.size(); ++i) {
        const Task& task = plan.tasks[std::min(i, plan.tasks.size() - 1)];
        add_source(task, task.input, true);
        if (settings[i].config) add_source(no_task, *settings[i].config, false);
        for (const NamedPath& input : settings[i].inputs)
            add_source(task, input.path, input.path == task.input);
    }
    // One task could replace a buffer before another has read the .gltf that names it.
    if (!writes_side_files) return;
    for (const Task& task : plan.tasks)
        if (extension_of(task.input) == ".gltf") add_buffers_of(task, task.input);
    std::set<fs::path> replaced;
    for (const Task& task : plan.tasks) replaced.insert(resolved(task.input));
    std::error_code ignored;
    for (const fs::path& folder : folders_in_place)
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
            if (extension_of(entry.path()) == ".gltf" && !replaced.contains(resolved(entry.path())))
                add_buffers_of(no_task, entry.path());
}

Json PathLedger::to_json() const {
    Json outputs = Json::array(), inputs = Json::array();
    for (const auto& [place, output] : outputs_)
        outputs.push_back({place.string(), output.path.string(),
                           output.rig ? Json(output.rig->string()) : Json(), output.writer});
    for (const fs::path& input : inputs_) inputs.push_back(input.string());
    return Json::array({outputs, inputs});
}

PathLedger::PathLedger(const Json& json) {
    for (const Json& entry : json.at(0)) {
        Output& output = outputs_[entry.at(0).get<std::string>()];
        output = {entry.at(1).get<std::string>(), {}, entry.at(3)};
        if (!entry.at(2).is_null()) output.rig = entry.at(2).get<std::string>();
    }
    for (const Json& input : json.at(1)) inputs_.insert(input.get<std::string>());
}

void PathLedger::add_output(Output output) {
    const auto [entry, is_new] = outputs_.try_emplace(resolved(output.path), output);
    if (is_new) return;
    const bool are_rigs = entry->second.rig && output.rig;
    if (are_rigs)
        fail(ErrorCode::path_clash,
             "{} and {} would both be written to {}; rename one, or run them into separate folders",
             entry->second.writer, output.writer, output.path.string());
    fail(ErrorCode::path_clash, "{}: it cannot be both {} and the file of {}", output.path.string(),
         entry->second.rig ? "an output" : "the file of " + entry->second.writer,
         output.rig ? "an output" : output.writer);
}

void PathLedger::add_buffers_of(const Task& task, const fs::path& gltf) {
    for (const fs::path& buffer : buffer_files_of(gltf))
        if (const auto output = outputs_.find(resolved(buffer));
            output != outputs_.end() && !(output->second.rig == task.input && task.is_in_place))
            fail(ErrorCode::path_clash,
                 "{}: the output would replace an input, the buffer of {}; choose another name",
                 output->second.path.string(), gltf.lexically_normal().string());
}

void PathLedger::add_source(const Task& task, const fs::path& path, bool is_of_rig) {
    const fs::path place = resolved(path);
    const auto output = outputs_.find(place);
    if (output == outputs_.end()) {
        inputs_.insert(place);
    } else if (output->second.rig != task.input && output->second.rig && path == task.input) {
        fail(ErrorCode::path_clash, "{} would be written over the input {}", output->second.writer,
             path.string());
    } else if (output->second.rig != task.input || !task.is_in_place ||
               (!is_of_rig && place != resolved(task.input))) {
        refuse_to_replace(output->second.path);
    }
}

void PathLedger::check_output(const Task& task, const fs::path& path) const {
    const fs::path place = resolved(path);
    if (inputs_.contains(place)) refuse_to_replace(path);
    if (const auto other = outputs_.find(place);
        other != outputs_.end() && other->second.path != path && other->second.rig != task.input)
        fail(ErrorCode::path_clash, "{}: it cannot be both an output and the file of {}", path.string(),
             other->second.writer);
}

} // namespace morphkit::cli
