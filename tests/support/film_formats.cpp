#include "support/film_formats.hpp"

#include <algorithm>

#include <blosc.h>

#include "base/core/json.hpp"

namespace morphkit::test {
namespace {

template <typename T>
std::string raw(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <typename T>
std::string raw(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

Triangles clockwise(Triangles triangles) {
    for (std::size_t i = 0; i < triangles.size(); i += 3) std::swap(triangles[i + 1], triangles[i + 2]);
    return triangles;
}

Json houdini_document(const std::vector<Vec3>& points, const Triangles& triangles) {
    const auto list = [](std::initializer_list<Json> items) { return Json(std::vector(items)); };
    std::vector<float> values;
    for (const Vec3 p : points) values.insert(values.end(), {p.x, p.y, p.z});
    const Json positions =
                   list({list({"name", "P"}),
                         list({"values", list({"size", 3, "pagesize", 1024, "rawpagedata", values})})}),
               run = list({list({"type", "p_r"}), list({"s_v", 0, "r_v", list({3, triangles.size() / 3})})});
    return list({"pointcount", points.size(), "topology",
                 list({"pointref", list({"indices", clockwise(triangles)})}), "attributes",
                 list({"pointattributes", list({positions})}), "primitives", list({run})});
}

std::string binary_json(const Json& value) {
    if (value.is_string()) return "'" + raw(char(value.get<std::string>().size())) + value.get<std::string>();
    if (value.is_number_integer()) return "\x13" + raw(value.get<std::int32_t>());
    if (value[0].is_number_float())
        return "@\x19\xF4" + raw(std::uint32_t(value.size())) + raw(value.get<std::vector<float>>());
    std::string items;
    for (const Json& item : value) items += binary_json(item);
    return "[" + items + "]";
}

class OgawaWriter {
public:
    std::uint64_t data(const std::string& bytes) {
        const std::uint64_t offset = file_.size();
        file_ += raw(std::uint64_t{bytes.size()}) + bytes;
        return offset | 1ULL << 63U;
    }

    std::uint64_t group(const std::vector<std::uint64_t>& children) {
        const std::uint64_t offset = file_.size();
        file_ += raw(std::uint64_t{children.size()}) + raw(children);
        return offset;
    }

    template <typename T>
    std::uint64_t samples(const std::vector<std::vector<T>>& all) {
        std::vector<std::uint64_t> children;
        for (const std::vector<T>& sample : all)
            children.insert(children.end(), {data(std::string(16, '\0') + raw(sample)), 1ULL << 63U});
        return group(children);
    }

    std::string finish(std::uint64_t root) { return file_.replace(8, 8, raw(root)); }

private:
    std::string file_ = std::string("Ogawa\xFF\0\1", 8) + std::string(8, '\0');
};

std::string sized(const std::string& name) {
    return raw(std::uint32_t(name.size())) + name;
}

} // namespace

std::string geo_file(const std::vector<Vec3>& points, const Triangles& triangles) {
    return houdini_document(points, triangles).dump();
}

std::string bgeo_file(const std::vector<Vec3>& points, const Triangles& triangles) {
    return "\x7FNSJb" + binary_json(houdini_document(points, triangles));
}

std::string blosc_packed(const std::string& bgeo) {
    std::string chunk(bgeo.size() + BLOSC_MAX_OVERHEAD, '\0');
    chunk.resize(blosc_compress_ctx(5, BLOSC_SHUFFLE, 4, bgeo.size(), bgeo.data(), chunk.data(), chunk.size(),
                                    "lz4", 0, 1));
    return "scf1" + std::string(8, '\0') + chunk + std::string(8, '\0') + "1fcs";
}

std::string alembic_file(const std::vector<std::vector<Vec3>>& frames, double fps,
                         const Triangles& triangles) {
    // A property's header starts with its kind, the width of its numbers and its type.
    constexpr std::uint32_t compound = 0x08, floats = 0xAA, constant_integers = 0x86A;
    const auto count = static_cast<std::uint32_t>(frames.size());
    OgawaWriter out;
    const std::uint64_t geometry =
        out.group({out.samples(frames), out.samples(std::vector<Triangles>{clockwise(triangles)}),
                   out.samples(std::vector<Triangles>{Triangles(triangles.size() / 3, 3)}),
                   out.data(raw(floats) + raw(count) + sized("P") + raw(constant_integers) + raw(1) +
                            sized(".faceIndices") + raw(constant_integers) + raw(1) + sized(".faceCounts"))});
    const std::string hashes(32, '\0');
    const std::uint64_t mesh = out.group({out.group({geometry, out.data(raw(compound) + sized(".geom"))}),
                                          out.data(hashes)}),
                        top = out.group({0, mesh, out.data(sized("head") + '\0' + hashes)});
    return out.finish(out.group({out.data(raw(0)), out.data(raw(10709)), top, out.data(""),
                                 out.data(raw(count) + raw(1 / fps) + raw(1) + raw(0.0)), out.data("")}));
}

} // namespace morphkit::test
