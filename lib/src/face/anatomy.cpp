#include "face/anatomy.hpp"

namespace morphkit {

std::vector<std::uint32_t> vertices_of(const Anatomy& anatomy, Tissue tissue) {
    std::vector<std::uint32_t> vertices;
    for (std::uint32_t v = 0; v < anatomy.tissues.size(); ++v)
        if (anatomy.tissues[v] == tissue) vertices.push_back(v);
    return vertices;
}

std::string_view name_of(Tissue tissue) {
    constexpr std::array names{"other",       "skin",        "mouth cavity", "eyeball",
                               "upper teeth", "lower teeth", "tongue",       "attachment"};
    return names[static_cast<std::size_t>(tissue)];
}

std::string_view name_of(Attachment::Kind kind) {
    constexpr std::array names{"lashes", "brows", "beard", "attachment"};
    return names[static_cast<std::size_t>(kind)];
}

} // namespace morphkit
