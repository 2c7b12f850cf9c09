#include "io/gltf/predicted_targets.hpp"

#include "io/predictive/decoder.hpp"
#include "model/rig/extensions.hpp"

namespace morphkit::gltf {

PredictedTargets read_predicted_targets(const Document& document, const Json& primitive,
                                        std::span<const Vec3> positions) {
    const Json& extension = member(member(primitive, "extensions"), morphkit_predictive);
    if (extension.is_null()) return {};
    if (const std::uint64_t version = size_member(extension, "version");
        version != predictive::format_version)
        fail("its shapes are in version {} of the predictive codec, which needs a later morphkit", version);
    std::vector<std::uint32_t> corners;
    for (const Json& accessor : array_member(extension, "indices"))
        std::ranges::copy(read_integers(document, document.index(accessor, "accessors")),
                          std::back_inserter(corners));
    const predictive::Surface surface{floats_of(positions).data(),
                                      static_cast<std::uint32_t>(positions.size()), corners.data(),
                                      static_cast<std::uint32_t>(corners.size())};
    const auto target_count = static_cast<std::uint32_t>(array_member(primitive, "targets").size());
    PredictedTargets targets;
    for (const auto& stream : member(extension, "streams").items()) {
        if (stream.key() != "POSITION" && stream.key() != "NORMAL")
            fail("the predictive codec cannot hold {}", stream.key());
        const ByteView bytes = document.views()[document.index(stream.value(), "bufferViews")].bytes;
        // A few bytes can say that every target moves every vertex.
        const std::uint64_t work_bytes = predictive::memory_needed(surface.vertex_count, target_count);
        document.charge(work_bytes + std::uint64_t{16} * surface.vertex_count * target_count);
        std::vector<std::uint64_t> memory(work_bytes / 8 + 1);
        const auto keep = [](void* list, const std::uint32_t* vertices, const float* deltas,
                             std::uint32_t count) {
            static_cast<std::vector<SparseRows>*>(list)->push_back(
                {{vertices, vertices + count}, {deltas, deltas + 3 * count}});
        };
        if (!predictive::decode(bytes.data(), bytes.size(), surface, target_count, memory.data(), keep,
                                &targets[stream.key()]))
            fail("its {} deltas are damaged, or the mesh was changed after they were compressed",
                 stream.key());
    }
    return targets;
}

} // namespace morphkit::gltf
