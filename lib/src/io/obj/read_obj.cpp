#include "io/obj/read_obj.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/core/unicode.hpp"
#include "io/images/srgb.hpp"
#include "io/materials/texture_files.hpp"
#include "io/obj/mtl.hpp"
#include "io/obj/statements.hpp"
#include "io/polygon_file.hpp"

namespace morphkit {
namespace {

using obj::Statement;

/// Numbers that corners refer to: `width` for each `vt` or `vn` statement.
struct Pool {
    std::size_t width = 0;
    std::vector<float> values;
    std::vector<std::uint32_t> entry_of_corner; ///< From 1, with 0 for none.

    void add(std::string_view text) {
        for (std::size_t k = 0; k < width; ++k) {
            double number = 0;
            const bool is_read = obj::take_number(text, number) && std::isfinite(static_cast<float>(number));
            values.push_back(is_read ? static_cast<float>(number) : 0);
        }
    }

    /// Null if the corner has none. Some exporters number entries that they never write.
    const float* at(std::size_t corner, std::string_view what) const {
        const std::size_t entry = entry_of_corner[corner];
        if (entry == 0 || values.empty()) return nullptr;
        if (entry > values.size() / width)
            fail("a face uses {} {} of {}", what, entry, values.size() / width);
        return &values[(entry - 1) * width];
    }
};

/// The next index of a corner such as "3/1/2", from 1. Zero if it is absent.
std::uint32_t take_index(std::string_view& corner, std::size_t count, std::size_t line) {
    std::string_view digits = corner.substr(0, corner.find('/'));
    corner.remove_prefix(std::min(digits.size() + 1, corner.size()));
    if (digits.starts_with('+')) digits.remove_prefix(1);
    std::int32_t index = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), index);
    if (!digits.empty() &&
        (error != std::errc() || end != digits.data() + digits.size() || index < -std::int64_t(count)))
        fail("the face on line {} has the index \"{}\", which refers to nothing", line,
             printable(digits.substr(0, 20)));
    return index < 0 ? static_cast<std::uint32_t>(count + 1) + index : index;
}

class ObjParser {
public:
    PolygonFile file;
    std::vector<std::string> libraries;
    std::size_t loose = 0;

    void read(const Statement& statement) {
        const auto& [keyword, arguments, line] = statement;
        if (keyword == "v") {
            add_point(arguments, line);
        } else if (keyword == "vt") {
            uvs_.add(arguments);
        } else if (keyword == "vn") {
            normals_.add(arguments);
        } else if (keyword == "f") {
            add_face(arguments.substr(0, arguments.find('#')), line);
        } else if (keyword == "o") {
            group_name_ = object_name_ = arguments;
            file.object_starts.push_back(static_cast<std::uint32_t>(file.polygons.points.size()));
        } else if (keyword == "g") {
            group_name_ = arguments.empty() || arguments == "default" ? object_name_ : arguments;
        } else if (keyword == "usemtl") {
            material_name_ = arguments;
        } else if (keyword == "mtllib") {
            libraries.emplace_back(arguments);
        } else if (keyword == "l" || keyword == "p" || keyword == "curv" || keyword == "surf") {
            ++loose;
        }
    }

    void fill_corners() {
        PolygonMesh& polygons = file.polygons;
        // Scanners write colours from 0 to 1, or to 255.
        const float white = std::ranges::any_of(colours_, [](float value) { return value > 2; }) ? 255 : 1;
        Attribute uvs{"TEXCOORD_0", 2}, colours{"COLOR_0", 4};
        for (std::size_t corner = 0; corner < polygons.corners.size(); ++corner) {
            const std::size_t point = polygons.corners[corner];
            if (point >= polygons.points.size()) fail("a face uses a vertex that does not exist");
            const float *normal = normals_.at(corner, "normal"), *uv = uvs_.at(corner, "UV");
            polygons.normals.push_back(normal != nullptr ? Vec3{normal[0], normal[1], normal[2]} : Vec3{});
            uvs.values.push_back(uv != nullptr ? uv[0] : absent_value);
            uvs.values.push_back(uv != nullptr ? 1 - uv[1] : absent_value);
            for (std::size_t k = 0; k < 4 && !colours_.empty(); ++k) {
                const float value = 3 * point < colours_.size() ? colours_[3 * point + k % 3] : absent_value;
                colours.values.push_back(std::isnan(value) ? value
                                         : k < 3           ? linear_of_srgb(value / white)
                                                           : 1);
            }
        }
        polygons.attributes.push_back(std::move(uvs));
        if (!colours_.empty()) polygons.attributes.push_back(std::move(colours));
    }

private:
    void add_point(std::string_view text, std::size_t line) {
        file.polygons.points.push_back(obj::take_position(text, line));
        Vec3d colour;
        if (!obj::take_number(text, colour.x) || !obj::take_number(text, colour.y) ||
            !obj::take_number(text, colour.z))
            return;
        colours_.resize(3 * (file.polygons.points.size() - 1), absent_value);
        for (std::size_t k = 0; k < 3; ++k) colours_.push_back(static_cast<float>(colour[k]));
    }

