#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/generator/blend.hpp"

// Parts are modelled at default proportions, in millimetres, with y = 0 at the eyes and z = 0 at the ears.
namespace morphkit::sample {

enum class Finish { skin, lips, mouth, hair, lashes, sclera, iris, pupil, teeth, gums, tongue };
enum class Tissue { skin, eyeball, bone, tongue };

/// A point, and what the shapes need to know about it.
struct Vertex {
    Vec3d at;
    double u = 0, v = 0;
    Tissue tissue = Tissue::skin;
    double lower = 0;   ///< 0 above the lips' parting and 1 below, blending around the corners.
    double jaw = 0;     ///< The share of the jaw's motion that it takes.
    double closing = 0; ///< Radians about the eye that shut the lid: positive above, negative below.
    double slack = 1;   ///< 0 on the rim of a lid, which must stay on the eyeball.
    double head = 1;    ///< The head joint's weight. The rest is the neck's.
    double shade = 1;   ///< The light that reaches it, as between two teeth.
    Vec3d fitted;       ///< `at` with the head's proportions applied. It is set last.
};

/// Vertex indices that run clockwise, seen from outside.
using Loop = std::vector<std::uint32_t>;

struct Part {
    std::string name;
    std::vector<Vertex> vertices;
    std::map<Finish, std::vector<std::uint32_t>> triangles;
};

std::uint32_t add_vertex(Part& part, const Vertex& vertex);

/// A loop of new vertices: `make(k)` for each k below `count`.
template <typename Make>
Loop add_loop(Part& part, std::size_t count, Make make) {
    Loop loop;
    for (std::size_t k = 0; k < count; ++k) loop.push_back(add_vertex(part, make(k)));
    return loop;
}

/// The corners run anticlockwise. Two that are the same vertex make it a triangle.
void add_quad(Part& part, std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d, Finish finish);

/// Joins two rows that run from left to right.
void add_strip(Part& part, const Loop& above, const Loop& below, Finish finish);

/// Joins a loop to the next one inside it, and returns that one.
Loop bridge(Part& part, const Loop& outer, const Loop& inner, Finish finish);

void cap(Part& part, const Loop& loop, const Vertex& centre, Finish finish);

/// Adds `left` and its mirror image.
void add_pair(Part& part, const Part& left);

/// Texture coordinates as seen from the front, for a part that has none of its own.
void project_uvs(Part& part);

} // namespace morphkit::sample
