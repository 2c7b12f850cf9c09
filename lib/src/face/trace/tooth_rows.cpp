#include "face/face_mesh.hpp"

#include <functional>

namespace morphkit {
namespace {

constexpr float tallest_row = 0.36F; ///< With its gums.
constexpr float two_rows = 0.58F;    ///< Taller than any one row.
constexpr float front_depth = 0.2F, incisor_reach = 0.15F;

struct ToothPiece {
    const Island* piece = nullptr;
    Bounds front;
    bool has_upper = false, has_lower = false;

    bool holds_both_rows = false;
};

/// Whether the piece has a roof over a floor, with the air of the mouth between.
bool encloses_mouth(const FaceMesh& mesh, Vec3 mouth, const Island& piece) {
    const TriangleTree tree(mesh.at, piece.triangles);
    constexpr Vec3 over_tongue{off_midline, 1, -0.5F};
    Vec3 above = mouth + over_tongue;
    bool is_under_roof = false;
    while (const auto hit = tree.cast(above, {0, -1, 0})) {
        if (hit->is_front && is_under_roof) return true;
        is_under_roof = !hit->is_front;
        above.y -= hit->distance + off_midline;
    }
    return false;
}

std::vector<ToothPiece> tooth_pieces(const FaceMesh& mesh, const Anatomy& anatomy) {
    const std::vector<Tissue>& tissues = anatomy.tissues;
    std::vector<ToothPiece> pieces;
    for (const Island& piece : mesh.islands) {
        const auto has = [&](Tissue row) {
            return std::ranges::any_of(piece.vertices, [&](std::uint32_t v) { return tissues[v] == row; });
        };
        ToothPiece found{&piece, {}, has(Tissue::upper_teeth), has(Tissue::lower_teeth)};
        if (has(Tissue::skin) || mesh.hinted[piece.vertices[0]] || !(found.has_upper || found.has_lower))
            continue;
        const float front_z = piece.bounds.max.z;
        for (const std::uint32_t v : piece.vertices)
            if (mesh.at[v].z > front_z - front_depth) found.front.add(mesh.at[v]);
        found.holds_both_rows =
            found.front.size().y > two_rows ||
            (found.front.size().y > tallest_row && encloses_mouth(mesh, anatomy.mouth, piece));
        pieces.push_back(found);
    }
    return pieces;
}

/// The front of such a piece is the two rows, and the rest joins them.
void split_piece(const FaceMesh& mesh, const ToothPiece& teeth, std::vector<Tissue>& tissues) {
    for (const std::uint32_t v : teeth.piece->vertices) {
        const Tissue row = mesh.at[v].y > teeth.front.centre().y ? Tissue::upper_teeth : Tissue::lower_teeth;
        tissues[v] = mesh.at[v].z > teeth.front.max.z - 2 * front_depth ? row : Tissue::cavity;
    }
}

} // namespace

void mend_tooth_rows(const FaceMesh& mesh, Anatomy& anatomy) {
    std::vector<Tissue>& tissues = anatomy.tissues;
    std::vector<ToothPiece> pieces = tooth_pieces(mesh, anatomy);
    for (const ToothPiece& teeth : pieces)
        if (teeth.holds_both_rows && teeth.has_upper != teeth.has_lower &&
            teeth.front.size().x > tallest_row &&
            std::abs(teeth.front.centre().y - anatomy.mouth.y) < tallest_row / 4)
            split_piece(mesh, teeth, tissues);
    std::erase_if(pieces, std::mem_fn(&ToothPiece::holds_both_rows));

    Bounds incisors;
    for (const ToothPiece& teeth : pieces)
        if (teeth.front.min.x < incisor_reach && teeth.front.max.x > -incisor_reach) {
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
