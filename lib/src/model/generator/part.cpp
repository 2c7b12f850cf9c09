#include "model/generator/part.hpp"

#include "base/geometry/bounds.hpp"
#include "base/geometry/transform.hpp"

namespace morphkit::sample {

std::uint32_t add_vertex(Part& part, const Vertex& vertex) {
    part.vertices.push_back(vertex);
    return static_cast<std::uint32_t>(part.vertices.size() - 1);
}

void add_quad(Part& part, std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d, Finish finish) {
    const auto add_triangle = [&](std::uint32_t first, std::uint32_t second, std::uint32_t third) {
        if (first == second || second == third || third == first) return;
        part.triangles[finish].insert(part.triangles[finish].end(), {first, second, third});
    };
    const auto diagonal = [&](std::uint32_t from, std::uint32_t to) {
        return length(part.vertices[from].at - part.vertices[to].at);
    };
    // The shorter diagonal keeps the mesh symmetric. The margin keeps rounding from deciding a tie.
    if (diagonal(a, c) < diagonal(b, d) + 1e-6) {
        add_triangle(a, b, c);
        add_triangle(a, c, d);
    } else {
        add_triangle(a, b, d);
        add_triangle(b, c, d);
    }
}

void add_strip(Part& part, const Loop& above, const Loop& below, Finish finish) {
    for (std::size_t k = 0; k + 1 < above.size(); ++k)
        add_quad(part, above[k + 1], above[k], below[k], below[k + 1], finish);
}

Loop bridge(Part& part, const Loop& outer, const Loop& inner, Finish finish) {
    add_strip(part, outer, inner, finish);
    add_quad(part, outer.front(), outer.back(), inner.back(), inner.front(), finish);
    return inner;
}

void cap(Part& part, const Loop& loop, const Vertex& centre, Finish finish) {
    bridge(part, loop, Loop(loop.size(), add_vertex(part, centre)), finish);
}

void add_pair(Part& part, const Part& left) {
    for (const bool is_mirror : {false, true}) {
        const auto first = static_cast<std::uint32_t>(part.vertices.size());
        for (Vertex vertex : left.vertices) {
            if (is_mirror) {
                vertex.at = mirrored(vertex.at);
                vertex.u = 1 - vertex.u;
            }
            add_vertex(part, vertex);
        }
        for (const auto& [finish, corners] : left.triangles)
            for (std::size_t i = 0; i < corners.size(); ++i)
                part.triangles[finish].push_back(first + corners[is_mirror ? corners.size() - 1 - i : i]);
    }
}

void project_uvs(Part& part) {
    Bounds bounds;
    for (const Vertex& vertex : part.vertices) bounds.add(to_float(vertex.at));
    for (Vertex& vertex : part.vertices) {
        vertex.u = (vertex.at.x - bounds.min.x) / bounds.size().x;
        vertex.v = (bounds.max.y - vertex.at.y) / bounds.size().y;
    }
}

} // namespace morphkit::sample
