#include "support/fbx.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>
#include <zlib.h>

#include "io/fbx/read_fbx.hpp"
#include "io/fbx/records.hpp"
#include "model/rig/pose.hpp"

namespace morphkit::test {
namespace {

std::int64_t ticks(double seconds) {
    return std::llround(seconds * 46186158000.0);
}

std::string properties(const std::string& list) {
    return "Properties70: {\n" + list + "}\n";
}

template <typename T>
void put(std::string& out, T value) {
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <typename T>
void put_array(std::string& out, char type, const fbx::Record& record) {
    fbx::Budget budget({});
    const std::vector<T> values = fbx::read_array<T>(record, budget);
    uLongf size = compressBound(values.size() * sizeof(T));
    std::string packed(size, '\0');
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, bytes_of(values).data(),
             values.size() * sizeof(T));
    out += type;
    for (const std::size_t field : {values.size(), std::size_t{1}, std::size_t{size}})
        put(out, static_cast<std::uint32_t>(field));
    out.append(packed, 0, size);
}

void put_value(std::string& out, const fbx::Record& record, const fbx::Value& value) {
    if (value.kind == fbx::Value::Kind::text_array) {
        const bool is_whole = record.name.find("Index") != std::string::npos || record.name == "Materials" ||
                              record.name == "KeyAttrFlags";
        if (record.name == "KeyTime") return put_array<std::int64_t>(out, 'l', record);
        return is_whole ? put_array<std::int32_t>(out, 'i', record) : put_array<double>(out, 'd', record);
    }
    if (value.kind == fbx::Value::Kind::number) {
        const bool is_whole = static_cast<double>(value.integer) == value.real;
        out += is_whole ? 'L' : 'D';
        return is_whole ? put(out, value.integer) : put(out, value.real);
    }
    std::string text(value.data);
    if (const std::size_t colons = text.find("::"); colons != std::string::npos)
        text = text.substr(colons + 2) + std::string("\0\1", 2) + text.substr(0, colons);
    out += 'S';
    put(out, static_cast<std::uint32_t>(text.size()));
    out += text;
}

void put_children(std::string& out, const fbx::Record& parent, std::size_t offset_bytes) {
    for (const fbx::Record& record : parent.children) {
        const std::size_t start = out.size();
        out.append(3 * offset_bytes, '\0');
        out += static_cast<char>(record.name.size());
        out += record.name;
        const std::size_t values_start = out.size();
        for (const fbx::Value& value : record.values) put_value(out, record, value);
        const std::uint64_t value_bytes = out.size() - values_start;
        if (!record.children.empty()) put_children(out, record, offset_bytes);
        std::size_t at = start;
        for (const std::uint64_t field :
             {std::uint64_t{out.size()}, std::uint64_t{record.values.size()}, value_bytes}) {
            std::memcpy(&out[at], &field, offset_bytes);
            at += offset_bytes;
        }
    }
    out.append(3 * offset_bytes + 1, '\0');
}

} // namespace

std::string FbxText::property(const std::string& name, const std::string& values) {
    return fmt::format("P: \"{}\", \"\", \"\", \"A\",{}\n", name, values);
}

std::string FbxText::array(const std::string& name, const std::string& numbers) {
    return fmt::format("{}: *{} {{\n a: {}\n}}\n", name, std::ranges::count(numbers, ',') + 1, numbers);
}

int FbxText::add(const std::string& kind, const std::string& name, const std::string& subtype,
                 const std::string& body, int owner, const std::string& owner_property) {
    objects_ +=
        fmt::format("{0}: {1}, \"{0}::{2}\", \"{3}\" {{\n{4}}}\n", kind, ++last_id_, name, subtype, body);
    connect(last_id_, owner, owner_property);
    return last_id_;
}

void FbxText::connect(int member, int owner, const std::string& owner_property) {
    connections_ += owner_property.empty()
                        ? fmt::format("C: \"OO\",{},{}\n", member, owner)
                        : fmt::format("C: \"OP\",{},{}, \"{}\"\n", member, owner, owner_property);
}

int FbxText::model(const std::string& name, const std::string& list, int parent) {
    return add("Model", name, "Mesh",
               properties(list + property("InheritType", "1") + property("RotationActive", "1")), parent);
}

int FbxText::square(int model, const std::string& more) {
    return add("Geometry", "", "Mesh",
               array("Vertices", "0,0,0,1,0,0,1,1,0,0,1,0") + array("PolygonVertexIndex", "0,1,2,-4") + more,
               model);
}

int FbxText::channel(int deformer, const std::string& name, double percent, const std::string& full_weights) {
    return add("Deformer", name, "BlendShapeChannel",
               fmt::format("DeformPercent: {}\n", percent) + array("FullWeights", full_weights), deformer);
}

int FbxText::shape(int channel, const std::string& name, const std::string& points, const std::string& deltas,
                   const std::string& more) {
    return add("Geometry", name, "Shape", array("Indexes", points) + array("Vertices", deltas) + more,
               channel);
}

int FbxText::cluster(int skin, int bone, const std::string& points, const std::string& weights,
                     const std::string& translation) {
    const int id = add("Deformer", "", "Cluster",
                       array("Indexes", points) + array("Weights", weights) +
                           array("Transform", "1,0,0,0,0,1,0,0,0,0,1,0," + translation + ",1"),
                       skin);
    connect(bone, id);
    return id;
}

int FbxText::take(const std::string& name, double start_seconds, double stop_seconds) {
    const int stack = add("AnimationStack", name, "",
                          properties(property("LocalStart", std::to_string(ticks(start_seconds))) +
                                     property("LocalStop", std::to_string(ticks(stop_seconds)))),
                          0);
    return add("AnimationLayer", "Base", "", "", stack);
}

void FbxText::animate(int layer, int object, const std::string& name, const std::string& component,
                      const std::vector<std::pair<double, double>>& keys, int flags,
                      const std::string& more) {
    const int node = add("AnimationCurveNode", name, "", "", layer);
    connect(node, object, name);
    std::string times, values;
    for (const auto& [seconds, value] : keys) {
        times += fmt::format("{}{}", times.empty() ? "" : ",", ticks(seconds));
        values += fmt::format("{}{}", values.empty() ? "" : ",", value);
    }
    add("AnimationCurve", "", "",
        more + array("KeyTime", times) + array("KeyValueFloat", values) +
            array("KeyAttrFlags", std::to_string(flags)) + array("KeyAttrDataFloat", "0,0,0,0") +
            array("KeyAttrRefCount", std::to_string(keys.size())),
        node, "d|" + component);
}

std::string FbxText::text() const {
    return fmt::format("; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\nCreator: \"{}\"\n"
                       "SceneInfo: {{\n{}}}\n}}\n"
                       "GlobalSettings: {{\n{}}}\nObjects: {{\n{}}}\nConnections: {{\n{}}}",
                       creator, properties(property("LastSaved|ApplicationName", '"' + application + '"')),
                       properties(settings), objects_, connections_);
}

std::string FbxText::binary(int version) const {
    std::string out("Kaydara FBX Binary  \0\x1A\0", 23);
    put(out, version);
    fbx::Budget budget({});
    const std::string ascii = text();
    put_children(out, fbx::parse_ascii(ascii, budget).root, version >= 7500 ? 8 : 4);
    return out;
}

Loaded FbxText::read(const ReadOptions& options) const {
    return read_fbx(bytes_of(text()), "absent/test.fbx", options);
}

std::vector<Vec3> drawn_points(const Asset& asset, const std::string& name, std::optional<double> seconds) {
    const auto found = std::ranges::find_if(
        asset.nodes, [&](const Node& node) { return node.name == name && node.mesh != none; });
    const int node = static_cast<int>(found - asset.nodes.begin());
    const Pose pose = seconds ? pose_at(asset, asset.clips.at(0), *seconds) : default_pose(asset);
    const std::vector<Mat4> world = world_matrices(asset, pose);
    std::vector<Vec3> points;
    for (const VertexSet& set : asset.meshes.at(asset.nodes.at(node).mesh).vertex_sets) {
        const std::vector<Vec3> posed =
            posed_positions(set, pose.weights[node], VertexMatrices(asset, world, node, set));
        points.resize(std::max<std::size_t>(points.size(), set.source_points.back() + 1));
        for (std::size_t v = 0; v < posed.size(); ++v) points[set.source_points[v]] = posed[v];
    }
    return points;
}

bool is_near(Vec3 a, Vec3 b, float tolerance) {
    return length(a - b) <= tolerance;
}

bool has_note(const Loaded& loaded, const std::string& code) {
    return std::ranges::find(loaded.notes, code, &Note::code) != loaded.notes.end();
}

} // namespace morphkit::test
