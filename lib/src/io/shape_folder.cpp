#include "io/shape_folder.hpp"

#include <algorithm>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "io/point_order.hpp"
#include "io/units.hpp"
#include "model/names/spelling.hpp"
#include "model/rig/mesh_normals.hpp"
#include "model/rig/polygons.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

/// The surest first.
const std::vector<std::vector<std::string>> neutral_names{
    {"neutral", "_neutral"},
    {"*neutral*"},
    {"basis", "base", "rest", "default", "basemesh", "base_mesh", "*_base", "*_basis"}};

std::string name_of(const fs::path& file) {
    return valid_utf8(mesh_stem(file));
}

std::vector<fs::path> neutral_candidates(const fs::path& folder, std::span<const fs::path> files,
                                         const fs::path& given) {
    std::vector<fs::path> found;
    std::error_code ignored;
    if (!given.empty()) {
        for (const fs::path& path : {folder / given, given})
            if (fs::is_regular_file(path, ignored)) return {path};
        std::ranges::copy_if(files, std::back_inserter(found),
                             [&](const fs::path& file) { return mesh_stem(file) == given; });
        return found;
    }
    for (std::size_t rank = 0; rank < neutral_names.size() && found.empty(); ++rank)
        std::ranges::copy_if(files, std::back_inserter(found), [&](const fs::path& file) {
            return matches_any_glob(name_of(file), neutral_names[rank]);
        });
    return found;
}

fs::path find_neutral(const fs::path& folder, std::span<const fs::path> files, const fs::path& given) {
    const std::vector<fs::path> found = neutral_candidates(folder, files, given);
    if (found.empty() && !given.empty()) fail("the neutral mesh \"{}\" does not exist", given.string());
    if (found.empty())
        fail("no OBJ, PLY or Houdini file in the folder is named like a neutral mesh; name one with "
             "ReadOptions::neutral");
    if (found.size() > 1)
        fail("both {} and {} could be the neutral mesh; name one with ReadOptions::neutral",
             found[0].filename().string(), found[1].filename().string());
    if (!has_points_extension(found[0]))
        fail("the neutral mesh \"{}\" is not an OBJ, PLY or Houdini file", given.string());
    return found[0];
}

std::vector<fs::path> choose_shapes(std::vector<fs::path> files, const fs::path& neutral,
                                    const ReadOptions& options, std::vector<Note>& notes) {
    std::size_t identities = 0;
    std::erase_if(files, [&](const fs::path& file) {
        const std::string name = name_of(file);
        if (is_same_file(file, neutral) || matches_any_glob(name, options.exclude)) return true;
        if (!options.include.empty()) return !matches_any_glob(name, options.include);
        identities += is_identity_name(name);
        return is_identity_name(name);
    });
    if (identities > 0)
        notes.push_back({Note::Kind::info, "shapes/identities",
                         fmt::format("{} left out, since they are other faces and not expressions "
                                     "(ReadOptions::include = '*' keeps them)",
                                     counted(identities, "identity shape"))});
    std::set<std::string> names;
    for (const fs::path& file : files)
        if (!names.insert(name_of(file)).second)
            fail("two files give the shape \"{}\"", printable(name_of(file)));
    if (files.empty() && !options.include.empty()) fail("ReadOptions::include matches no shape");
    check_limit(files.size(), options.limits.targets, "shapes", "targets");
    return files;
}

} // namespace

std::vector<fs::path> mesh_files_in(const fs::path& folder) {
    std::vector<fs::path> files;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error))
        if (has_points_extension(entry.path()) && !entry.path().filename().string().starts_with('.') &&
            !entry.is_directory(error))
            files.push_back(entry.path());
    std::ranges::sort(files);
    return files;
}

bool is_shape_folder(const fs::path& path, const fs::path& neutral) {
    const std::vector<fs::path> files = mesh_files_in(path);
    if (files.size() >= (neutral.empty() ? 2U : 1U) && !neutral_candidates(path, files, neutral).empty())
        return true;
    // Files named for shapes are no rigs of their own, even where the neutral has to be asked for.
    constexpr std::ptrdiff_t fewest_named_shapes = 3;
    return neutral.empty() && std::ranges::count_if(files, [](const fs::path& file) {
                                  return match_name(name_of(file)).is_known();
                              }) >= fewest_named_shapes;
}

ShapeFiles shape_files(const fs::path& folder, const ReadOptions& options, std::vector<Note>& notes) {
    const std::vector<fs::path> all = mesh_files_in(folder);
    const fs::path neutral = find_neutral(folder, all, options.neutral);
    return {neutral, choose_shapes(all, neutral, options, notes)};
}

Loaded read_shape_folder(const fs::path& folder, const ReadOptions& options) {
    return naming_file(folder, [&] {
        const std::vector<fs::path> all = mesh_files_in(folder);
        const fs::path neutral_file = find_neutral(folder, all, options.neutral);
        const PointOrder order(neutral_file, options.limits);
        const std::vector<Vec3>& neutral = order.points();
        const Bytes neutral_bytes = read_file(neutral_file, options.limits.file_bytes);
        std::vector<Note> notes;
        ReadOptions with_unit = options;
        const auto unit = static_cast<float>(with_unit.metres_per_unit.emplace(
            choose_unit(bounds_of(neutral), options, notes, as_text(neutral_bytes))));
        const std::vector<fs::path> files = choose_shapes(all, neutral_file, options, notes);

        notes.push_back({Note::Kind::info, "shapes/folder",
                         fmt::format("read as one rig: the neutral {} and {}",
                                     neutral_file.filename().string(), counted(files.size(), "shape"))});

        std::vector<Shape> shapes(files.size());
        parallel_for(files.size(), [&](std::size_t s) {
            std::vector<Vec3> deltas = order.read(files[s]);
            for (std::size_t v = 0; v < deltas.size(); ++v) deltas[v] = (deltas[v] - neutral[v]) * unit;
            shapes[s] = sparse_shape(deltas);
        });

        Loaded loaded = read_asset(neutral_file, with_unit);
        loaded.sought.push_back(folder);
        loaded.notes.insert(loaded.notes.begin(), notes.begin(), notes.end());
        loaded.sources.insert(loaded.sources.end(), files.begin(), files.end());
        for (Mesh& mesh : loaded.asset.meshes) {
            for (const fs::path& file : files) mesh.targets.push_back({name_of(file)});
            set_point_shapes(mesh, shapes);
            recompute_normal_deltas(mesh);
        }
        return loaded;
    });
}

} // namespace morphkit
