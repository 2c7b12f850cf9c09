#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/write_mesh.hpp"
#include "pipeline/pose.hpp"
#include "retargeting.hpp"
#include "solve/cache_transfer.hpp"
#include "solve/capture.hpp"

namespace morphkit::cli {
namespace {

/// The file is written in order, so frames are made in parallel a batch at a time.
void write_transferred(const fs::path& path, const PointLayout& layout, std::size_t frames,
                       const CacheTransfer& transfer) {
    std::vector<std::vector<Vec3>> batch(8 * thread_count());
    write_pc2(path, layout.vertex_of_point.size(), frames, [&](std::size_t frame) {
        if (frame % batch.size() == 0)
            parallel_for(std::min(batch.size(), frames - frame),
                         [&](std::size_t i) { batch[i] = points_of(layout, transfer(frame + i)); });
        return std::move(batch[frame % batch.size()]);
    });
}

} // namespace

FileResult retarget_cache(const RetargetSettings& settings) {
    const bool is_pc2 = extension_of(settings.output) == ".pc2";
    if (!is_pc2 && settings.output.has_extension())
        fail("{}: a cache is written as .pc2, or into a folder", settings.output.string());
    const RetargetOptions options = settings.full_options();
    const PointCache cache(settings.cache, settings.common.read.limits);
    const std::vector<fs::path> files =
        is_pc2 ? std::vector{settings.output} : sequence_files(settings.output, cache.frame_count(), ".ply");
    refuse_to_overwrite(files, cache.sources());
    std::pair<Loaded, Loaded> loaded = load_pair(settings, files);
    const Asset &head = loaded.second.asset, donor = with_anatomy(std::move(loaded.first.asset), head);

    const Pairing pairing = pair_up(donor, head, {options.method, options.landmarks});
    Retargeted made = report_of(pairing);
    if (pairing.is_poor) return retarget_result(settings, made, "");
    const Capture capture = naming_file(settings.cache, [&] {
        return capture_of(donor, pairing.donor_rig, cache, settings.fps, settings.metres_per_unit,
                          made.notes);
    });
    CacheTransfer transfer(donor, pairing, capture, options.corrections);
    // The rate only lines a clip up with the cache.
    if (settings.layer.empty())
        std::erase_if(made.notes, [](const Note& note) { return note.code == "cache/rate"; });
    else
        transfer.layer(settings.layer);
    if (is_pc2)
        write_transferred(settings.output, point_layout(head, pairing.head_rig), cache.frame_count(),
                          transfer);
    else
        write_meshes(head, pairing.head_rig, files, std::cref(transfer), std::nullopt);
    FileResult result = retarget_result(settings, made, counted(cache.frame_count(), "frame"));
    result.json["frames"] = cache.frame_count();
    return result;
}

} // namespace morphkit::cli
