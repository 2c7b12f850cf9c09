#include "io/gltf/write_gltf.hpp"

#include <cstring>
#include <set>

#include "base/core/fail.hpp"
#include "io/gltf/buffer_builder.hpp"
#include "io/gltf/draco_codec.hpp"
#include "io/gltf/missing_decoder.hpp"
#include "io/gltf/properties.hpp"
#include "io/gltf/stand_ins.hpp"
#include "io/gltf/uri.hpp"
#include "io/predictive/basics.hpp"
#include "model/rig/extensions.hpp"
#include "model/rig/vrm.hpp"
#include "morphkit/io.hpp"
#include "morphkit/version.hpp"

namespace morphkit {
namespace {

using namespace gltf;

constexpr std::size_t glb_header_bytes = 12, chunk_header_bytes = 8;

Json named(const std::string& name, const std::string& kept) {
    Json json = parse_kept(kept);
    if (!name.empty()) json["name"] = name;
    return json;
}

void set_index(Json& object, const char* key, int index) {
    if (index != none) object[key] = index;
}

Json number_list(std::span<const double> values) {
    Json list = Json::array();
    for (const double value : values)
        list.push_back(value == std::trunc(value) && std::abs(value) < 1e9 ? Json(std::int64_t(value))
                                                                           : Json(value));
    return list;
}

Json node_json(const Node& node) {
    Json json = named(node.name, node.kept);
    if (!node.children.empty()) json["children"] = node.children;
    set_index(json, "mesh", node.mesh);
    set_index(json, "skin", node.skin);
    for (const float weight : node.weights) json["weights"].push_back(short_number(weight));
    if (node.matrix) {
        if (*node.matrix != Mat4()) json["matrix"] = number_list(node.matrix->values);
        return json;
    }
    const Vec3d t = node.transform.translation, s = node.transform.scale;
    const Quat r = node.transform.rotation;
    if (t != Vec3d{}) json["translation"] = number_list(std::array{t.x, t.y, t.z});
    if (r != Quat{}) json["rotation"] = number_list(std::array{r.x, r.y, r.z, r.w});
    if (s != Vec3d{1, 1, 1}) json["scale"] = number_list(std::array{s.x, s.y, s.z});
    return json;
}

void add_target_properties(const std::vector<Target>& targets, Json& mesh) {
    const auto extras = [&]() -> Json& {
        Json& object = mesh["extras"];
        if (!object.is_null() && !object.is_object()) object = {{"value", object}};
        return object;
    };
    const bool has_names = std::ranges::any_of(targets, [](const Target& t) { return !t.name.empty(); });
    const bool has_weights =
        std::ranges::any_of(targets, [](const Target& t) { return t.default_weight != 0; });
    for (std::size_t t = 0; t < targets.size(); ++t) {
        const Target& target = targets[t];
        if (has_names) extras()["targetNames"].push_back(target.name);
        if (has_weights) mesh["weights"].push_back(short_number(target.default_weight));
        if (target.in_between_of != none)
            extras()["targetInBetweens"].push_back(
                {{"target", t}, {"of", target.in_between_of}, {"at", short_number(target.in_between_at)}});
    }
}

struct Writer {
    BufferBuilder buffers;
    bool needs_wide_joints = false; ///< UniVRM throws on 8-bit joints in a VRM 0.x.
    std::set<std::string> required;
    std::deque<Stream> widened;

    const Stream& as_stored(const std::string& semantic, const Stream& stream) {
        if (!needs_wide_joints || !semantic.starts_with("JOINTS_") || stream.storage != Storage::dense)
            return stream;
        return widened.emplace_back(pack_vertices(unpack(stream), {ComponentType::uint16, false, 4}));
    }

    Json streams_json(const Streams& streams, bool is_target) {
        Json json = Json::object();
        for (const auto& [semantic, stream] : streams) {
            const bool is_position = semantic == "POSITION";
            const Use use = !is_target ? Use::vertex : is_position ? Use::target_position : Use::target_other;
            json[semantic] = buffers.add_accessor(as_stored(semantic, stream), use, is_position);
            if (!is_core_format(semantic, stream.format, is_target)) required.insert(khr_quantization);
        }
        return json;
    }

