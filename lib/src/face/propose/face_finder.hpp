#pragma once

#include "face/face.hpp"
#include "face/propose/sighting.hpp"
#include "face/trace/skin.hpp"

namespace morphkit {

/// A proposal, what was traced there, and how far that can be trusted.
struct Candidate {
    Proposal proposal;
    Anatomy anatomy; ///< With its skin measured.
    Confidence confidence;
};

/// A firm proposal of the same face, for the head once its mesh has changed, or for another LOD.
Proposal proposal_from(const Anatomy& face);

/// Finds the face of a head by its geometry and its looks. Shapes that it has are no more than one proposal
/// of where it is.
class FaceFinder {
public:
    /// The head must outlive this.
    explicit FaceFinder(const Face& head);

    /// In world space, with every seam shut.
    const WeldedMesh& mesh() const { return mesh_; }

    std::optional<Candidate> trace(const Proposal& proposal) const;
    /// `model` is a measured face to compare the head's relief with.
    std::optional<Candidate> search(const Anatomy& model) const;

private:
    std::optional<Candidate> trace(const Proposal& proposal, const Landmarks& given) const;
    void consider(const Proposal& proposal, int least_openings, std::optional<Candidate>& best) const;
    std::optional<Candidate> search_unaided(const Anatomy& model) const;
    Candidate levelled(Candidate found) const;
    std::optional<Candidate> with_sighting(std::optional<Candidate> best, std::span<const Placement> places,
                                           const Anatomy& model) const;
    std::optional<Sighting> sight(std::span<const Placement> places,
                                  const std::optional<Candidate>& found) const;
    Landmarks moved_landmarks(const std::optional<Candidate>& found) const;

    const Face* head_;
    FaceShapes shapes_;
    std::vector<Seam> seams_;
    WeldedMesh mesh_;
};

} // namespace morphkit
