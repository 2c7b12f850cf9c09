#pragma once

#include "face/donor_shapes.hpp"
#include "face/propose/face_finder.hpp"
#include "face/trace/skin.hpp"
#include "morphkit/retarget.hpp"
#include "ops/retarget/gradient_field.hpp"
#include "ops/retarget/grafted_lids.hpp"

namespace morphkit {

/// For each vertex of the head, its place on the donor. Absent where a match would be doubtful.
using Places = std::vector<std::optional<SurfacePoint>>;

/// How a head's vertices follow a donor's. It serves any motion of the donor, a point cache's too.
struct Correspondence {
    Places places;
    /// For each vertex, what turns a world-space motion of its place into its own.
    std::vector<Linear> transforms;

    /// World-space deltas for the head from one for each of the donor's vertices. Zero where there is no
    /// place.
    std::vector<Vec3> carry(std::span<const Vec3> donor_deltas) const;
};

/// 1 on the face, falling to 0 down the neck and behind the ears.
float share_in_face(const Anatomy& head, Vec3 place);

/// A donor and a head, measured and matched.
struct Pairing {
    std::shared_ptr<const Asset> head_asset;
    FlatRig donor_rig, head_rig;
    std::vector<DonorShape> donor_shapes, head_shapes;
    /// Both are there, or neither: meshes of one topology need not be faces.
    std::optional<Anatomy> donor, head;
    Correspondence correspondence;
    RetargetMethod method = RetargetMethod::fit;
    std::string reason; ///< Why this method, or why the pairing is poor.
    bool is_poor = false;
    std::optional<float> fit_error; ///< In eye distances.
    std::vector<GraftedLidVertex> grafted_lids;
};

struct PairingOptions {
    RetargetMethod method = RetargetMethod::automatic;
    /// A scan has a closed surface over its eyes and mouth. It can be matched, but not made to blink.
    bool needs_openings = true;
    std::optional<Proposal> known_face; ///< Spares the search.
};

/// Gives the head its anatomy, measured, unless it has one. Returns why there is none to rig, or nothing.
std::string place_face(Face& head, const FaceFinder& finder, const Face& donor,
                       const PairingOptions& options);

/// Chooses a method and matches the head to the donor, whose skin is measured. Throws `Error`.
Pairing pair_up(const Face& donor, Face head, const PairingOptions& options);

/// Places for the pieces of the head that are pieces of the donor, in whatever order and however split.
Places match_topology(const Asset& donor, const FlatRig& donor_rig, const WeldedMesh& donor_mesh,
                      const Asset& head, const FlatRig& head_rig, const WeldedMesh& head_mesh);

struct Fit {
    Places places;
    float error = 0; ///< How far the two faces lie apart once their landmarks meet: a mean, in eye distances.
    float matched = 0; ///< The share of the face that found a place.
};

/// Bends the head's skin onto the donor's.
Fit fit_faces(const Anatomy& donor, const Anatomy& head);

/// Places for the head's skin by its texture coordinates. Empty unless both use one layout.
Places match_uvs(const Asset& donor, const Asset& head, const Pairing& pairing);

} // namespace morphkit
