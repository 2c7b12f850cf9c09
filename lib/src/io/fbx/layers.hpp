#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/fbx/curves.hpp"

namespace morphkit::fbx {

/// The animation layers of one take, which together give each property its value.
class Layers {
public:
    Layers(const Document& document, const Object& stack);

    struct Layer {
        enum class Blend { add, replace, mix };
        Blend blend = Blend::add;
        bool composes_rotation = true;
        bool multiplies_scale = true;
        Track weight_percent;
    };

    /// One property's tracks, from the lowest layer up.
    struct Animated {
        std::vector<std::pair<const Layer*, Track>> tracks;
        bool starts_at_base = false;

        Vec3d plain_at(double time, Vec3d rest) const;
        Vec3d scale_at(double time, Vec3d rest) const;
        Quat rotation_at(double time, Vec3d rest_degrees, int order) const;
        void list_curves(std::vector<const Curve*>& curves) const;
    };

    /// Reads the curves. There are no tracks if the take leaves the property alone.
    Animated animated(const Object& owner, std::string_view property, Vec3d rest) const;

    /// How many layers have curves.
    std::size_t used_count() const { return used_count_; }

private:
    const Document& document_;
    std::vector<Layer> layers_;
    std::map<const Object*, std::size_t> layer_of_curve_node_;
    std::size_t used_count_ = 0;
};

} // namespace morphkit::fbx
