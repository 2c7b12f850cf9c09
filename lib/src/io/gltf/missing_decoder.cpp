#include "io/gltf/missing_decoder.hpp"

#include "model/rig/extensions.hpp"

namespace morphkit::gltf {
namespace {

/// glTF 1.0 gave buffers a type. three.js still refuses one that it does not know, and quotes it.
constexpr const char* missing_decoder_type = "without predictiveTargets() of morphkit-web, this";

} // namespace

void add_missing_decoder_buffer(Json& root) {
    constexpr std::size_t delta_bytes = 12;
    std::size_t bytes = 0;
    for (const Json& mesh : member(root, "meshes"))
        for (const Json& primitive : member(mesh, "primitives")) {
            const Json& streams =
                member(member(member(primitive, "extensions"), morphkit_predictive), "streams");
            if (!streams.contains("POSITION")) continue;
            Json& accessor = root["accessors"][primitive["targets"][0]["POSITION"].get<std::size_t>()];
            accessor["bufferView"] = root["bufferViews"].size();
            bytes = std::max(bytes, delta_bytes * accessor["count"].get<std::size_t>());
        }
    if (bytes == 0) return;
    root["bufferViews"].push_back(
        {{"buffer", root["buffers"].size()}, {"byteLength", bytes}, {"byteStride", delta_bytes}});
    root["buffers"].push_back({{"byteLength", bytes}, {"type", missing_decoder_type}});
}

void remove_missing_decoder_buffer(Json& root) {
    const auto is_list = [&](const char* key) { return member(root, key).is_array() && !root[key].empty(); };
    if (!is_list("buffers") || !is_list("bufferViews") || !is_list("accessors")) return;
    Json &buffers = root["buffers"], &views = root["bufferViews"];
    if (member(buffers.back(), "type") != missing_decoder_type ||
        member(views.back(), "buffer") != buffers.size() - 1)
        return;
    buffers.erase(buffers.size() - 1);
    views.erase(views.size() - 1);
    for (Json& accessor : root["accessors"])
        if (member(accessor, "bufferView") == views.size()) accessor.erase("bufferView");
}

} // namespace morphkit::gltf