    void add_face(std::string_view text, std::size_t line) {
        PolygonMesh& polygons = file.polygons;
        const std::size_t first = polygons.corners.size();
        for (std::string_view corner; !(corner = obj::take_word(text)).empty();) {
            polygons.corners.push_back(take_index(corner, polygons.points.size(), line) - 1);
            for (Pool* pool : {&uvs_, &normals_})
                pool->entry_of_corner.push_back(take_index(corner, pool->values.size() / pool->width, line));
        }
        loose += polygons.corners.size() - first < 3;
        polygons.polygon_ends.push_back(static_cast<std::uint32_t>(polygons.corners.size()));

        const auto [material, is_new_material] = materials_.try_emplace(material_name_, materials_.size());
        if (is_new_material) file.materials.push_back(obj::plain_material(material_name_));
        polygons.materials.push_back(material->second);
        const auto [group, is_new_group] = groups_.try_emplace({object_name_, group_name_}, groups_.size());
        if (is_new_group) file.group_names.push_back(group_name_);
        file.groups.push_back(group->second);
    }

    Pool uvs_{2}, normals_{3};
    std::vector<float> colours_;
    std::string object_name_, group_name_, material_name_ = "DefaultMaterial";
    std::map<std::string, int> materials_;
    std::map<std::pair<std::string, std::string>, std::uint32_t> groups_;
};

/// The files of one `mtllib` statement: one name that may hold blanks, or several; or else the OBJ's own
/// name.
std::vector<fs::path> find_libraries(std::string_view names, const fs::path& path, TextureFiles& files) {
    if (names.size() > 2 && names.front() == '"' && names.back() == '"')
        names = names.substr(1, names.size() - 2);
    if (const std::optional<fs::path> whole = files.find_exactly(names)) return {*whole};
    std::vector<fs::path> found;
    for (std::string_view name; !(name = obj::take_word(names)).empty();)
        if (const std::optional<fs::path> library = files.find_exactly(name)) found.push_back(*library);
    if (found.empty())
        if (const auto own = files.find_exactly(path.stem().string() + ".mtl")) found.push_back(*own);
    return found;
}

void read_libraries(ObjParser& parser, const fs::path& path, const ReadOptions& options, Loaded& loaded) {
    TextureFiles files(path, options, loaded.sought);
    std::map<std::string, SourceMaterial> defined;
    for (const std::string& names : parser.libraries) {
        const std::vector<fs::path> libraries = find_libraries(names, path, files);
        if (libraries.empty())
            loaded.notes.push_back(
                {Note::Kind::loss, "file/missing",
                 fmt::format("\"{}\" was not found in the input's folder; ReadOptions::root allows another",
                             printable(file_name_of(names)))});
        for (const fs::path& library : libraries) {
            if (std::ranges::find(loaded.sources, library) != loaded.sources.end()) continue;
            loaded.sources.push_back(library);
            for (const SourceMaterial& material :
                 obj::parse_mtl(decoded_text(read_file(library, options.limits.file_bytes))))
                defined[material.name] = material;
        }
    }
    for (SourceMaterial& material : parser.file.materials)
        if (defined.contains(material.name)) material = defined[material.name];
}

} // namespace

Loaded read_obj(ByteView bytes, const fs::path& path, const ReadOptions& options) {
    return naming_file(path, [&] {
        const std::string text = decoded_text(bytes);
        ObjParser parser;
        obj::for_each_statement(text, [&](const Statement& statement) { parser.read(statement); });
        if (parser.file.polygons.points.empty()) fail("the file holds no vertices");
        parser.fill_corners();

        Loaded loaded{.sources = {path}};
        read_libraries(parser, path, options, loaded);
        note_loose_edges(parser.loose, loaded.notes);
        add_polygon_file(std::move(parser.file), text, path, options, loaded);
        return loaded;
    });
}

} // namespace morphkit
