#include "morphkit/retarget_files.hpp"

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "io/capture.hpp"
#include "io/write_mesh.hpp"
#include "ops/retarget/cache_transfer.hpp"

namespace morphkit {
namespace {

/// The file is written in order, so frames are made in parallel a batch at a time.
void write_transferred(FileSet& written, const fs::path& path, const PointLayout& layout, std::size_t frames,
                       const CacheTransfer& transfer) {
    std::vector<std::vector<Vec3>> batch(8 * thread_count());
    write_pc2(written, path, layout.file_count(), frames, [&](std::size_t frame) {
        if (frame % batch.size() == 0)
            parallel_for(std::min(batch.size(), frames - frame),
                         [&](std::size_t i) { batch[i] = points_of(layout, transfer(frame + i)); });
        return std::move(batch[frame % batch.size()]);
    });
}

} // namespace

Retargeted retarget_cache(FileSet& written, const fs::path& output, Asset donor, const Asset& head,
                          const PointCache& cache, const CacheRetargetOptions& options) {
    const bool is_pc2 = extension_of(output) == ".pc2";
    if (!is_pc2 && output.has_extension())
        fail(ErrorCode::invalid_options, "{}: a cache is written as .pc2, or into a folder", output.string());
    const RetargetOptions& retarget = options.retarget;
    donor = with_anatomy(std::move(donor), head, retarget.hints);
    const Pairing pairing = pair_up(with_skin_measured(whole_asset_face(donor, retarget.donor_hints)),
                                    whole_asset_face(head, retarget.hints, Search::never), {retarget.method});
    Retargeted made = report_of(pairing);
    if (pairing.is_poor) return made;
    const Capture capture = naming_file(cache.path(), [&] {
        return capture_of(donor, pairing.donor_rig, cache, options.scale.fps, options.scale.metres_per_unit,
                          made.notes);
    });
    CacheTransfer transfer(donor, pairing, capture, retarget.corrections);
    // The rate only lines a clip up with the cache.
    if (options.layer.empty())
        std::erase_if(made.notes, [](const Note& note) { return note.code == "cache/rate"; });
    else
        transfer.layer(options.layer);
    const PointLayout layout = point_layout(head, pairing.head_rig);
    if (is_pc2) {
        write_transferred(written, output, layout, cache.frame_count(), transfer);
    } else {
        const std::vector<fs::path> frames = sequence_files(output, cache.frame_count(), ".ply");
        refuse_leftovers(output, frames);
        const MeshWriter writer(head, pairing.head_rig, layout);
        parallel_for(frames.size(), [&](std::size_t i) { writer.write(written, frames[i], transfer(i)); });
    }
    return made;
}

} // namespace morphkit
