#include "formats/fbx/space.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "geometry/transform.hpp"

namespace morphkit::fbx {
namespace {

constexpr double metres_per_centimetre = 0.01;
/// Scales are often written from single precision.
constexpr double same_scale = 1e-5;

Mat4 gltf_from_file_axes(const Object& settings) {
    Mat4 axes = scale_matrix({0, 0, 0});
    std::size_t row = 0;
    for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const double axis = settings.number(name, static_cast<double>(row));
        if (axis != 0 && axis != 1 && axis != 2) return {};
        axes(row++, static_cast<std::size_t>(axis)) = settings.number(name + "Sign", 1) < 0 ? -1 : 1;
    }
    return determinant(axes) == 0 ? Mat4{} : axes;
}

/// Blender writes metres into a file of centimetres, and makes up for it with a scale of 100 on each root.
bool do_roots_undo_unit(const Document& document, double metres_per_unit) {
    int votes = 0;
    for (const Object& object : document.objects()) {
        const auto is_model = [](const Link& link) { return link.object->kind == "Model"; };
        if (object.kind != "Model" || std::ranges::any_of(object.owners, is_model)) continue;
        const Vec3d scale = object.vector("Lcl Scaling", {1, 1, 1}) * metres_per_unit;
        votes += length(scale - Vec3d{1, 1, 1}) < same_scale ? 1 : -1;
    }
    return votes > 0;
}

} // namespace

Mat4 Space::matrix() const {
    return scale_matrix({is_mirrored ? -scale : scale, scale, scale});
}

Mat4 Space::world(const Mat4& in_file) const {
    return to_matrix({{}, root_rotation, Vec3d{1, 1, 1} / root_scale}) * matrix() * in_file *
           inverse(matrix());
}

Transform Space::local(Transform transform, bool is_root) const {
    transform.translation *= scale;
    if (is_mirrored) {
        transform.translation.x = -transform.translation.x;
        transform.rotation.y = -transform.rotation.y;
        transform.rotation.z = -transform.rotation.z;
    }
    if (!is_root) return transform;
    return {transform_vector(rotation_matrix(root_rotation), transform.translation / root_scale),
            root_rotation * transform.rotation, transform.scale / root_scale};
}

Space space_of(const Document& document, const ReadOptions& options) {
    const double stated = document.settings().number("UnitScaleFactor", 1);
    if (!(stated > 0)) fail("the FBX file states a unit of {} cm", stated);
    Space space{.scale = options.metres_per_unit.value_or(stated * metres_per_centimetre)};
    if (do_roots_undo_unit(document, space.scale)) space = {.scale = 1, .root_scale = 1 / space.scale};
    const Mat4 axes = gltf_from_file_axes(document.settings());
    space.is_mirrored = determinant(axes) < 0;
    space.root_rotation = decompose(axes * scale_matrix({space.is_mirrored ? -1.0 : 1.0, 1, 1})).rotation;
    return space;
}

} // namespace morphkit::fbx
