#include "io/points.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/core/unicode.hpp"
#include "io/houdini/read_houdini.hpp"
#include "io/obj/statements.hpp"

namespace morphkit {
namespace {

using obj::take_number;

struct PlyType {
    std::string_view name, sized_name;
    std::size_t size;
    char kind; ///< 'i', 'u' or 'f'.
};

constexpr std::array<PlyType, 8> ply_types{{{"char", "int8", 1, 'i'},
                                            {"uchar", "uint8", 1, 'u'},
                                            {"short", "int16", 2, 'i'},
                                            {"ushort", "uint16", 2, 'u'},
                                            {"int", "int32", 4, 'i'},
                                            {"uint", "uint32", 4, 'u'},
                                            {"float", "float32", 4, 'f'},
                                            {"double", "float64", 8, 'f'}}};

struct PlyProperty {
    std::string_view name;
    const PlyType* type = nullptr;
    const PlyType* list_length = nullptr;
};

struct PlyElement {
    std::string_view name;
    double count = 0;
    std::vector<PlyProperty> properties;
};

struct PlyFile {
    std::string_view format;
    std::vector<PlyElement> elements;
    std::string_view body;
};

const PlyType* ply_type(std::string_view name) {
    for (const PlyType& type : ply_types)
        if (name == type.name || name == type.sized_name) return &type;
    fail("the PLY header has the unknown type \"{}\"", printable(name));
}

PlyFile parse_ply_header(std::string_view text) {
    if (!text.starts_with("ply")) fail("it does not start as a PLY file does");
    PlyFile file;
    for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
        std::vector<std::string_view> words = split(trimmed(text.substr(0, end)), ' ');
        std::erase(words, "");
        words.resize(std::max<std::size_t>(words.size(), 5));
        text.remove_prefix(end + 1);
        if (words[0] == "format") file.format = words[1];
        if (words[0] == "element") {
            PlyElement& element = file.elements.emplace_back(PlyElement{words[1]});
            if (!take_number(words[2], element.count) || !(element.count >= 0))
                fail("the PLY header is damaged");
        } else if (words[0] == "property" && !file.elements.empty()) {
            file.elements.back().properties.push_back(
                words[1] == "list" ? PlyProperty{words[4], ply_type(words[3]), ply_type(words[2])}
                                   : PlyProperty{words[2], ply_type(words[1])});
        } else if (words[0] == "end_header") {
            file.body = text;
            return file;
        }
    }
    fail("the PLY file is cut short in its header");
}

double take_ply_value(PlyFile& file, const PlyType& type) {
    double number = 0;
    if (file.format == "ascii" ? !take_number(file.body, number) : file.body.size() < type.size)
        fail("the PLY file is cut short or damaged: it holds less than its header says");
    if (file.format == "ascii") return number;
    const bool is_big_endian = file.format == "binary_big_endian";
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < type.size; ++i)
        bits = bits << 8U | static_cast<std::uint8_t>(file.body[is_big_endian ? i : type.size - 1 - i]);
    file.body.remove_prefix(type.size);
    if (type.kind == 'f')
        return type.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                              : std::bit_cast<double>(bits);
    const bool is_negative = type.kind == 'i' && bits >> (8 * type.size - 1) != 0;
    return static_cast<double>(bits) - (is_negative ? std::ldexp(1.0, static_cast<int>(8 * type.size)) : 0);
}

/// Moves past one property of a row without decoding it, where the format allows.
void skip_ply_property(PlyFile& file, const PlyProperty& property) {
    const double length = property.list_length != nullptr ? take_ply_value(file, *property.list_length) : 1;
    const double size = length * static_cast<double>(property.type->size);
    if (file.format != "ascii" && size >= 0 && size <= static_cast<double>(file.body.size()))
        return file.body.remove_prefix(static_cast<std::size_t>(size));
    for (std::uint64_t i = 0; static_cast<double>(i) < length; ++i) take_ply_value(file, *property.type);
}

void take_ply_face(PlyFile& file, const PlyProperty& property, SourceMesh& faces) {
    const double length = take_ply_value(file, *property.list_length);
    for (std::uint64_t i = 0; static_cast<double>(i) < length; ++i) {
        const double index = take_ply_value(file, *property.type);
        faces.corners.push_back(index >= 0 && index < ~0U ? static_cast<std::uint32_t>(index) : ~0U);
    }
    faces.polygon_ends.push_back(static_cast<std::uint32_t>(faces.corners.size()));
}

bool is_axis(const PlyProperty& property) {
    return property.name.size() == 1 && property.name[0] >= 'x' && property.name[0] <= 'z' &&
           property.list_length == nullptr;
}

