#include "face/confidence.hpp"

#include "face/front_view.hpp"

namespace morphkit {

Confidence confidence_in(const Anatomy& anatomy, const FlatRig& rig) {
    const FrontView skin(anatomy.frame, rig.positions, triangles_where(rig.triangles, [&](std::uint32_t v) {
                             return anatomy.tissues[v] == Tissue::skin;
                         }));
    const auto nose = skin.look(0.001F, anatomy.mouth.y / 2);
    const std::pair<bool, const char*> cues[] = {
        {nose && nose->is_front, "no skin faces forward between the eyes and the mouth"},
        {!anatomy.eyes[0].lids.empty() && !anatomy.eyes[1].lids.empty(), "no lids open where the eyes are"},
        {!anatomy.lips.empty(), "no lips part where the mouth is"},
        {anatomy.chin.has_value(), "there is no chin under the mouth"},
        {anatomy.frame.up == Vec3{0, 1, 0}, "the face is not upright"}};
    Confidence confidence;
    for (const auto& [agrees, doubt] : cues)
        if (!agrees) confidence.doubts.emplace_back(doubt);
    confidence.score = 1 - static_cast<float>(confidence.doubts.size()) / std::size(cues);
    return confidence;
}

} // namespace morphkit
