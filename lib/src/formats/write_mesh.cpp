#include "formats/write_mesh.hpp"

#include <algorithm>
#include <utility>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/units.hpp"
#include "rig/shapes.hpp"

namespace morphkit {
namespace {

std::string obj_word(std::string_view name) {
    std::string word = safe_file_name(name);
    std::ranges::replace(word, ' ', '_');
    return word;
}

std::string obj_faces(const Asset& asset, const FlatRig& rig, const PointLayout& layout) {
    std::string text;
    const auto out = std::back_inserter(text);
    const auto uvs_of = [&](const FlatPart& part) {
        return find_attribute(asset.meshes[part.mesh].vertex_sets[part.vertex_set].attributes, "TEXCOORD_0");
    };
    const bool has_uvs = std::ranges::any_of(rig.parts, uvs_of);
    for (const FlatPart& part : rig.parts) {
        const Attribute* uvs = uvs_of(part);
        // OBJ's v runs up the image, and glTF's down.
        for (std::size_t v = 0; has_uvs && v < part.vertex_count; ++v)
            fmt::format_to(out, "vt {} {}\n", uvs != nullptr ? uvs->values[2 * v] : 0,
                           uvs != nullptr ? 1 - uvs->values[2 * v + 1] : 0);
    }
    int node = none;
    for (std::size_t corner = 0; corner < rig.triangles.size(); ++corner) {
        const std::uint32_t vertex = rig.triangles[corner];
        if (const FlatPart& part = part_of(rig, vertex); part.node != std::exchange(node, part.node))
            fmt::format_to(out, "g {}\n", obj_word(part.name));
        fmt::format_to(out, "{} {}", corner % 3 == 0 ? "f" : "", layout.point_of_vertex[vertex] + 1);
        if (has_uvs) fmt::format_to(out, "/{}", vertex + 1);
        if (corner % 3 == 2) text += '\n';
    }
    return text;
}

Bytes ply_faces(const FlatRig& rig, const PointLayout& layout) {
    Bytes bytes;
    for (std::size_t corner = 0; corner < rig.triangles.size(); ++corner) {
        if (corner % 3 == 0) bytes.push_back(3);
        for (int shift = 0; shift < 32; shift += 8)
            bytes.push_back(
                static_cast<std::uint8_t>(layout.point_of_vertex[rig.triangles[corner]] >> shift));
    }
    return bytes;
}

} // namespace

MeshWriter::MeshWriter(const Asset& asset, const FlatRig& rig, const PointLayout& layout)
    : layout_(&layout), obj_faces_(obj_faces(asset, rig, layout)), ply_faces_(ply_faces(rig, layout)),
      triangle_count_(rig.triangles.size() / 3) {}

void MeshWriter::write(FileSet& files, const fs::path& path, std::span<const Vec3> positions,
                       std::span<const Vec3> colours) const {
    const bool is_ply = extension_of(path) == ".ply";
    std::string text = fmt::format("# {}\n", metres_comment);
    if (is_ply)
        text = fmt::format(
            "ply\nformat binary_little_endian 1.0\ncomment {}\nelement vertex {}\n"
            "property float x\nproperty float y\nproperty float z\n{}"
            "element face {}\nproperty list uchar uint vertex_indices\nend_header\n",
            metres_comment, layout_->vertex_of_point.size(),
            colours.empty() ? "" : "property uchar red\nproperty uchar green\nproperty uchar blue\n",
            triangle_count_);
    const auto out = std::back_inserter(text);
    for (const std::uint32_t v : layout_->vertex_of_point) {
        if (is_ply) {
            text.append(reinterpret_cast<const char*>(&positions[v]), sizeof(Vec3));
            for (std::size_t k = 0; !colours.empty() && k < 3; ++k)
                text += static_cast<char>(std::lround(255 * colours[v][k]));
            continue;
        }
        fmt::format_to(out, "v {} {} {}", positions[v].x, positions[v].y, positions[v].z);
        if (!colours.empty())
            fmt::format_to(out, " {:.4f} {:.4f} {:.4f}", colours[v].x, colours[v].y, colours[v].z);
        text += '\n';
    }
    files.add(path, [&](const FileSet::Append& append) {
        append(bytes_of(text));
        append(is_ply ? ByteView(ply_faces_) : bytes_of(obj_faces_));
    });
}

void write_pc2(FileSet& files, const fs::path& path, std::size_t point_count, std::size_t frame_count,
               const std::function<std::vector<Vec3>(std::size_t frame)>& points_at) {
    files.add(path, [&](const FileSet::Append& append) {
        append(bytes_of(std::string_view("POINTCACHE2\0", 12)));
        constexpr std::uint32_t version = 1;
        append(bytes_of(std::vector{version, static_cast<std::uint32_t>(point_count)}));
        constexpr float first_frame = 0, frames_a_sample = 1;
        append(bytes_of(std::vector{first_frame, frames_a_sample}));
        append(bytes_of(std::vector{static_cast<std::uint32_t>(frame_count)}));
        for (std::size_t frame = 0; frame < frame_count; ++frame) append(bytes_of(points_at(frame)));
    });
}

std::string safe_file_name(std::string_view name) {
    constexpr std::size_t longest = 200;
    std::string safe = valid_utf8(name.substr(0, longest));
    for (char& letter : safe)
        if (static_cast<unsigned char>(letter) < ' ' ||
            std::string_view("/\\:*?\"<>|#\x7F").find(letter) != std::string_view::npos)
            letter = '_';
    return safe.empty() || safe.front() == '.' ? "_" + safe : safe;
}

} // namespace morphkit
