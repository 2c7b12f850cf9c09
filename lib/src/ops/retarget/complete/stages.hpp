#pragma once

#include "ops/retarget/complete/complete.hpp"
#include "ops/retarget/complete/graft.hpp"

namespace morphkit {

/// The colours of what is added, which go with those of the head. They are linear.
class Palette {
public:
    explicit Palette(Workpiece& work);

    /// A living person's colour, as grey as the head is, and in its hue then. A statue keeps stone eyes.
    Vec3 in_style(Vec3 natural) const;

    /// The asset's material for a part of the mouth, which is added when first needed.
    int material(sample::Finish finish);

    int add_material(const std::string& name, Vec3 colour, double roughness, int texture = none);

private:
    Workpiece* work_;
    Vec3 skin_, lips_;
    bool is_unlit_ = false;
    std::map<sample::Finish, int> materials_;
};

struct Completion {
    Workpiece& work;
    Completed& done;
    Palette palette{work};
    GraftTextures textures{work};
    std::vector<Graft> grafts;
    std::vector<GraftedLidVertex> lids; ///< Their `index` is the `SurfaceEdit`'s vertex, until it commits.

    /// Sews in the last graft, which is for one of `Anatomy::outlines`, and notes where its edges now are.
    SurfaceEdit::Loop sew(std::size_t outline, const GraftRings& rings, std::size_t edge_ring);
};

/// Each returns why it could not be done, or nothing.
std::string complete_mouth(Completion& job);
std::string complete_eyes(Completion& job, bool opens_shut_eyes);

/// The landmark model may take a heavy upper lid for part of the eye. This lowers the edge to where the iris
/// begins.
void lower_lid_to_iris(const Albedo& painted, Edges& edges);

/// The picture for an eyeball whose UVs are its view from the front. It has the iris that `painted` shows
/// between the edges, if there is one.
Bitmap eyeball_texture(const Palette& palette, const std::optional<Albedo>& painted, const Edges& edges,
                       const Sphere& ball);

} // namespace morphkit
