#include "face/donor_shapes.hpp"

#include <algorithm>
#include <set>

namespace morphkit {

std::vector<DonorShape> donor_shapes(const Face& face) {
    const Asset& donor = *face.asset;
    const FlatRig& rig = face.rig;
    std::vector<DonorShape> shapes;
    std::set<std::pair<int, int>> taken;
    for (const FaceShape& shape : face.shapes.all) {
        if (shape.sources.empty()) continue;
        DonorShape& added = shapes.emplace_back(DonorShape{shape.name(), shape.standard, shape.deltas});
        for (const ShapeSource& source : shape.sources)
            added.targets.emplace_back(source.mesh, source.target);
        taken.insert(added.targets.begin(), added.targets.end());
        const ShapeSource& first = shape.sources.front();
        if (shape.standard->group == ShapeGroup::visemes && first.spelling != Spelling::unknown)
            added.name = donor.meshes[first.mesh].targets[first.target].name;
    }
    for (int s = 0; s < std::ssize(rig.shapes); ++s) {
        DonorShape other{rig.shapes[s].name.empty() ? "shape " + std::to_string(s) : rig.shapes[s].name,
                         nullptr, rig.shapes[s].deltas};
        bool is_slider =
            !is_identity_name(other.name) && std::ranges::count(shapes, other.name, &DonorShape::name) == 0;
        for (const FlatPart& part : rig.parts)
            if (const auto found = std::ranges::find(part.shapes, s); found != part.shapes.end()) {
                const auto target = static_cast<int>(found - part.shapes.begin());
                other.targets.emplace_back(part.mesh, target);
                is_slider = is_slider && !taken.contains(other.targets.back()) &&
                            donor.meshes[part.mesh].targets[target].in_between_of == none;
            }
        if (is_slider) shapes.push_back(std::move(other));
    }
    return shapes;
}

const DonorShape* find_shape(std::span<const DonorShape> shapes, std::string_view name) {
    const auto found = std::ranges::find(shapes, find_standard(name), &DonorShape::standard);
    return found == shapes.end() ? nullptr : &*found;
}

} // namespace morphkit
