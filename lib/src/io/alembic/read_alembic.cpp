#include "io/alembic/read_alembic.hpp"

#include <fstream>
#include <memory>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/core/unicode.hpp"
#include "base/geometry/transform.hpp"
#include "io/alembic/ogawa.hpp"
#include "io/polygon_file.hpp"
#include <algorithm>
#include <bit>
#include <utility>

namespace morphkit {
namespace {

using alembic::Archive;
using AbcProperty = alembic::Property;

/// The operations are listed from the outermost, each with its kind in the upper four bits.
Mat4 transform_of(std::span<const double> operations, std::vector<double> values) {
    constexpr std::array<std::size_t, 7> sizes{3, 3, 4, 16, 1, 1, 1};
    Mat4 all;
    std::size_t at = 0;
    for (const double operation : operations) {
        const std::size_t kind = static_cast<std::size_t>(std::clamp(operation, 0.0, 255.0)) >> 4U;
        if (kind >= sizes.size() || at + sizes[kind] > values.size())
            fail("the Alembic file is damaged: a transform is not whole");
        const std::span own(&values[std::exchange(at, at + sizes[kind])], sizes[kind]);
        Vec3d vector;
        for (std::size_t k = 0; k < 3; ++k) vector[k] = own.size() > 1 ? own[k] : k + 4 == kind ? 1 : 0;
        Mat4 step = kind == 0   ? scale_matrix(vector)
                    : kind == 1 ? translation_matrix(vector)
                                : rotation_matrix(axis_angle(vector, own.back() / degrees_per_radian));
        if (kind == 3) std::ranges::copy(own, step.values.begin());
        all = all * step;
    }
    return all;
}

class AlembicScene {
public:
    explicit AlembicScene(Archive archive, const Limits& limits)
        : archive_(std::move(archive)), limits_(limits) {
        for (int o = 0; o < std::ssize(archive_.objects()); ++o) {
            const AbcProperty* geometry = archive_.objects()[o].properties.find(".geom");
            if (geometry == nullptr || !geometry->find("P") || !geometry->find(".faceIndices") ||
                !geometry->find(".faceCounts"))
                continue;
            if (geometry->find(".faceIndices")->changes() || geometry->find(".faceCounts")->changes())
                fail("the topology of \"{}\" changes from frame to frame; morphkit needs one set of points "
                     "throughout",
                     printable(archive_.objects()[o].name));
            meshes.emplace_back(o, geometry);
            set_pace(geometry->find("P"));
            for (int above = o; above != none; above = archive_.objects()[above].parent)
                if (const AbcProperty* transform = archive_.objects()[above].properties.find(".xform"))
                    set_pace(transform->find(".vals"));
        }
        if (meshes.empty()) fail("the Alembic file holds no polygon mesh");
    }

    std::vector<std::pair<int, const AbcProperty*>> meshes;
    std::vector<double> times{0}; ///< Those of the property that has most samples.

    const std::string& name_of(int object) const {
        const alembic::Object& shape = archive_.objects()[object];
        return shape.parent > 0 ? archive_.objects()[shape.parent].name : shape.name;
    }

    /// Linear between samples, or else the one before. Empty for a property that is absent.
    std::vector<double> value_at(const AbcProperty* property, double seconds) const {
        if (property == nullptr) return {};
        constexpr double same_time = 1e-6;
        std::size_t index = 0;
        for (std::size_t step = std::bit_floor(property->sample_count); step > 0; step /= 2)
            if (index + step < property->sample_count &&
                archive_.time_of(*property, index + step) <= seconds + same_time)
                index += step;
        std::vector<double> values = archive_.sample(*property, index);
        const double start = archive_.time_of(*property, index);
        if (index + 1 >= property->sample_count || seconds < start + same_time) return values;
        const std::vector<double> next = archive_.sample(*property, index + 1);
        const double share = (seconds - start) / (archive_.time_of(*property, index + 1) - start);
        for (std::size_t i = 0; next.size() == values.size() && i < next.size(); ++i)
            values[i] += (next[i] - values[i]) * share;
        return values;
    }

    /// "visible" is 0 for hidden, 1 for shown, or else as the parent.
    bool is_hidden(int object) const {
        for (; object != none; object = archive_.objects()[object].parent)
            if (const std::vector<double> state =
                    value_at(archive_.objects()[object].properties.find("visible"), times[0]);
                state.size() == 1 && (state[0] == 0 || state[0] == 1))
                return state[0] == 0;
        return false;
    }

    Mat4 world_at(int object, double seconds) const {
        Mat4 world;
        for (; object != none; object = archive_.objects()[object].parent) {
            const AbcProperty* transform = archive_.objects()[object].properties.find(".xform");
            if (transform == nullptr) continue;
            world = transform_of(value_at(transform->find(".ops"), seconds),
                                 value_at(transform->find(".vals"), seconds)) *
                    world;
            if (value_at(transform->find(".inherits"), seconds) == std::vector<double>{0}) break;
        }
        return world;
    }

