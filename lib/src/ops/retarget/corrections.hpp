#pragma once

#include "face/deform/attachment_motion.hpp"
#include "face/deform/contact.hpp"
#include "ops/retarget/tongue.hpp"

namespace morphkit {

/// Makes the head's shapes from the donor's: the skin first, then all that the skin and the jaw move.
class CorrectedTransfer {
public:
    /// The pairing must have faces. It and `shapes` must outlive this. `own_jaw_open` is the head's own
    /// shape, if that will stay.
    CorrectedTransfer(const Pairing& pairing, std::span<const DonorShape> shapes,
                      const RetargetCorrections& corrections, const Shape* own_jaw_open = nullptr);

    /// One world-space delta for each of the head's vertices. Threads may call this at the same time.
    std::vector<Vec3> operator()(const DonorShape& shape) const;

private:
    /// `base` is what the shape is meant to be added to, as mouthClose is to jawOpen; it may be empty.
    std::vector<Vec3> pose_of(const DonorShape& shape, std::span<const Vec3> base) const;
    bool is_hard(std::uint32_t vertex) const;
    void move_mouth_parts(HeadPose& pose) const;
    void turn_eyeballs(const DonorShape& shape, std::vector<Vec3>& posed) const;
    void make_contact(const DonorShape& shape, std::vector<Vec3>& posed) const;

    const Pairing* pairing_;
    RetargetCorrections corrections_;
    const DonorShape* jaw_open_;
    SkinMotion skin_;
    AttachmentMotion attachments_;
    std::vector<bool> is_placed_;
    std::vector<Clearance> clearances_;
    Tongue tongue_;
    std::vector<Vec3> lining_shares_; ///< In x.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> touching_;
    std::vector<Vec3> opened_;
};

} // namespace morphkit