    Json mesh_json(const Mesh& mesh, const MeshPlan& plan) {
        std::vector<Json> sets;
        for (const SetPlan& set : plan.sets) {
            Json& streams = sets.emplace_back(Json{{"attributes", streams_json(set.base, false)}});
            for (const Streams& target : set.targets)
                streams["targets"].push_back(streams_json(target, true));
        }
        Json json = named(mesh.name, mesh.kept);
        for (std::size_t p = 0; p < mesh.primitives.size(); ++p) {
            const Primitive& primitive = mesh.primitives[p];
            const PrimitivePlan& planned = plan.primitives[p];
            const bool is_triangles = primitive.topology == Topology::triangles;
            Json& out = json["primitives"].emplace_back(parse_kept(primitive.kept));
            out.update(sets[primitive.vertex_set]);
            set_index(out, "material", primitive.material);
            if (!is_triangles) out["mode"] = static_cast<int>(primitive.topology);
            if (planned.indices)
                out["indices"] =
                    buffers.add_accessor(*planned.indices, is_triangles ? Use::triangles : Use::indices);
            if (planned.draco.empty()) continue;
            out["extensions"][khr_draco] = {{"bufferView", buffers.add_view(planned.draco)},
                                            {"attributes", planned.draco_ids}};
            required.insert(khr_draco);
        }
        for (std::uint32_t s = 0; s < plan.sets.size(); ++s)
            if (!plan.sets[s].predicted.empty()) add_predicted(mesh, s, plan.sets[s], json["primitives"]);
        add_target_properties(mesh.targets, json);
        return json;
    }

    /// Each primitive that draws the set lists the triangles of them all.
    void add_predicted(const Mesh& mesh, std::uint32_t set, const SetPlan& plan, Json& primitives) {
        Json extension{{"version", predictive::format_version}, {"indices", Json::array()}};
        for (const auto& [semantic, bytes] : plan.predicted)
            extension["streams"][semantic] = buffers.add_view(bytes);
        for (std::size_t p = 0; p < primitives.size(); ++p)
            if (lists_triangles_of(mesh, mesh.primitives[p], set))
                extension["indices"].push_back(primitives[p]["indices"]);
        for (std::size_t p = 0; p < primitives.size(); ++p)
            if (mesh.primitives[p].vertex_set == set)
                primitives[p]["extensions"][morphkit_predictive] = extension;
        required.insert(morphkit_predictive);
    }