    void add_points(std::size_t mesh, double seconds, std::vector<Vec3>& points) const {
        const std::vector<double> values = value_at(meshes[mesh].second->find("P"), seconds);
        check_limit(points.size() + values.size() / 3, limits_.vertices, "vertices", "vertices");
        const Mat4 world = world_at(meshes[mesh].first, seconds);
        for (std::size_t i = 0; i + 2 < values.size(); i += 3) {
            points.push_back(
                to_float(transform_point(world, Vec3d{values[i], values[i + 1], values[i + 2]})));
            if (!std::isfinite(length(points.back())))
                fail("point {} is not a finite number", points.size() - 1);
        }
    }

private:
    void set_pace(const AbcProperty* property) {
        if (property == nullptr || (times.size() > 1 && property->sample_count <= times.size()) ||
            property->sample_count == 0)
            return;
        times.resize(property->sample_count);
        for (std::size_t i = 0; i < times.size(); ++i) times[i] = archive_.time_of(*property, i);
        if (std::ranges::adjacent_find(
                times, [](double a, double b) { return !(a < b && std::isfinite(b - a)); }) != times.end())
            fail("the Alembic file is damaged: its times do not ascend");
    }

    Archive archive_;
    Limits limits_;
};

std::size_t index_below(double value, std::size_t end) {
    if (!(value >= 0 && value < static_cast<double>(end)))
        fail("the Alembic file is damaged: an index is out of range");
    return static_cast<std::size_t>(value);
}

void add_mesh(const AlembicScene& scene, std::size_t index, PolygonFile& file) {
    const auto [object, geometry] = scene.meshes[index];
    const double seconds = scene.times[0];
    PolygonMesh& mesh = file.polygons;
    const std::size_t first_point = mesh.points.size();
    scene.add_points(index, seconds, mesh.points);
    const std::vector<double> points = scene.value_at(geometry->find(".faceIndices"), seconds);
    const AbcProperty* uv = geometry->find("uv");
    const bool is_indexed = uv != nullptr && !uv->members.empty(),
               is_on_points = uv != nullptr && uv->metadata.find("geoScope=v") != std::string::npos;
    const std::vector<double> uvs = scene.value_at(is_indexed ? uv->find(".vals") : uv, seconds),
                              entries = scene.value_at(is_indexed ? uv->find(".indices") : nullptr, seconds);
    // Front faces run clockwise, unless a transform mirrors them.
    const bool is_mirrored = determinant(scene.world_at(object, seconds)) < 0;
    std::size_t first = 0;
    for (const double count : scene.value_at(geometry->find(".faceCounts"), seconds)) {
        const std::size_t size = index_below(count, points.size() - first + 1);
        for (std::size_t k = 0; k < size; ++k) {
            const std::size_t corner = first + (is_mirrored ? k : size - 1 - k),
                              point = index_below(points[corner], mesh.points.size() - first_point);
            mesh.corners.push_back(static_cast<std::uint32_t>(first_point + point));
            std::size_t entry = is_on_points ? point : corner;
            if (entry < entries.size()) entry = index_below(entries[entry], uvs.size() / 2);
            const bool has_uv = 2 * entry + 1 < uvs.size();
            mesh.attributes[0].values.insert(mesh.attributes[0].values.end(),
                                             {has_uv ? float(uvs[2 * entry]) : absent_value,
                                              has_uv ? float(1 - uvs[2 * entry + 1]) : absent_value});
        }
        first += size;
        mesh.polygon_ends.push_back(static_cast<std::uint32_t>(mesh.corners.size()));
        mesh.materials.push_back(none);
        file.groups.push_back(static_cast<std::uint32_t>(index));
    }
    if (scene.is_hidden(object)) file.hidden_groups.push_back(index);
    file.group_names.push_back(valid_utf8(scene.name_of(object)));
}

} // namespace

Loaded read_alembic(ByteView bytes, const fs::path& path, const ReadOptions& options) {
    const auto read = [bytes](std::uint64_t offset, std::size_t size) {
        return Bytes(bytes.data() + offset, bytes.data() + offset + size);
    };
    const AlembicScene scene(Archive(read, bytes.size(), options.limits), options.limits);
    PolygonFile file{.polygons = {.attributes = {{"TEXCOORD_0", 2}}}};
    for (std::size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
        add_mesh(scene, mesh, file);
        check_limit(file.polygons.corners.size() / 6, options.limits.vertices, "vertices", "vertices");
    }
    Loaded loaded{.sources = {path}};
    if (scene.times.size() > 1)
        loaded.notes.push_back(
            {Note::Kind::loss, "alembic/frames",
             fmt::format("only the first of its {} frames is read as a mesh; solve takes them all",
                         scene.times.size())});
    add_polygon_file(std::move(file), {}, path, options, loaded);
    return loaded;
}

AlembicCache open_alembic(const fs::path& path, const Limits& limits) {
    const auto read = [path](std::uint64_t offset, std::size_t size) {
        Bytes bytes(size);
        std::ifstream file(path, std::ios::binary);
        if (!file.seekg(static_cast<std::streamoff>(offset))
                 .read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size)))
            fail(ErrorCode::read_failed, "the file cannot be read");
        return bytes;
    };
    const auto scene =
        std::make_shared<const AlembicScene>(Archive(read, fs::file_size(path), limits), limits);
    return {scene->times, [scene](std::size_t frame) {
                std::vector<Vec3> points;
                for (std::size_t mesh = 0; mesh < scene->meshes.size(); ++mesh)
                    scene->add_points(mesh, scene->times.at(frame), points);
                return points;
            }};
}

} // namespace morphkit
