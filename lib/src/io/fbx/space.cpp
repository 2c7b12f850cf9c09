#include "io/fbx/space.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/geometry/transform.hpp"

namespace morphkit::fbx {
namespace {

constexpr double metres_per_centimetre = 0.01;
/// Scales are often written from single precision.
constexpr double same_scale = 1e-5;

double setting_of(const SourceFile& source, const std::string& name, double fallback) {
    return source.settings.contains(name) ? source.settings.at(name) : fallback;
}

Mat4 gltf_from_file_axes(const SourceFile& source) {
    Mat4 axes = scale_matrix({0, 0, 0});
    std::size_t row = 0;
    for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const double axis = setting_of(source, name, static_cast<double>(row));
        if (axis != 0 && axis != 1 && axis != 2) return {};
        axes(row++, static_cast<std::size_t>(axis)) = setting_of(source, name + "Sign", 1) < 0 ? -1 : 1;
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

Transform Space::in_file(Transform transform, bool is_root) const {
    if (is_root)
        transform = {transform_vector(rotation_matrix(conjugate(root_rotation)), transform.translation) *
                         root_scale,
                     conjugate(root_rotation) * transform.rotation, transform.scale * root_scale};
    return Space{.scale = 1 / scale, .is_mirrored = is_mirrored}.local(transform, false);
}

void keep_settings(const Document& document, const ReadOptions& options, SourceFile& source) {
    for (const char* name : {"CoordAxis", "CoordAxisSign", "UpAxis", "UpAxisSign", "FrontAxis",
                             "FrontAxisSign", "TimeMode", "CustomFrameRate"})
        if (const double value = document.settings().number(name, NAN); std::isfinite(value))
            source.settings[name] = value;
    const double stated = document.settings().number("UnitScaleFactor", 1);
    if (!(stated > 0)) fail("the FBX file states a unit of {} cm", stated);
    const double unit = source.settings["UnitScaleFactor"] =
        options.metres_per_unit ? *options.metres_per_unit / metres_per_centimetre : stated;
    source.do_roots_undo_unit = do_roots_undo_unit(document, unit * metres_per_centimetre);
}

double frames_per_second(double time_mode, double custom_rate) {
    const auto mode = static_cast<std::size_t>(std::clamp(time_mode, 0.0, rate_of_time_mode.size() - 1.0));
    return mode == custom_time_mode && custom_rate >= 1 && custom_rate <= 1000 ? custom_rate
                                                                               : rate_of_time_mode[mode];
}

double frames_per_second(const SourceFile& source) {
    return frames_per_second(setting_of(source, "TimeMode", 0), setting_of(source, "CustomFrameRate", 0));
}

Space space_of(const SourceFile& source) {
    Space space{.scale = setting_of(source, "UnitScaleFactor", 1) * metres_per_centimetre};
    if (source.do_roots_undo_unit) space = {.scale = 1, .root_scale = 1 / space.scale};
    const Mat4 axes = gltf_from_file_axes(source);
    space.is_mirrored = determinant(axes) < 0;
    space.root_rotation = decompose(axes * scale_matrix({space.is_mirrored ? -1.0 : 1.0, 1, 1})).rotation;
    return space;
}

} // namespace morphkit::fbx