    Json clip_json(const Clip& clip, const std::vector<ChannelPlan>& plan) {
        Json json = named(clip.name, clip.kept);
        for (std::size_t c = 0; c < clip.channels.size(); ++c) {
            const Channel& channel = clip.channels[c];
            Json& sampler = json["samplers"].emplace_back(parse_kept(channel.kept_sampler));
            sampler["input"] = buffers.add_accessor(plan[c].times, Use::data, true);
            sampler["output"] = buffers.add_accessor(plan[c].values, Use::data);
            if (channel.interpolation != Interpolation::linear)
                sampler["interpolation"] =
                    interpolation_names[static_cast<std::size_t>(channel.interpolation)];
            Json& out = json["channels"].emplace_back(parse_kept(channel.kept));
            out["sampler"] = c;
            set_index(out["target"], "node", channel.node);
            if (channel.property != Property::other)
                out["target"]["path"] = property_names[static_cast<std::size_t>(channel.property)];
        }
        return json;
    }
};

/// Without the accessors and buffers.
Json document_json(const Asset& asset, const EncodingPlan& plan, Writer& writer) {
    Json root = parse_kept(asset.kept);
    root["asset"].update({{"version", "2.0"}, {"generator", fmt::format("morphkit {}", version())}});
    if (!asset.scenes.empty() && !root.contains("scene")) root["scene"] = 0;
    for (const Scene& scene : asset.scenes) {
        Json& json = root["scenes"].emplace_back(named(scene.name, scene.kept));
        if (!scene.roots.empty()) json["nodes"] = scene.roots;
    }
    for (const Node& node : asset.nodes) root["nodes"].push_back(node_json(node));
    for (const Material& material : asset.materials)
        root["materials"].push_back(named(material.name, material.kept));
    for (std::size_t m = 0; m < asset.meshes.size(); ++m)
        root["meshes"].push_back(writer.mesh_json(asset.meshes[m], plan.meshes[m]));
    for (std::size_t s = 0; s < asset.skins.size(); ++s) {
        Json& json = root["skins"].emplace_back(named(asset.skins[s].name, asset.skins[s].kept));
        json["joints"] = asset.skins[s].joints;
        json["inverseBindMatrices"] = writer.buffers.add_accessor(plan.inverse_binds[s], Use::data);
    }
    // glTF has no way to say that a clip is empty.
    for (std::size_t c = 0; c < asset.clips.size(); ++c)
        if (!asset.clips[c].channels.empty())
            root["animations"].push_back(writer.clip_json(asset.clips[c], plan.clips[c]));
    add_stand_ins(asset, root);
    for (const Image& image : asset.images) {
        Json& json = root["images"].emplace_back(named(image.name, image.kept));
        if (!image.mime_type.empty()) json["mimeType"] = image.mime_type;
        if (!image.bytes.empty()) json["bufferView"] = writer.buffers.add_view(image.bytes);
    }
    for (const std::string& name : writer.required)
        for (const char* key : {"extensionsUsed", "extensionsRequired"}) root[key].push_back(name);
    return root;
}

void append_word(Bytes& out, std::size_t value) {
    for (int shift = 0; shift < 32; shift += 8) out.push_back(static_cast<std::uint8_t>(value >> shift));
}

void append_chunk_header(Bytes& out, std::string_view type, std::size_t size) {
    append_word(out, size);
    out.insert(out.end(), type.begin(), type.end());
}

} // namespace

Bytes encode_glb(const Asset& asset, const EncodingPlan& plan) {
    Writer writer{BufferBuilder(asset, plan.codec, plan.viewless), is_vrm_0(asset)};
    Json root = document_json(asset, plan, writer);
    const std::size_t buffer_bytes = writer.buffers.finish(root);
    add_missing_decoder_buffer(root);
    std::string text = dump_json(std::exchange(root, {}));
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const std::size_t size = glb_header_bytes + chunk_header_bytes + text.size() +
                             (buffer_bytes == 0 ? 0 : chunk_header_bytes + buffer_bytes);
    if (size > 0xFFFFFFFF)
        fail(ErrorCode::output_too_large, "the result has {} bytes, and a GLB holds at most 4 GB", size);

    Bytes glb{'g', 'l', 'T', 'F'};
    glb.reserve(size);
    append_word(glb, 2);
    append_word(glb, size);
    append_chunk_header(glb, "JSON", text.size());
    glb.insert(glb.end(), text.begin(), text.end());
    if (buffer_bytes > 0) append_chunk_header(glb, {"BIN\0", 4}, buffer_bytes);
    glb.resize(size);
    writer.buffers.write(glb.data() + size - buffer_bytes);
    return glb;
}

Bytes encode_glb(const Asset& asset) {
    return encode_glb(asset, plain_plan(asset));
}

std::vector<EncodedFile> split_glb(ByteView glb, const fs::path& path) {
    std::uint32_t text_bytes = 0;
    std::memcpy(&text_bytes, &glb[glb_header_bytes], sizeof(text_bytes));
    const ByteView chunks = glb.subspan(glb_header_bytes + chunk_header_bytes);
    Json root = Json::parse(as_text(chunks.first(text_bytes)));
    std::vector<EncodedFile> files{{path}};
    if (root.contains("buffers")) {
        const ByteView buffer = chunks.subspan(text_bytes + chunk_header_bytes);
        files.push_back({fs::path(path).replace_extension(".bin"), {buffer.begin(), buffer.end()}});
        root["buffers"][0]["uri"] = percent_encoded(files[1].path.filename().string());
    }
    const std::string text = dump_json(root) + "\n";
    files[0].content.assign(text.begin(), text.end());
    return files;
}

} // namespace morphkit
