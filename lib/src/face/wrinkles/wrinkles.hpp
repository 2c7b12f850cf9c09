#pragma once

#include "draw/uv_layout.hpp"
#include "face/wrinkles/creases.hpp"
#include "face/wrinkles/expressions.hpp"
#include "morphkit/io.hpp"
#include "morphkit/wrinkle_options.hpp"

namespace morphkit {

/// How one pose wrinkles the skin.
struct Relief {
    SkinStrain strain;
    std::vector<float> depths; ///< For each crease point.
};

/// The lines of one face, and how deep any pose makes them. Threads may share one.
class Wrinkles {
public:
    /// The asset must outlive it. `other_poses` are positions that its shapes cannot make, such as those of
    /// joints or a cache. Throws `Error`.
    Wrinkles(const Asset& asset, const FaceHints& hints, const WrinkleOptions& options,
             std::span<const std::vector<Vec3>> other_poses = {});
    Wrinkles(const Wrinkles&) = delete;
    Wrinkles& operator=(const Wrinkles&) = delete;

    const WrinkleOptions& options() const { return options_; }
    const Face& face() const { return face_; }
    const SoftSkin& skin() const { return skin_; }
    const Creases& creases() const { return creases_; }
    const std::vector<Fold>& folds() const { return folds_; } ///< A crease's family is an index here.
    std::vector<Note> notes() const;

    Relief relief(std::span<const Vec3> posed) const;
    Relief relief(const SliderGroup& group) const { return relief(positions_under(face_, group)); }

    /// On the welded skin.
    SurfacePoint place_of(const TrianglePoint& point) const;

    /// The gradient of the relief's height, for a pixel or texel that is `blur_m` wide.
    Vec3 slope(const Relief& relief, const TrianglePoint& point, float blur_m) const;

private:
    WrinkleOptions options_;
    Face face_;
    SoftSkin skin_;
    Creases creases_;
    std::vector<Fold> folds_;
    float depth_;
};

} // namespace morphkit
