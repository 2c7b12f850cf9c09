#include "io/write_mesh.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "io/shape_folder.hpp"
#include "io/units.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/source_polygons.hpp"

namespace morphkit {
namespace {

std::string obj_word(std::string_view name) {
    std::string word = safe_file_name(name);
    std::ranges::replace(word, ' ', '_');
    return word;
}

/// Over the rig's vertices.
Polygons rig_polygons(const Asset& asset, const FlatRig& rig, const PointLayout& layout) {
    std::vector<std::uint32_t> source_points(rig.positions.size());
    for (const FlatPart& part : rig.parts)
        std::ranges::copy(asset.meshes[part.mesh].vertex_sets[part.vertex_set].source_points,
                          source_points.begin() + part.first_vertex);
    Polygons all;
    auto first = rig.triangles.begin();
    for (const PointLayout::Run& run : layout.runs) {
        const FlatPart& last = rig.parts[run.end_part - 1];
        const auto end = std::find_if(first, rig.triangles.end(), [&](std::uint32_t v) {
            return v >= last.first_vertex + last.vertex_count;
        });
        const Polygons own = polygons_of(source_of(asset, asset.meshes[last.mesh]),
                                         {std::exchange(first, end), end}, source_points);
        for (const std::uint32_t corner : own.ends)
            all.ends.push_back(static_cast<std::uint32_t>(all.corners.size()) + corner);
        all.corners.insert(all.corners.end(), own.corners.begin(), own.corners.end());
    }
    return all;
}

std::string obj_faces(const Asset& asset, const FlatRig& rig, const PointLayout& layout,
                      const Polygons& polygons) {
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
    std::uint32_t corner = 0;
    for (const std::uint32_t end : polygons.ends) {
        if (const FlatPart& part = part_of(rig, polygons.corners[corner]);
            part.node != std::exchange(node, part.node))
            fmt::format_to(out, "g {}\n", obj_word(part.name));
        for (text += 'f'; corner < end; ++corner) {
            const std::uint32_t vertex = polygons.corners[corner];
            fmt::format_to(out, " {}", layout.in_file(layout.point_of_vertex[vertex]) + 1);
            if (has_uvs) fmt::format_to(out, "/{}", vertex + 1);
        }
        text += '\n';
    }
    return text;
}

/// With a count of one byte, unless some polygon needs more.
Bytes ply_faces(const PointLayout& layout, const Polygons& polygons, bool has_wide_counts) {
    Bytes bytes;
    const auto put = [&](std::size_t number, int size) {
        for (int byte = 0; byte < size; ++byte)
            bytes.push_back(static_cast<std::uint8_t>(number >> (8 * byte)));
    };
    std::uint32_t corner = 0;
    for (const std::uint32_t end : polygons.ends)
        for (put(end - corner, has_wide_counts ? 4 : 1); corner < end; ++corner)
            put(layout.in_file(layout.point_of_vertex[polygons.corners[corner]]), 4);
    return bytes;
}

} // namespace

MeshWriter::MeshWriter(const Asset& asset, const FlatRig& rig, const PointLayout& layout) : layout_(&layout) {
    constexpr std::uint32_t most_in_a_byte = 255;
    const Polygons polygons = rig_polygons(asset, rig, layout);
    const bool has_wide_counts =
        std::ranges::adjacent_find(polygons.ends, [](auto a, auto b) { return b - a > most_in_a_byte; }) !=
            polygons.ends.end() ||
        (!polygons.ends.empty() && polygons.ends[0] > most_in_a_byte);
    obj_faces_ = obj_faces(asset, rig, layout, polygons);
    ply_faces_ = ply_faces(layout, polygons, has_wide_counts);
    ply_face_header_ = fmt::format("element face {}\nproperty list {} uint vertex_indices\n",
                                   polygons.ends.size(), has_wide_counts ? "uint" : "uchar");
}

void MeshWriter::write(FileSet& files, const fs::path& path, std::span<const Vec3> positions,
                       std::span<const Vec3> colours) const {
    const bool is_ply = extension_of(path) == ".ply";
    std::string text = fmt::format("# {}\n", metres_comment);
    if (is_ply)
        text = fmt::format(
            "ply\nformat binary_little_endian 1.0\ncomment {}\nelement vertex {}\n"
            "property float x\nproperty float y\nproperty float z\n{}"
            "{}end_header\n",
            metres_comment, layout_->file_count(),
            colours.empty() ? "" : "property uchar red\nproperty uchar green\nproperty uchar blue\n",
            ply_face_header_);
    const auto out = std::back_inserter(text);
    const std::vector<Vec3> points = points_of(*layout_, positions);
    std::vector<Vec3> tints(colours.empty() ? 0 : points.size());
    for (std::size_t p = 0; !colours.empty() && p < layout_->vertex_of_point.size(); ++p)
        tints[layout_->in_file(p)] = colours[layout_->vertex_of_point[p]];
    for (std::size_t v = 0; v < points.size(); ++v) {
        if (is_ply) {
            text.append(reinterpret_cast<const char*>(&points[v]), sizeof(Vec3));
            for (std::size_t k = 0; !colours.empty() && k < 3; ++k)
                text += static_cast<char>(std::lround(255 * tints[v][k]));
            continue;
        }
        fmt::format_to(out, "v {} {} {}", points[v].x, points[v].y, points[v].z);
        if (!colours.empty())
            fmt::format_to(out, " {:.4f} {:.4f} {:.4f}", tints[v].x, tints[v].y, tints[v].z);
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

std::vector<fs::path> sequence_files(const fs::path& folder, std::size_t count,
                                     const std::string& extension) {
    const std::size_t digits = std::max<std::size_t>(4, std::to_string(count - 1).size());
    std::vector<fs::path> files;
    files.reserve(count);
    for (std::size_t frame = 0; frame < count; ++frame)
        files.push_back(folder / fmt::format("frame_{:0{}}{}", frame, digits, extension));
    return files;
}

void refuse_leftovers(const fs::path& folder, std::span<const fs::path> files) {
    const std::set<fs::path> written(files.begin(), files.end());
    for (const fs::path& old : mesh_files_in(folder))
        if (!written.contains(old))
            fail(ErrorCode::path_clash,
                 "{}: it holds {}, which this would not replace; empty the folder, or choose another",
                 folder.string(), old.filename().string());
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
