#include "pipeline/job.hpp"

#include "io/write.hpp"
#include "ops/preview/page.hpp"
#include "pipeline/own_files.hpp"
#include "pipeline/path_ledger.hpp"
#include "pipeline/validation.hpp"
#include "report/findings.hpp"
#include "report/flag_names.hpp"

namespace morphkit::cli {
namespace {

bool is_gltf_file(const fs::path& path) {
    const OutputFormat* format = find_output_format(path);
    return format != nullptr && format->package_glb != nullptr && !fs::is_directory(path);
}

bool is_compressed_gltf(const fs::path& path) {
    if (!is_gltf_file(path)) return false;
    const Bytes content = read_file(path);
    const std::string_view text = as_text(content);
    return text.find("_meshopt_compression\"") != std::string_view::npos ||
           text.find("KHR_draco_mesh_compression\"") != std::string_view::npos;
}

template <typename Named>
bool has_match(const std::vector<Named>& items, const std::string& glob) {
    return std::ranges::any_of(items, [&](const Named& item) { return matches_glob(item.name, glob); });
}

} // namespace

Job::Job(const Invocation& call, const Task& work, const CommonSettings& common, PathLedger& ledger,
         std::function<void(const std::string&)> say_stage)
    : invocation(call), task(work), settings(common), ledger_(ledger), say_stage_(std::move(say_stage)),
      files_([this](const fs::path& path) {
          ledger_.check_output(task, path);
          if (!settings.force && !task.is_in_place) check_replaceable(path, path == settings.output);
      }) {
    if (const AppliedSettings& applied = settings.applied; !applied.overruled.empty())
        note(applied.nearer_config.value_or(""),
             {{{Note::Kind::warning, "settings/overruled",
                fmt::format("it may not set {}, unless the run's own morphkit.toml has trust-nearer = true",
                            joined(applied.overruled))}}});
}

Loaded Job::load() {
    return load(task.input, settings.read);
}

Loaded Job::load_geometry() {
    ReadOptions options = settings.read;
    options.convert_images = !task.page.empty();
    return load(task.input, options);
}

Loaded Job::load(const fs::path& path, const ReadOptions& options) {
    stage("reading");
    Loaded loaded = read_asset(path, options);
    const bool is_folder = fs::is_directory(path);
    if (!is_folder && (!settings.read.include.empty() || (task.is_named && !settings.read.exclude.empty())))
        loaded.notes.push_back(
            {Note::Kind::info, "flags/no-effect",
             "--include and --exclude choose among files; `--shapes` chooses among a rig's shapes"});
    if (options.metres_per_unit && is_gltf_file(path))
        loaded.notes.push_back(
            {Note::Kind::info, "flags/no-effect", "--unit does not apply to glTF, which is in metres"});
    note(path, loaded.notes);
    if (task.is_in_place && path == task.input) source_ = loaded.asset;
    for (const fs::path& source : loaded.sources)
        ledger_.add_source(task, record_.sources.emplace_back(source), path == task.input);
    if (is_folder) record_.sources.push_back(path);
    std::ranges::copy(loaded.sought, std::back_inserter(record_.sought));
    return loaded;
}

PointCache Job::open_cache(const fs::path& path) {
    PointCache cache(path, settings.read.limits);
    add_sources(cache.frame_files());
    return cache;
}

void Job::add_sources(std::span<const fs::path> paths) {
    for (const fs::path& path : paths) ledger_.add_source(task, record_.sources.emplace_back(path), false);
}

FaceHints Job::hints_for(const Asset& asset) {
    FaceHints hints = settings.hints;
    for (auto& [role, globs] : hints.anatomy.parts)
        std::erase_if(globs, [&](const std::string& glob) {
            return !has_match(asset.nodes, glob) && !has_match(asset.meshes, glob) &&
                   !has_match(asset.materials, glob);
        });
    if (hints.anatomy.parts != settings.hints.anatomy.parts)
        note({{{Note::Kind::warning, "flags/no-effect", "[anatomy] names parts that this rig lacks"}}});
    std::erase_if(hints.anatomy.parts, [](const auto& entry) { return entry.second.empty(); });
    return hints;
}

void Job::note(const fs::path& path, std::span<const Note> notes) {
    for (const Note& note : notes) {
        const auto is_same = [&](const auto& entry) {
            return entry.first == path && entry.second.code == note.code &&
                   entry.second.message == note.message;
        };
        if (std::ranges::none_of(record_.notes, is_same)) record_.notes.emplace_back(path, note);
    }
}

std::uint64_t Job::add_encoded(const Encoded& encoded) {
    note(encoded.notes);
    if (const std::vector<Note> lost = losses(); task.is_in_place && !lost.empty())
        fail(ErrorCode::path_clash,
             "it is not replaced, since its copy would lose something: {}{}; write another file with -o",
             lost[0].message, lost.size() > 1 ? fmt::format(" (and {} more)", lost.size() - 1) : "");
    std::uint64_t bytes = 0;
    for (const EncodedFile& file : encoded.files) {
        files_.add(file.path, file.content);
        bytes += file.content.size();
    }
    has_written_rig_ = true;
    return bytes;
}

std::vector<Note> Job::losses() const {
    std::vector<Note> lost;
    for (const auto& [path, note] : record_.notes)
        // What a donor or a take holds beside its shapes or curves was never meant to be carried over.
        if (note.kind == Note::Kind::loss && path == task.input) lost.push_back(note);
    return lost;
}

std::string Job::engine() const {
    return engine_for(task.output, settings.write);
}

std::uint64_t Job::write(const Asset& asset) {
    stage("writing");
    // Undoing compression is work for `convert`, though the rig stays the same.
    const bool is_compressed = is_compressed_gltf(task.input);
    if (source_ == asset && settings.write.engine.empty() &&
        !(is_compressed && invocation.command->name == "convert")) {
        note(
            {{{Note::Kind::info, "output/unchanged", "there is nothing to change, so it is left as it is"}}});
        has_written_rig_ = true;
        return fs::file_size(task.input);
    }
    if (is_compressed)
        note({{{Note::Kind::info, "output/uncompressed",
                "it is compressed and the output is not; run compress last"}}});
    return add_encoded(encode_asset(asset, task.output, settings.write));
}

std::uint64_t Job::write_glb(Bytes glb, const Asset& decoded, const std::string& suffix) {
    const OutputFormat& format = output_format_of(task.output);
    if (format.package_glb == nullptr) fail_usage("{}: only glTF can be compressed", task.output.string());
    fs::path path = task.output;
    path.replace_filename(path.stem().string() + suffix + path.extension().string());
    return add_encoded(format.package_glb(std::move(glb), decoded, path));
}

void Job::show(const fs::path& page, const Loaded& loaded, const fs::path& path,
               std::span<const Finding> findings, PageOptions options, const Audit* audited,
               const Portrait* portrait) {
    if (page.empty()) return;
    stage("making the page");
    options.title = (path.has_filename() ? path : path.parent_path()).filename().string();
    options.hints = hints_for(loaded.asset);
    options.path = path == task.input ? shared_name(task) : options.title;
    options.sounds = page_sounds;
    options.index = task.index.filename().string();
    if (options.verdict.empty()) options.verdict = tally_of(findings);
    Audit figures = audited != nullptr ? *audited
                                       : audit(loaded, loaded.sources.empty() ? fs::path() : path,
                                               settings.read, {.quick = true, .hints = options.hints});
    for (Advice& advice : figures.advice) advice.options = with_flag_names(advice.options);
    std::vector<Finding> shown(findings.begin(), findings.end());
    for (Finding& finding : shown)
        for (std::string* text : {&finding.message, &finding.remedy, &finding.advice})
            *text = with_flag_names(*text);
    std::optional<Portrait> own;
    const RigPage made =
        rig_page(loaded.asset,
                 portrait != nullptr ? *portrait
                                     : own.emplace(portrait_of(loaded.asset, options.hints, options.is_clay)),
                 shown, figures, options);
    files_.add(page, bytes_of(made.html));
    record_.extra.update({{"verdict", options.verdict}, {"thumbnail", made.thumbnail}});
    // The page shows what the table [validate] asks for.
    if (settings.applied.config) record_.sources.push_back(*settings.applied.config);
}

void Job::show_output(FileResult& result) {
    const Loaded written = read_asset(task.output, {.limits = settings.read.limits});
    const bool is_judged = result.extra.contains("verdict");
    const std::vector<Finding> findings =
        is_judged ? result.findings
                  : validate(written.asset, configured_validation(*this, written.asset)).findings;
    const bool is_rejected = result.exit_code != exit_done;
    show(task.page, written, task.output, findings,
         {.verdict = is_judged
                         ? result.extra["verdict"].get<std::string>()
                         : (is_rejected ? "written, with exit code 1; " : "written; ") + tally_of(findings),
          .is_rejected = is_rejected});
    std::ranges::copy(files_.commit(), std::back_inserter(record_.written));
}

/// A fault in another of the command's files, such as a take, is not the rig's.
Error Job::named(const Error& error) const {
    std::vector<NamedPath> files = settings.applied.inputs;
    std::ranges::copy(settings.applied.outputs, std::back_inserter(files));
    if (settings.inputs.empty()) files.insert(files.end(), {{task.output}, {task.page}});
    for (const NamedPath& file : files)
        if (std::string_view(error.what()).starts_with(file.path.string() + ": ")) return error;
    return named_after(task.input, error);
}

FileResult Job::run(const std::function<FileResult()>& work) {
    FileResult result;
    try {
        result = work();
        if (const std::vector<Note> lost = losses(); settings.is_strict && !lost.empty()) {
            result.exit_code = exit_findings;
            std::vector<std::string> codes;
            for (const Note& loss : lost) {
                result.findings.push_back({loss.code, Severity::error, loss.message});
                if (std::ranges::count(codes, loss.code) == 0) codes.push_back(loss.code);
            }
            result.text += fmt::format("  fails --strict, with {}: {}\n",
                                       counted(lost.size(), "loss", "losses"), joined(codes));
        }
        record_.written = files_.commit();
        if (!task.page.empty() && has_written_rig_ && !record_.extra.contains("verdict")) show_output(result);
    } catch (const std::exception&) {
        result = {.exit_code = exit_failed, .error = named(current_error())};
    }
    for (const NamedPath& input : settings.applied.inputs)
        if (std::ranges::find(record_.sources, input.path) == record_.sources.end())
            record_.sources.push_back(input.path);
    result.extra.update(record_.extra);
    result.notes = std::move(record_.notes);
    result.sources = std::move(record_.sources);
    result.sought = std::move(record_.sought);
    result.written = std::move(record_.written);
    result.config = settings.applied.config;
    return result;
}

} // namespace morphkit::cli
