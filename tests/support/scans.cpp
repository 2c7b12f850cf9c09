#include "support/scans.hpp"

#include "model/rig/pose.hpp"
#include "support/retargeting.hpp"

namespace morphkit::test {

Asset frozen(Asset head, const std::vector<std::pair<std::string, float>>& weights) {
    for (Mesh& mesh : head.meshes) {
        std::vector<float> values(mesh.targets.size());
        for (std::size_t t = 0; t < values.size(); ++t)
            for (const auto& [name, weight] : weights) values[t] += mesh.targets[t].name == name ? weight : 0;
        for (VertexSet& set : mesh.vertex_sets) set.positions = morphed_positions(set, values);
    }
    return bare(std::move(head));
}

} // namespace morphkit::test
