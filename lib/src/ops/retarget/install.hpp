#pragma once

#include <functional>

#include "face/donor_shapes.hpp"
#include "model/rig/face_shapes.hpp"
#include "morphkit/retarget.hpp"

namespace morphkit {

/// Throws `Error` if there are no names, or a glob matches none.
void check_shape_globs(std::span<const std::string> names, std::span<const std::string> globs);

/// Those of the donor's shapes that the options ask for, given the head's `own`.
std::vector<DonorShape> chosen_shapes(std::span<const DonorShape> shapes, std::span<const DonorShape> own,
                                      const RetargetOptions& options);

/// Makes each shape with `deltas_of`, in parallel, and puts it on the head, from which `rig` was flattened.
/// It replaces its counterpart among `own`. Fills in the asset and the lists of names of `result`.
void install_shapes(const Asset& donor, std::span<const DonorShape> shapes, Asset head, const FlatRig& rig,
                    std::span<const DonorShape> own, const RetargetOptions& options,
                    const std::function<std::vector<Vec3>(const DonorShape&)>& deltas_of, Retargeted& result);

} // namespace morphkit
