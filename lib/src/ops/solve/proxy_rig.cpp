#include "ops/solve/proxy_rig.hpp"

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/standard_names.hpp"
#include "ops/retarget/transfer.hpp"

namespace morphkit {

ProxyRig proxy_rig_for(const Asset& rig, const Asset& mesh, RetargetMethod method, const Landmarks& landmarks,
                       const FaceHints& rig_hints) {
    const Face donor = with_skin_measured(whole_asset_face(rig, rig_hints));
    const Pairing pairing = pair_up(donor, whole_asset_face(mesh, {.landmarks = landmarks}, Search::never),
                                    {.method = method, .needs_openings = false});
    if (pairing.is_poor) fail("it could not be matched to the rig: {}; give landmarks on it", pairing.reason);
    const Transfer transfer(pairing, {});
    const std::vector<NameMatch> matches = match_shapes(*donor.asset, pairing.donor_rig, rig_hints.aliases);
    ProxyRig proxy{.rig = pairing.head_rig, .method = pairing.method};
    proxy.rig.shapes.resize(matches.size());
    parallel_for(matches.size(), [&](std::size_t s) {
        const auto& [name, deltas] = pairing.donor_rig.shapes[s];
        // Half of a blink must not be made to close.
        const StandardShape* standard = matches[s].spelling < Spelling::piece ? matches[s].shape : nullptr;
        proxy.rig.shapes[s] = {name, sparse_shape(transfer({name, standard, deltas}))};
    });
    for (const auto& place : pairing.correspondence.places) proxy.is_matched.push_back(place.has_value());
    if (pairing.head) proxy.chin = chin_patch(*pairing.head, pairing.head_rig.positions);
    std::erase_if(proxy.chin, [&](std::uint32_t v) { return !proxy.is_matched[v]; });
    return proxy;
}

Capture matched_points(Capture capture, const ProxyRig& proxy) {
    std::vector<std::size_t> kept;
    for (std::size_t p = 0; p < capture.vertices.size(); ++p)
        if (proxy.is_matched[capture.vertices[p]]) kept.push_back(p);
    std::erase_if(capture.vertices, [&](std::uint32_t v) { return !proxy.is_matched[v]; });
    capture.frame = [whole = capture.frame, kept](std::size_t frame) {
        std::vector<Vec3> points = whole(frame);
        for (std::size_t i = 0; i < kept.size(); ++i) points[i] = points[kept[i]];
        points.resize(kept.size());
        return points;
    };
    return capture;
}

} // namespace morphkit
