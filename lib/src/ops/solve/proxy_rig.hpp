#pragma once

#include "face/landmarks.hpp"
#include "morphkit/retarget.hpp"
#include "ops/solve/solve.hpp"

namespace morphkit {

/// A rig's shapes, under their own names, on the mesh of a cache that has another topology. Weights that are
/// solved on it serve the rig.
struct ProxyRig {
    FlatRig rig;
    std::vector<bool> is_matched; ///< For each vertex. The motion of the others is a guess.
    std::vector<std::uint32_t> chin;
    RetargetMethod method = RetargetMethod::fit;
};

/// `mesh` is the cache's, at rest. Throws `Error` if the two cannot be matched.
ProxyRig proxy_rig_for(const Asset& rig, const Asset& mesh, RetargetMethod method, const Landmarks& landmarks,
                       const FaceHints& rig_hints = {});

/// A capture of the proxy rig's mesh, without the points that were not matched.
Capture matched_points(Capture capture, const ProxyRig& proxy);

} // namespace morphkit
