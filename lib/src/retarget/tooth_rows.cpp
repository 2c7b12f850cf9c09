#include "retarget/tooth_rows.hpp"

#include <functional>

namespace morphkit {
namespace {

// In eye distances.
constexpr float tallest_row = 0.36F; ///< With its gums.
constexpr float front_depth = 0.2F;

struct ToothPiece {
    const Figure::Piece* piece = nullptr;
    Bounds front;
    bool has_upper = false, has_lower = false;

    bool holds_both_rows = false;
};

/// Whether the piece has a roof over a floor, with the air of the mouth between.
bool encloses_mouth(const TracedFace& head, const Figure::Piece& piece) {
    const TriangleTree tree(head.at, piece.triangles);
    Vec3 above = head.mouth() + Vec3{0.001F, 1, -0.5F};
    bool is_under_roof = false;
    while (const auto hit = tree.cast(above, {0, -1, 0})) {
        if (hit->is_front && is_under_roof) return true;
        is_under_roof = !hit->is_front;
        above.y -= hit->distance + 0.001F;
    }
    return false;
}

std::vector<ToothPiece> tooth_pieces(const TracedFace& head, std::span<const Tissue> tissues) {
    std::vector<ToothPiece> pieces;
    for (const Figure::Piece& piece : head.figure.pieces) {
        const auto has = [&](Tissue row) {
            return std::ranges::any_of(piece.vertices, [&](std::uint32_t v) { return tissues[v] == row; });
        };
        ToothPiece found{&piece, {}, has(Tissue::upper_teeth), has(Tissue::lower_teeth)};
        if (&piece == &head.figure.pieces[head.skin_piece] || !(found.has_upper || found.has_lower)) continue;
        const float front_z = bounds_at(head.at, piece.vertices).max.z;
        for (const std::uint32_t v : piece.vertices)
            if (head.at[v].z > front_z - front_depth) found.front.add(head.at[v]);
        found.holds_both_rows = found.front.size().y > 1.6F * tallest_row ||
                                (found.front.size().y > tallest_row && encloses_mouth(head, piece));
        pieces.push_back(found);
    }
    return pieces;
}

/// The front of such a piece is the two rows, and the rest joins them.
void split_piece(const TracedFace& head, const ToothPiece& teeth, std::vector<Tissue>& tissues) {
    for (const std::uint32_t v : teeth.piece->vertices) {
        const Tissue row = head.at[v].y > teeth.front.centre().y ? Tissue::upper_teeth : Tissue::lower_teeth;
        tissues[v] = head.at[v].z > teeth.front.max.z - 2 * front_depth ? row : Tissue::cavity;
    }
}

} // namespace

void mend_tooth_rows(const TracedFace& head, std::vector<Tissue>& tissues) {
    std::vector<ToothPiece> pieces = tooth_pieces(head, tissues);
    for (const ToothPiece& teeth : pieces)
        if (teeth.holds_both_rows && teeth.has_upper != teeth.has_lower &&
            teeth.front.size().x > tallest_row &&
            std::abs(teeth.front.centre().y - head.mouth().y) < tallest_row / 4)
            split_piece(head, teeth, tissues);
    std::erase_if(pieces, std::mem_fn(&ToothPiece::holds_both_rows));

    Bounds incisors;
    for (const ToothPiece& teeth : pieces)
        if (teeth.front.min.x < 0.15F && teeth.front.max.x > -0.15F) {
            incisors.add(teeth.front.min);
            incisors.add(teeth.front.max);
        }
    const bool is_one_row = std::ranges::none_of(pieces, &ToothPiece::has_upper) ||
                            std::ranges::none_of(pieces, &ToothPiece::has_lower);
    const bool is_torn = std::ranges::any_of(
        pieces, [](const ToothPiece& teeth) { return teeth.has_upper && teeth.has_lower; });
    if (pieces.size() < 2 || !(is_one_row || is_torn) || !(incisors.size().y > tallest_row)) return;
    for (const ToothPiece& teeth : pieces)
        for (const std::uint32_t v : teeth.piece->vertices)
            if (tissues[v] != Tissue::tongue)
                tissues[v] =
                    teeth.front.centre().y > incisors.centre().y ? Tissue::upper_teeth : Tissue::lower_teeth;
}

} // namespace morphkit
