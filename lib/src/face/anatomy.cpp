#include "face/anatomy.hpp"
#include "face/proportions.hpp"

namespace morphkit {

std::vector<std::uint32_t> vertices_of(const Anatomy& anatomy, Tissue tissue) {
    std::vector<std::uint32_t> vertices;
    for (std::uint32_t v = 0; v < anatomy.tissues.size(); ++v)
        if (anatomy.tissues[v] == tissue) vertices.push_back(v);
    return vertices;
}

std::vector<std::uint32_t> chin_patch(const Anatomy& anatomy, std::span<const Vec3> positions) {
    if (!anatomy.chin) return {};
    std::vector<std::uint32_t> patch = vertices_of(anatomy, Tissue::skin);
    std::erase_if(patch, [&](std::uint32_t v) {
        return length(positions[v] - positions[*anatomy.chin]) > chin_radius * anatomy.frame.eye_distance ||
               anatomy.frame.to_face(positions[v]).y > anatomy.mouth.y - chin_below_lips;
    });
    return patch;
}

std::string_view name_of(Tissue tissue) {
    constexpr std::array names{"other",       "skin",        "mouth cavity", "eyeball",
                               "upper teeth", "lower teeth", "tongue",       "attachment"};
    return names[static_cast<std::size_t>(tissue)];
}

std::string_view name_of(Attachment::Kind kind) {
    constexpr std::array names{"lashes", "brows", "beard", "attachment", "eye film"};
    return names[static_cast<std::size_t>(kind)];
}

} // namespace morphkit
