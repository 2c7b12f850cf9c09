#pragma once

#include "ops/retarget/corrections.hpp"

namespace morphkit {

/// Turns any motion of the donor into the head's: with corrections if both are faces, or else as it is.
class Transfer {
public:
    /// The pairing must outlive this. See `CorrectedTransfer` for the rest.
    Transfer(const Pairing& pairing, const RetargetCorrections& corrections,
             const Shape* own_jaw_open = nullptr);
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;

    /// One world-space delta for each of the head's vertices. Threads may call this at the same time.
    std::vector<Vec3> operator()(const DonorShape& shape) const;

private:
    const Pairing* pairing_;

    std::optional<CorrectedTransfer> corrected_;
};

/// The method, landmarks, measures and warnings of a pairing.
Retargeted report_of(const Pairing& pairing);

} // namespace morphkit