bool is_finite(Vec3 p) {
    return std::isfinite(p.x) && std::isfinite(p.y) && std::isfinite(p.z);
}

} // namespace

bool has_points_extension(const fs::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".obj" || extension == ".ply" || extension == ".geo" || extension == ".bgeo" ||
           (extension == ".sc" && has_points_extension(path.stem()));
}

std::string mesh_stem(const fs::path& path) {
    return (extension_of(path) == ".sc" ? path.stem() : path).stem().string();
}

std::vector<Vec3> parse_obj_points(std::string_view text, SourceMesh* faces) {
    std::vector<Vec3> points;
    obj::for_each_statement(decoded_text(bytes_of(text)), [&](obj::Statement statement) {
        if (statement.keyword == "v")
            points.push_back(obj::take_position(statement.arguments, statement.line));
        if (statement.keyword != "f" || faces == nullptr) return;
        for (std::string_view corner;
             !(corner = obj::take_word(statement.arguments)).empty() && corner[0] != '#';) {
            std::int64_t index = 0;
            std::from_chars(corner.data() + (corner[0] == '+' ? 1 : 0), corner.data() + corner.size(), index);
            faces->corners.push_back(
                static_cast<std::uint32_t>(index < 0 ? std::ssize(points) + index : index - 1));
        }
        faces->polygon_ends.push_back(static_cast<std::uint32_t>(faces->corners.size()));
    });
    return points;
}

std::vector<Vec3> parse_ply_points(ByteView bytes, SourceMesh* faces) {
    PlyFile file = parse_ply_header(as_text(bytes));
    std::vector<Vec3> points;
    // Elements after the vertices are read too: that is how a file that is cut short shows.
    for (const PlyElement& element : file.elements)
        for (std::uint64_t row = 0; static_cast<double>(row) < element.count && !element.properties.empty();
             ++row) {
            Vec3 point;
            for (const PlyProperty& property : element.properties)
                if (is_axis(property))
                    point[property.name[0] - 'x'] = static_cast<float>(take_ply_value(file, *property.type));
                else if (faces != nullptr && element.name == "face" && property.list_length != nullptr &&
                         property.name.starts_with("vertex_ind"))
                    take_ply_face(file, property, *faces);
                else
                    skip_ply_property(file, property);
            if (element.name != "vertex") continue;
            if (!is_finite(point)) fail("vertex {} is not three finite numbers", row);
            points.push_back(point);
        }
    return points;
}

void set_ply_points(Bytes& bytes, std::span<const Vec3> points) {
    PlyFile file = parse_ply_header(as_text(bytes));
    if (file.format == "ascii") fail("it is a text PLY file; save it as a binary one");
    const bool is_big_endian = file.format == "binary_big_endian";
    const auto put = [&](const PlyType& type, float value) {
        if (type.kind != 'f') fail("its coordinates are whole numbers; save them as floats");
        const std::uint64_t bits = type.size == 4 ? std::bit_cast<std::uint32_t>(value)
                                                  : std::bit_cast<std::uint64_t>(double{value});
        const std::size_t end = bytes.size() - file.body.size();
        for (std::size_t i = 0; i < type.size; ++i)
            bytes[is_big_endian ? end - 1 - i : end - type.size + i] =
                static_cast<std::uint8_t>(bits >> (8 * i));
    };
    for (const PlyElement& element : file.elements) {
        const bool has_points = element.name == "vertex";
        if (has_points && element.count != static_cast<double>(points.size()))
            fail("it does not have {} vertices", points.size());
        for (std::uint64_t row = 0; static_cast<double>(row) < element.count && !element.properties.empty();
             ++row)
            for (const PlyProperty& property : element.properties) {
                skip_ply_property(file, property);
                if (has_points && is_axis(property)) put(*property.type, points[row][property.name[0] - 'x']);
            }
        if (has_points) return;
    }
}

std::vector<Vec3> read_points(const fs::path& path, const Limits& limits, SourceMesh* faces) {
    return naming_file(path, [&] {
        const Bytes bytes = read_file(path, limits.file_bytes);
        if (as_text(bytes).starts_with("version https://git-lfs"))
            fail("it is a Git LFS pointer, not a mesh; run: git lfs pull");
        std::vector<Vec3> points = extension_of(path) == ".ply" ? parse_ply_points(bytes, faces)
                                   : extension_of(path) == ".obj"
                                       ? parse_obj_points(as_text(bytes), faces)
                                       : parse_houdini_points(bytes, limits, faces);
        check_limit(points.size(), limits.vertices, "vertices", "vertices");
        if (faces != nullptr && !faces->corners.empty() && std::ranges::max(faces->corners) >= points.size())
            fail("a face uses a vertex that does not exist");
        return points;
    });
}

} // namespace morphkit
