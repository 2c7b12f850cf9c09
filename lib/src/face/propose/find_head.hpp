#pragma once

#include <optional>

#include "face/face.hpp"
#include "face/propose/sighting.hpp"
#include "face/trace/traced_face.hpp"

namespace morphkit {

/// Where a face is held to be.
struct FaceGuess {
    Placement placement;
    Landmarks marks; ///< They stand in for lids and lips that cannot be traced, and veto any found elsewhere.
};

FaceGuess guess_from(const TracedFace& face);

/// Finds the face of a head by its geometry and its looks. Shapes that it has are no more than one proposal
/// of where it is.
class HeadFinder {
public:
    /// The arguments must outlive this.
    HeadFinder(const Asset& asset, const Face& head, const Landmarks& given);

    /// In world space, with every seam shut.
    const WeldedMesh& mesh() const { return mesh_; }

    std::optional<TracedFace> trace(const FaceGuess& guess) const;

    /// Of the places where a face may be, the one at which most of the lids and lips open, unless the
    /// landmark model and the surface agree on another.
    std::optional<TracedFace> search(const TracedFace& donor) const;

private:
    std::optional<Sighting> sight(std::span<const Placement> proposals,
                                  const std::optional<TracedFace>& found) const;
    std::optional<Placement> placement_by_landmarks(const TracedFace& donor,
                                                    const std::optional<Placement>& found) const;

    const Asset* asset_;
    const Face* head_;
    const Landmarks* given_;
    FaceShapes shapes_;
    std::vector<Seam> seams_;
    WeldedMesh mesh_;
};

/// How many of the two eyes and the mouth open.
int openings_of(const TracedFace& face);

} // namespace morphkit
