#include "io/write.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "io/fbx_writer/write_fbx.hpp"
#include "io/fit_to_engine.hpp"
#include "io/gltf/write_gltf.hpp"
#include "io/loader_support.hpp"
#include "io/usd/write_usd.hpp"
#include "model/rig/extensions.hpp"
#include "model/rig/vrm.hpp"
#include "morphkit/file_set.hpp"

namespace morphkit {
namespace {

Encoded package_as_glb(Bytes glb, const Asset& /*asset*/, const fs::path& path) {
    Encoded encoded;
    encoded.files.push_back({path, std::move(glb)});
    return encoded;
}

Encoded package_as_vrm(Bytes glb, const Asset& asset, const fs::path& path) {
    if (!is_vrm(asset))
        fail(ErrorCode::invalid_options, "it is no VRM avatar; convert it to one first, or write it as .glb");
    return package_as_glb(std::move(glb), asset, path);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the table sets the signature.
Encoded package_as_gltf(Bytes glb, const Asset& /*asset*/, const fs::path& path) {
    return {split_glb(glb, path)};
}

Encoded encode_gltf(const Asset& given, const fs::path& path, const WriteOptions& options) {
    const std::string engine = engine_for(path, options);
    const Engine& loader = engine_named(engine.empty() ? "core" : engine);
    const bool drops_webp =
        !loader.reads(ext_webp) && std::ranges::count(used_extensions(given), ext_webp) > 0;
    const auto has_many_weights = [](const Mesh& mesh) {
        return std::ranges::any_of(mesh.vertex_sets, [](const VertexSet& set) { return set.influences > 4; });
    };
    std::optional<Asset> fitted;
    std::vector<Note> notes;
    if (drops_webp || !loader.reads_jpeg || !loader.keeps_default_weights ||
        std::ranges::any_of(given.meshes, has_many_weights)) {
        notes = fit_to_engine(fitted.emplace(given), engine);
        if (drops_webp) replace_webp(*fitted);
    }
    const Asset& asset = fitted ? *fitted : given;
    gltf::EncodingPlan plan = gltf::plain_plan(asset);
    plan.viewless = loader.viewless;
    constexpr std::uint64_t most_dense_bytes = 256'000'000;
    if (const std::uint64_t bytes = gltf::dense_target_bytes(plan);
        engine.empty() && bytes > most_dense_bytes) {
        plan.viewless = gltf::ViewlessAccessors::if_sparse;
        notes.push_back(
            {Note::Kind::warning, "output/sparse",
             fmt::format("dense targets would take {}, so they are sparse, which Filament and Unreal do not "
                         "play; name the engine with WriteOptions::engine",
                         format_bytes(bytes))});
    }
    Bytes glb = encode_glb(asset, plan);
    if (!options.engine.empty()) require_support(loader_support(glb, asset), engine_named(engine));
    Encoded encoded = output_format_of(path).package_glb(std::move(glb), asset, path);
    encoded.notes = std::move(notes);
    return encoded;
}

constexpr OutputFormat output_format_table[] = {
    {".glb", "", encode_gltf, package_as_glb}, {".gltf", ".bin", encode_gltf, package_as_gltf},
    {".vrm", "", encode_gltf, package_as_vrm}, {".fbx", "", encode_fbx, nullptr},
    {".usdz", "", encode_usd, nullptr},        {".usda", "", encode_usd, nullptr},
};

} // namespace

std::span<const OutputFormat> output_formats() {
    return output_format_table;
}

const OutputFormat* find_output_format(const fs::path& path) {
    const auto found = std::ranges::find(output_formats(), extension_of(path), &OutputFormat::extension);
    return found == output_formats().end() ? nullptr : &*found;
}

const OutputFormat& output_format_of(const fs::path& path) {
    if (const OutputFormat* format = find_output_format(path)) return *format;
    std::vector<std::string> extensions;
    for (const OutputFormat& format : output_formats()) extensions.emplace_back(format.extension);
    fail(ErrorCode::invalid_options, "{}: the output's name must end in {} or {}", path.string(),
         joined(std::span(extensions).first(extensions.size() - 1)), extensions.back());
}

std::string engine_for(const fs::path& path, const WriteOptions& options) {
    return options.engine.empty() && extension_of(path) == ".vrm" ? "univrm" : options.engine;
}

std::vector<fs::path> output_files(const fs::path& path) {
    const std::string_view side = output_format_of(path).side_extension;
    if (side.empty()) return {path};
    return {path, fs::path(path).replace_extension(side)};
}

Encoded encode_asset(const Asset& asset, const fs::path& name, const WriteOptions& options) {
    return output_format_of(name).encode(asset, name, options);
}

std::vector<Note> write_asset(const Asset& asset, const fs::path& path, const WriteOptions& options) {
    return naming_file(path, [&] {
        Encoded encoded = encode_asset(asset, path, options);
        FileSet files;
        for (const EncodedFile& file : encoded.files) files.add(file.path, file.content);
        files.commit();
        return std::move(encoded.notes);
    });
}

void note_loss(std::vector<Note>& notes, std::string code, std::string message) {
    if (std::ranges::count(notes, message, &Note::message) == 0)
        notes.push_back({Note::Kind::loss, std::move(code), std::move(message)});
}

} // namespace morphkit
