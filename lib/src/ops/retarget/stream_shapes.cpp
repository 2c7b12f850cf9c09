#include "morphkit/retarget_files.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "io/point_order.hpp"
#include "io/points.hpp"
#include "io/shape_folder.hpp"
#include "model/names/selection.hpp"
#include "model/names/spelling.hpp"
#include "ops/retarget/gradient_field.hpp"
#include "ops/retarget/install.hpp"

namespace morphkit {
namespace {

/// The files that add up to each new shape.
using FileGroups = std::map<std::string, std::vector<fs::path>>;

FileGroups files_by_name(std::span<const fs::path> files, const RetargetOptions& options) {
    std::vector<std::string> names;
    for (const fs::path& file : files)
        names.push_back(aliased(valid_utf8(file.stem().string()), options.donor_hints.aliases));
    const std::vector<NameMatch> matches = match_names(names);
    FileGroups groups;
    for (std::size_t s = 0; s < files.size(); ++s) {
        if (is_identity_name(names[s])) continue;
        const auto [standard, spelling] = matches[s];
        const bool is_arkit = standard != nullptr && standard->group != ShapeGroup::visemes;
        std::vector<fs::path>& group = groups[is_arkit ? std::string(standard->name) : names[s]];
        if (group.empty() || spelling == Spelling::piece || spelling == Spelling::part)
            group.push_back(files[s]);
    }
    names.clear();
    for (const auto& group : groups) names.push_back(group.first);
    check_shape_globs(names, options.only);
    std::erase_if(groups, [&](const auto& group) { return !is_chosen(group.first, options.only); });
    return groups;
}

/// Whether points that are neighbours on the donor are neighbours on the head, going by a sample.
bool share_order(std::span<const Vec3> donor, std::span<const Vec3> head, const GradientField& proportions) {
    constexpr std::size_t samples = 5000;
    /// Of the head's size. Shuffled points miss by about all of it, and other faces by a twentieth.
    constexpr double greatest_miss = 0.3;
    const Vec3 donor_centre = bounds_of(donor).centre(), head_centre = bounds_of(head).centre();
    double miss = 0, size = 0;
    for (std::size_t v = 0; v < head.size(); v += 1 + head.size() / samples) {
        const Vec3 expected = proportions.at((donor[v] + donor_centre) / 2)(donor[v] - donor_centre);
        miss += length(head[v] - head_centre - expected);
        size += length(head[v] - head_centre);
    }
    return miss <= greatest_miss * size;
}

void for_each_point(std::size_t count, const std::function<void(std::size_t first, std::size_t end)>& work) {
    constexpr std::size_t batch = 1U << 16U;
    parallel_for((count + batch - 1) / batch,
                 [&](std::size_t i) { work(i * batch, std::min(count, (i + 1) * batch)); });
}

} // namespace

Retargeted stream_shapes(FileSet& written, const fs::path& donor, const fs::path& head,
                         const fs::path& output, const ReadOptions& read, const RetargetOptions& options) {
    Retargeted result{
        .method = options.method == RetargetMethod::delta ? options.method : RetargetMethod::frames,
        .reason = "the head has the donor's vertex order, and the shapes are streamed without corrections"};
    const ShapeFiles files = naming_file(donor, [&] { return shape_files(donor, read, result.notes); });
    const FileGroups shapes = files_by_name(files.shapes, options);

    const PointOrder order(files.neutral, read.limits);
    const std::vector<Vec3>& neutral = order.points();
    const std::vector<Vec3> rest = read_points(head, read.limits);
    if (rest.size() != neutral.size())
        fail("it has {} vertices and the donor {}; only heads of one topology are written as a folder, so "
             "name a .glb as the output",
             rest.size(), neutral.size());
    Bytes file = read_file(head, read.limits.file_bytes);
    set_ply_points(file, rest);
    const GradientField proportions(neutral, rest);
    if (!share_order(neutral, rest, proportions)) {
        result.reason =
            "the head has as many vertices as the donor, but in another order; name a .glb as the output";
        return result;
    }

    written.add(output / "neutral.ply", file);
    for (const auto& [name, sources] : shapes) {
        std::vector<Vec3> posed = rest;
        for (const fs::path& source : sources) {
            const std::vector<Vec3> points = order.read(source);
            for_each_point(points.size(), [&](std::size_t first, std::size_t end) {
                for (std::size_t v = first; v < end; ++v)
                    if (const Vec3 delta = points[v] - neutral[v]; delta != Vec3{})
                        posed[v] += result.method == RetargetMethod::delta
                                        ? delta
                                        : proportions.at(neutral[v])(delta);
            });
        }
        set_ply_points(file, posed);
        written.add(output / (name + ".ply"), file);
        result.added.push_back(name);
    }
    return result;
}

std::uint64_t streamed_shape_bytes(const fs::path& donor, const fs::path& head, const ReadOptions& read,
                                   const RetargetOptions& options, std::uint64_t limit_bytes) {
    if (!has_points_extension(head) || !is_shape_folder(donor, read.neutral)) return 0;
    std::vector<Note> unused;
    const ShapeFiles files = shape_files(donor, read, unused);
    // A file takes no less for a point than a GLB takes for its delta.
    const std::uint64_t streams = options.corrections.normals ? 2 : 1;
    if (fs::file_size(files.neutral) * streams * files.shapes.size() <= limit_bytes) return 0;
    const std::vector<Vec3> neutral = read_points(files.neutral, read.limits);
    if (read_points(head, read.limits).size() != neutral.size()) return 0;
    std::uint64_t bytes = 0;
    for (const auto& shape : files_by_name(files.shapes, options)) {
        const std::vector<Vec3> points = read_points(shape.second.front(), read.limits);
        for (std::size_t v = 0; v < std::min(points.size(), neutral.size()); ++v)
            bytes += points[v] != neutral[v] ? streams * sizeof(Vec3) : 0;
        if (bytes > limit_bytes) break;
    }
    return bytes;
}

} // namespace morphkit
