#include "io/houdini/read_houdini.hpp"

#include <numeric>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "io/houdini/binary_json.hpp"
#include "io/polygon_file.hpp"

namespace morphkit {
namespace {

/// Most of Houdini's objects are lists of key, value, key, value. Binary files shorten some keys.
const Json& field(const Json& object, std::string_view key, std::string_view short_key = {}) {
    for (std::size_t i = 0; object.is_array() && i + 1 < object.size(); i += 2)
        if (const auto* name = object[i].get_ptr<const std::string*>();
            name != nullptr && (*name == key || (!short_key.empty() && *name == short_key)))
            return object[i + 1];
    return member(object, key);
}

[[noreturn]] void fail_damaged(std::string_view what) {
    fail("the Houdini file is damaged: {}", what);
}

const Json& item(const Json& list, std::size_t index) {
    if (!list.is_array() || index >= list.size()) fail_damaged("a list is shorter than it must be");
    return list[index];
}

std::uint32_t count_of(const Json& value, std::uint64_t end = 0xFFFFFFFF) {
    if (!value.is_number_integer() || value.get<std::int64_t>() < 0 || value.get<std::uint64_t>() >= end)
        fail_damaged("a count or an index is out of range");
    return value.get<std::uint32_t>();
}

float real_of(const Json& value) {
    if (!value.is_number() || !std::isfinite(value.get<float>()))
        fail_damaged("a value is not a finite number");
    return value.get<float>();
}

/// Pages of elements, in each of which the groups of components follow one another. A constant page has one
/// value.
void read_pages(const Json& values, std::size_t size, std::vector<Vec3>& tuples) {
    const Json &data = field(values, "rawpagedata"), &flags = field(values, "constantpageflags");
    const Json packing = field(values, "packing").is_array() ? field(values, "packing") : Json::array({size});
    const std::size_t page_size = std::max(count_of(field(values, "pagesize")), 1U);
    for (std::size_t first = 0, at = 0; first < tuples.size(); first += page_size)
        for (std::size_t group = 0, component = 0; group < packing.size(); ++group) {
            const std::size_t width = count_of(packing[group], size + 1), page = first / page_size,
                              end = std::min(first + page_size, tuples.size());
            const bool is_constant = flags.is_array() && group < flags.size() && !flags[group].empty() &&
                                     item(flags[group], page) == true;
            for (std::size_t i = first; i < end && component < 3; ++i)
                for (std::size_t k = 0; k < width && component + k < 3; ++k)
                    tuples[i][component + k] =
                        real_of(item(data, at + (is_constant ? 0 : (i - first) * width) + k));
            at += width * (is_constant ? 1 : end - first);
            component += width;
        }
}

/// Its first three components for each element. Empty if there is no such attribute.
std::vector<Vec3> attribute_of(const Json& document, const char* owner, const char* name, std::size_t count) {
    for (const Json& entry : field(field(document, "attributes"), owner)) {
        if (field(item(entry, 0), "name") != name) continue;
        const Json& values = field(item(entry, 1), "values");
        const std::size_t size = count_of(field(values, "size"), 64);
        std::vector<Vec3> tuples(count);
        const Json &rows = field(values, "tuples"), &columns = field(values, "arrays");
        if (rows.is_null() && columns.is_null()) read_pages(values, size, tuples);
        for (std::size_t i = 0; i < count && !(rows.is_null() && columns.is_null()); ++i)
            for (std::size_t k = 0; k < std::min<std::size_t>(size, 3); ++k)
                tuples[i][k] = real_of(rows.is_null() ? item(item(columns, k), i) : item(item(rows, i), k));
        return tuples;
    }
    return {};
}

std::vector<Vec3> points_in(const Json& document, const Limits& limits) {
    if (field(document, "pointcount").is_null()) fail("it is not Houdini geometry: it has no pointcount");
    const std::size_t count = count_of(field(document, "pointcount"));
    check_limit(count, limits.vertices, "vertices", "vertices");
    std::vector<Vec3> points = attribute_of(document, "pointattributes", "P", count);
    if (points.empty()) fail("the file holds no points");
    return points;
}

/// Lists of Houdini's "vertices", which are the corners of polygons.
struct Faces {
    std::size_t vertex_count = 0;
    std::vector<std::uint32_t> vertices, ends;
    std::set<std::string> left_out;

    /// Front faces run clockwise, so all but the first corner are reversed.
    template <typename VertexAt>
    void add(std::size_t size, VertexAt vertex_at) {
        // A soup's polygons share vertices, six at most on a usual mesh.
        if (vertices.size() + size > 16 * vertex_count || size == 0)
            fail_damaged("its polygons have more corners than it has vertices");
        for (std::size_t k = 0; k < size; ++k)
            vertices.push_back(count_of(vertex_at((size - k) % size), vertex_count));
        ends.push_back(static_cast<std::uint32_t>(vertices.size()));
    }

