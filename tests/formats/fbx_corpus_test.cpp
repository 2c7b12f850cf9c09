#include <algorithm>

#include <assimp/Importer.hpp>
#include <assimp/scene.h>
#include <doctest/doctest.h>

#include "base/core/json.hpp"
#include "base/geometry/bounds.hpp"
#include "base/geometry/transform.hpp"
#include "io/points.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/flat_rig.hpp"
#include "model/rig/shapes.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

float farthest(const std::vector<Vec3>& from, const std::vector<Vec3>& to) {
    float worst = 0;
    // At most about 300 points, since the search is quadratic.
    for (std::size_t i = 0; i < from.size(); i += from.size() / 300 + 1) {
        float nearest = Bounds::far;
        for (const Vec3 point : to) nearest = std::min(nearest, dot(point - from[i], point - from[i]));
        worst = std::max(worst, nearest);
    }
    return std::sqrt(worst);
}

std::vector<Vec3> drawn(const Asset& asset, const Pose& pose) {
    const std::vector<Mat4> world = world_matrices(asset, pose);
    std::vector<Vec3> points;
    for (const int node : drawn_nodes(asset))
        for (const VertexSet& set : asset.meshes[asset.nodes[node].mesh].vertex_sets)
            std::ranges::copy(
                posed_positions(set, pose.weights[node], VertexMatrices(asset, world, node, set)),
                std::back_inserter(points));
    return points;
}

/// Figures that no merging or reordering of vertices changes.
struct Totals {
    std::size_t triangles = 0;
    Bounds bounds;
    std::vector<float> peaks; ///< Of each shape that moves, sorted.
};

} // namespace

TEST_SUITE("corpus") {
    TEST_CASE("FBX files play as the programs that made them exported them") {
        const fs::path folder = corpus_path("fbx/frames");
        const Json frames = parse_json(read_text(folder / "frames.json"));
        REQUIRE(!frames.empty());
        for (const Json& frame : frames) {
            const Asset asset = read_asset(folder / frame.value("fbx", "")).asset;
            const auto clip = std::ranges::find(asset.clips, frame.value("clip", ""), &Clip::name);
            const std::vector<Vec3> ours =
                drawn(asset, clip == asset.clips.end() ? default_pose(asset)
                                                       : pose_at(asset, *clip, frame.value("seconds", 0.0)));
            std::vector<Vec3> theirs = read_points(folder / frame.value("obj", ""));
            for (Vec3& p : theirs)
                p = (frame["up"] == "z" ? Vec3{p.x, p.z, -p.y} : p) * frame.value("metresPerUnit", 1.0F);
            CHECK_MESSAGE(std::max(farthest(ours, theirs), farthest(theirs, ours)) <
                              2e-4 * length(bounds_of(theirs).size()),
                          frame.value("obj", ""));
        }
    }

    TEST_CASE("Assimp finds the same triangles, vertices and shapes in real FBX rigs") {
        for (const char* name : {"fbx/facecap/head.fbx", "fbx/rocketbox/female.fbx"}) {
            INFO(name);
            Assimp::Importer importer;
            const aiScene* scene = importer.ReadFile(corpus_path(name).string(), 0);
            REQUIRE(scene != nullptr);
            // With a unit of one, both are in the file's own numbers.
            const Asset asset = read_asset(corpus_path(name), {.metres_per_unit = 1}).asset;
            Totals ours, theirs;
            for (const Mesh& mesh : asset.meshes)
                for (const Primitive& primitive : mesh.primitives) {
                    const VertexSet& set = mesh.vertex_sets[primitive.vertex_set];
                    ours.triangles += primitive.indices.size() / 3;
                    for (const Vec3 position : set.positions) ours.bounds.add(position);
                    for (const Shape& shape : set.shapes) ours.peaks.push_back(largest_delta(shape));
                }
            for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
                theirs.triangles += mesh->mNumVertices - 2 * mesh->mNumFaces;
                for (const aiVector3D& p : std::span(mesh->mVertices, mesh->mNumVertices))
                    theirs.bounds.add({p.x, p.y, p.z});
                for (const aiAnimMesh* shape : std::span(mesh->mAnimMeshes, mesh->mNumAnimMeshes)) {
                    float& peak = theirs.peaks.emplace_back();
                    for (unsigned v = 0; v < mesh->mNumVertices; ++v)
                        peak = std::max(peak, (shape->mVertices[v] - mesh->mVertices[v]).Length());
                }
            }
            CHECK(ours.triangles == theirs.triangles);
            CHECK(length(ours.bounds.min - theirs.bounds.min) + length(ours.bounds.max - theirs.bounds.max) <
                  1e-3);
            REQUIRE(ours.peaks.size() == theirs.peaks.size());
            std::ranges::sort(ours.peaks);
            std::ranges::sort(theirs.peaks);
            for (std::size_t i = 0; i < ours.peaks.size(); ++i)
                CHECK(std::abs(ours.peaks[i] - theirs.peaks[i]) < 1e-3);
        }
    }

    TEST_CASE("real FBX files keep their shapes and in-betweens") {
        for (const auto& [name, count] : {std::pair{"blender_279_shape_weights_7400_binary", 1U},
                                          {"blender_293_barbarian_7400_binary", 3U},
                                          {"maya_blend_shape_cube_7100_binary", 2U},
                                          {"maya_blend_shape_cube_7700_ascii", 2U},
                                          {"synthetic_blend_order_7500_ascii", 5U}}) {
            const fs::path path = corpus_path("fbx/small") / (std::string(name) + ".fbx");
            const auto moves = [](const FlatShape& shape) { return largest_delta(shape.deltas) > 0; };
            CHECK_MESSAGE(std::ranges::count_if(flatten(read_asset(path).asset).shapes, moves) == count,
                          path);
        }
        const std::vector<Target> targets =
            read_asset(corpus_path("fbx/rokoko/newton.FBX")).asset.meshes.at(0).targets;
        REQUIRE(targets.size() == 53);
        CHECK(targets.at(targets.back().in_between_of).name == "tongueOut");
        std::vector<float> weights(targets.size());
        weights[targets.back().in_between_of] = targets.back().in_between_at;
        apply_in_betweens(targets, weights);
        CHECK(weights.back() == 1);
    }
}
