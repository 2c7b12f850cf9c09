#pragma once

#include "face/face.hpp"
#include "morphkit/retarget.hpp"

// Whether a retargeted head may be handed back.

namespace morphkit {

/// A face that was searched for, and those of its new shapes that are as the search made them.
struct SearchedFace {
    Anatomy anatomy;
    std::vector<std::string> shapes;
};

/// Validates the result, which finds its face anew from how the shapes move. Takes its asset away if a shape
/// that was made is at fault and its donor's is not, or if it does not move where `searched` is.
void judge_result(std::span<const Asset> donors, const RetargetOptions& options, Retargeted& result,
                  const std::optional<SearchedFace>& searched = {});

/// Draws the usual expressions on a face that has its new shapes, and says what comes through its skin. The
/// rules try one shape at a time, and watch only the teeth. Empty if nothing does.
std::string exposed_by_expressions(const Face& face, std::span<const std::string> judged);

/// The result without an asset, for this reason.
Retargeted refused(Retargeted result, std::string reason);

} // namespace morphkit