    void add_listed(const Json& listed, const Json& is_closed) {
        if (is_closed == false)
            left_out.insert("open curves");
        else
            add(listed.size(), [&](std::size_t k) { return item(listed, k); });
    }
};

void add_polygon_run(const Json& body, Faces& faces) {
    std::size_t next = count_of(field(body, "startvertex", "s_v"));
    const auto add = [&](const Json& size) {
        faces.add(count_of(size), [&](std::size_t k) { return Json(next + k); });
        next += count_of(size);
    };
    for (const Json& size : field(body, "nvertices", "n_v")) add(size);
    const Json& runs = field(body, "nvertices_rle", "r_v");
    for (std::size_t i = 0; i < runs.size(); i += 2)
        for (std::uint32_t repeat = count_of(item(runs, i + 1)); repeat > 0; --repeat) add(runs[i]);
}

void add_soup(const Json& vertices, const Json& info, Faces& faces) {
    for (std::size_t kind = 0, next = 0; kind < item(info, 0).size(); ++kind)
        for (std::uint32_t repeat = count_of(item(item(info, 1), kind)), size = count_of(item(info[0], kind));
             repeat > 0; --repeat, next += size)
            faces.add(size,
                      [&](std::size_t k) { return item(vertices, count_of(item(item(info, 2), next + k))); });
}

void add_primitive(const Json& type, const std::function<const Json&(const char*)>& value_of, Faces& faces) {
    if (type == "Poly")
        faces.add_listed(value_of("vertex"), value_of("closed"));
    else if (type == "PolySoup")
        add_soup(value_of("vertex"), value_of("polyinfo"), faces);
    else
        faces.left_out.insert(type == "c_r" || type == "PolygonCurve_run" ? "open curves"
                              : type.is_string()                          ? printable(type.get<std::string>())
                                                                          : "unknown");
}

Faces faces_of(const Json& document, std::size_t vertex_count) {
    Faces faces{vertex_count};
    for (const Json& entry : field(document, "primitives")) {
        const Json &header = item(entry, 0), &body = item(entry, 1), &type = field(header, "type");
        if (type == "Polygon_run" || type == "p_r")
            add_polygon_run(body, faces);
        else if (type != "run")
            add_primitive(
                type, [&](const char* key) -> const Json& { return field(body, key); }, faces);
        for (std::size_t row = 0; type == "run" && row < body.size(); ++row)
            add_primitive(
                field(header, "runtype"),
                [&](const char* key) -> const Json& {
                    const Json& names = field(header, "varyingfields");
                    const auto found = std::find(names.begin(), names.end(), key);
                    return found != names.end() ? item(item(body, row), std::distance(names.begin(), found))
                                                : field(field(header, "uniformfields"), key);
                },
                faces);
    }
    return faces;
}

} // namespace

std::vector<Vec3> parse_houdini_points(ByteView bytes, const Limits& limits, SourceMesh* faces) {
    const Json document = houdini::parse_document(bytes, limits);
    if (faces != nullptr) {
        const Json& point_of = field(field(field(document, "topology"), "pointref"), "indices");
        Faces listed = faces_of(document, point_of.size());
        for (const std::uint32_t vertex : listed.vertices)
            faces->corners.push_back(count_of(item(point_of, vertex)));
        faces->polygon_ends = std::move(listed.ends);
    }
    return points_in(document, limits);
}

Loaded read_houdini(ByteView bytes, const fs::path& path, const ReadOptions& options) {
    const Json document = houdini::parse_document(bytes, options.limits);
    PolygonFile file;
    PolygonMesh& mesh = file.polygons;
    mesh.points = points_in(document, options.limits);
    const Json& point_of = field(field(field(document, "topology"), "pointref"), "indices");
    Faces faces = faces_of(document, point_of.size());
    const std::string others = joined(std::vector(faces.left_out.begin(), faces.left_out.end()));
    if (faces.ends.empty()) fail("the file holds no polygons{}", others.empty() ? "" : ", only " + others);
    for (const std::uint32_t vertex : faces.vertices)
        mesh.corners.push_back(count_of(item(point_of, vertex), mesh.points.size()));
    mesh.polygon_ends = std::move(faces.ends);
    mesh.materials.assign(mesh.polygon_ends.size(), none);
    const auto on_corners = [&](const char* name) {
        const std::vector<Vec3> of_vertex = attribute_of(document, "vertexattributes", name, point_of.size()),
                                of_point =
                                    attribute_of(document, "pointattributes", name, mesh.points.size());
        std::vector<Vec3> values;
        for (std::size_t c = 0; c < mesh.corners.size() && !(of_vertex.empty() && of_point.empty()); ++c)
            values.push_back(of_vertex.empty() ? of_point[mesh.corners[c]] : of_vertex[faces.vertices[c]]);
        return values;
    };
    mesh.normals = on_corners("N");
    Attribute uvs{"TEXCOORD_0", 2}, colours{"COLOR_0", 4};
    for (const Vec3 uv : on_corners("uv")) uvs.values.insert(uvs.values.end(), {uv.x, 1 - uv.y});
    for (const Vec3 colour : on_corners("Cd"))
        colours.values.insert(colours.values.end(), {colour.x, colour.y, colour.z, 1});
    for (float& level : colours.values) level = std::clamp(level, 0.0F, 1.0F);
    for (Attribute* attribute : {&uvs, &colours})
        if (!attribute->values.empty()) mesh.attributes.push_back(std::move(*attribute));
    Loaded loaded{.sources = {path}};
    if (!others.empty())
        loaded.notes.push_back(
            {Note::Kind::loss, "houdini/primitives", "only polygons are read; left out: " + others});
    add_polygon_file(std::move(file), {}, path, options, loaded);
    return loaded;
}

} // namespace morphkit
