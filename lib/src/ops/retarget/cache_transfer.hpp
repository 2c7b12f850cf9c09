#pragma once

#include "io/capture.hpp"
#include "model/rig/point_layout.hpp"
#include "ops/retarget/transfer.hpp"

namespace morphkit {

/// Plays a capture of the donor on the head, frame by frame, without the rigid motion of the skull.
class CacheTransfer {
public:
    /// The donor, the pairing and the capture, which is of the donor's rig, must outlive this.
    CacheTransfer(const Asset& donor, const Pairing& pairing, const Capture& capture,
                  const RetargetCorrections& corrections);

    /// Adds the shapes that a clip drives: the head's clip of that name, or else the donor's. Throws `Error`.
    void layer(const std::string& clip);

    /// One position for each of the head's vertices. Threads may call this at the same time.
    std::vector<Vec3> operator()(std::size_t frame) const;

private:
    Shape captured(std::size_t frame) const;

    const Asset* donor_;
    const Pairing* pairing_;
    const Capture* capture_;
    Transfer transfer_;
    PointLayout layout_;
    std::vector<std::size_t> skull_points_; ///< Of the capture.
    /// What the capture lacks of the donor, and is moved for it.
    std::vector<std::uint32_t> unseen_jaw_;
    std::vector<BoundVertex> unseen_attachments_;
    const Clip *donor_clip_ = nullptr, *head_clip_ = nullptr;
};

/// The donor of a cache, given the head's shapes if it has none and the head is a rigged face. They show
/// where its lids, lips and teeth are.
Asset with_anatomy(Asset donor, const Asset& head, const FaceHints& head_hints = {});

} // namespace morphkit
