#pragma once

#include "face/anatomy.hpp"

// Shapes are sculpted for the outline of a face. A squint raises the lower lid and a frown lowers the brow,
// but few rigs gather the skin beside them as the muscles do. That compression is told from the motion.
namespace morphkit {

struct MuscleSqueeze {
    std::uint32_t vertex;
    Vec3 direction; ///< Of unit length, in the world at rest.
    float compression;
};

/// The orbicularis oculi, which makes crow's feet, and the corrugator, which furrows the glabella.
class Muscles {
public:
    /// The anatomy's skin must be measured.
    Muscles(const Anatomy& anatomy, const FlatRig& rig);

    /// None at rest, or under rigid motion.
    std::vector<MuscleSqueeze> squeezes(std::span<const Vec3> posed) const;

private:
    /// How far a place has gone along a direction, as a share of what a full contraction moves it.
    struct Gauge {
        SurfacePoint place;
        Vec3 rest, per_metre;
    };
    struct Muscle {
        Gauge pull;
        std::optional<Gauge> excuse; ///< Motion either way that explains some of the pull.
        std::vector<MuscleSqueeze> at_full;
    };

    void add_orbicularis(const Anatomy& anatomy, const FlatRig& rig, std::size_t eye);
    void add_corrugator(const Anatomy& anatomy, const FlatRig& rig, float side);

    std::vector<Muscle> muscles_;
    std::vector<std::uint32_t> skull_; ///< Vertices that show how the head as a whole moves.
    std::vector<Vec3> skull_rest_;
    std::vector<float> skull_weights_;
};

} // namespace morphkit
