// The two rows of teeth with their gums, and the tongue.
#include "model/generator/parts.hpp"

namespace morphkit::sample {
namespace {

constexpr double bite_y = -68.5;
constexpr double crown_height = 11;

struct Tooth {
    double end; ///< Along the arch.
    double thickness;
    double edge;  ///< How far short of the bite it stops.
    double point; ///< How far its corners are rounded back from that.
};

constexpr Tooth upper_row[] = {{0.34, 2, 0, 0.5},    {0.61, 2, 0.7, 0.9},   {0.88, 3, 0.1, 1.8},
                               {1.1, 5.5, 0.6, 1.3}, {1.32, 6.5, 0.6, 1.2}, {1.6, 8, 0.6, 0.8}};
constexpr Tooth lower_row[] = {{0.23, 2, 0, 0.3},     {0.48, 2, 0.1, 0.4}, {0.76, 3, 0, 1.3},
                               {1.02, 5.5, 0.4, 1.2}, {1.28, 6.5, 0.4, 1}, {1.6, 8, 0.4, 0.8}};

/// `along` is an angle from the midline, `inward` is behind the teeth's faces and `root` away from the bite.
Vertex arch_vertex(bool is_lower, double along, double inward, double root) {
    const double behind = inward + (is_lower ? 2.2 : 0);
    return {.at = {(25 - behind) * std::sin(along), bite_y + (is_lower ? -root : root),
                   48 + (35.5 - behind) * std::cos(along)},
            .tissue = Tissue::bone,
            .jaw = is_lower ? 1.0 : 0.0};
}

void add_tooth(Part& part, bool is_lower, double from, const Tooth& tooth) {
    const auto add_section = [&](double root, double width, double inset, double rounding, double shade) {
        /// Around the tooth: along the arch from its middle, and inward.
        const std::pair<double, double> outline[] = {
            {-1, 0.9}, {-0.5, 0}, {0.5, 0}, {1, 0.9}, {0.9, tooth.thickness}, {-0.9, tooth.thickness}};
        Loop loop = add_loop(part, std::size(outline), [&](std::size_t k) {
            const auto [aside, inward] = outline[k];
            Vertex vertex = arch_vertex(is_lower, mix(from, tooth.end, 0.5 + 0.5 * width * aside),
                                        inward + inset, root + rounding * aside * aside);
            vertex.shade = inward > 0 ? 0.6 * shade : shade;
            return vertex;
        });
        if (is_lower) std::ranges::reverse(loop);
        return loop;
    };
    const Loop neck = add_section(crown_height, 0.9, 0.5, 0, 0.7),
               waist = add_section(tooth.edge + 2.4, 1.02, 0, 0, 1),
               edge = add_section(tooth.edge, 0.92, 0.2, tooth.point, 0.9);
    bridge(part, bridge(part, neck, waist, Finish::teeth), edge, Finish::teeth);
    add_quad(part, edge[3], edge[2], edge[1], edge[0], Finish::teeth);
    add_quad(part, edge[5], edge[4], edge[3], edge[0], Finish::teeth);
}

void add_gums(Part& part, bool is_lower) {
    constexpr std::size_t sections = 15;
    /// Across the gum, from its front to its back: inward, and away from the bite.
    constexpr std::pair<double, double> outline[] = {{2.5, 15}, {-0.1, 11.5}, {1, 6.5}, {8, 8.2}, {13, 15}};
    Loop last;
    for (const auto& point : outline) {
        const Loop row = add_loop(part, sections, [&](std::size_t k) {
            const double along = mix(-1.7, 1.7, static_cast<double>(k) / (sections - 1));
            return arch_vertex(is_lower, is_lower ? -along : along, point.first, point.second);
        });
        add_strip(part, last, row, Finish::gums);
        last = row;
    }
}

} // namespace

Part make_teeth(bool is_lower) {
    Part left;
    double from = 0;
    for (const Tooth& tooth : is_lower ? lower_row : upper_row) {
        add_tooth(left, is_lower, from, tooth);
        from = tooth.end;
    }
    Part teeth{.name = is_lower ? "LowerTeeth" : "UpperTeeth"};
    add_pair(teeth, left);
    add_gums(teeth, is_lower);
    project_uvs(teeth);
    return teeth;
}

Part make_tongue() {
    struct Section {
        double z, y, half_width, half_height;
    };
    constexpr Section sections[] = {{30, -78, 12, 5},   {40, -73, 15, 6},     {50, -71.5, 15, 5},
                                    {58, -71.5, 14, 4}, {65, -71.5, 13, 3.4}, {71, -71.5, 11, 2.9},
                                    {75, -71.5, 7, 2.1}};
    constexpr std::size_t segments = 12;
    const auto tongue_vertex = [](Vec3d at) { return Vertex{.at = at, .tissue = Tissue::tongue, .jaw = 1}; };
    Part tongue{.name = "Tongue"};
    Loop last;
    for (const Section& section : sections) {
        const Loop loop = add_loop(tongue, segments, [&](std::size_t k) {
            const double around = 2 * pi * static_cast<double>(k) / segments;
            const double groove = k == 0 ? 0.7 : 1;
            Vertex vertex =
                tongue_vertex({section.half_width * std::sin(around),
                               section.y + groove * section.half_height * std::cos(around), section.z});
            vertex.shade = groove * mix(0.45, 1.0, ramp(std::cos(around), -0.6, 0.8));
            return vertex;
        });
        if (last.empty())
            cap(tongue, {loop.rbegin(), loop.rend()}, tongue_vertex({0, -80, 27}), Finish::tongue);
        else
            bridge(tongue, last, loop, Finish::tongue);
        last = loop;
    }
    cap(tongue, last, tongue_vertex({0, -71.5, 77}), Finish::tongue);
    project_uvs(tongue);
    return tongue;
}

} // namespace morphkit::sample
