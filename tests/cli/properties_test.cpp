#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "base/geometry/transform.hpp"
#include "generator/faults.hpp"
#include "model/generator/head.hpp"
#include "model/rig/shapes.hpp"
#include "morphkit/io.hpp"
#include "support/assets.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

void shuffle_vertices(Mesh& mesh, std::mt19937& random) {
    for (std::size_t s = 0; s < mesh.vertex_sets.size(); ++s) {
        std::vector<std::uint32_t> order(mesh.vertex_sets[s].positions.size()), place_of(order.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::shuffle(order, random);
        for (std::uint32_t i = 0; i < order.size(); ++i) place_of[order[i]] = i;
        mesh.vertex_sets[s] = select_vertices(mesh.vertex_sets[s], order);
        for (Primitive& primitive : mesh.primitives)
            for (std::uint32_t& index : primitive.indices)
                if (primitive.vertex_set == s) index = place_of[index];
    }
}

} // namespace

TEST_CASE("a random rig reads back as it was written") {
    const Scratch scratch;
    for (unsigned seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        const Asset written = random_rig(seed);
        const fs::path path = scratch / (seed % 2 == 0 ? "rig.glb" : "rig.gltf");
        write_asset(written, path);
        const Asset read = read_asset(path).asset;
        CHECK(read.nodes == written.nodes);
        CHECK(read.meshes == written.meshes);
        write_asset(read, path);
        CHECK(read_asset(path).asset == read);
    }
}

TEST_CASE("findings do not change with scale, rotation, vertex order or mesh names") {
    ValidateOptions options;
    for (const char* rule : {"rig/scale", "rig/orientation"}) options.rules[rule].is_enabled = false;
    for (unsigned seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        const auto signed_unit = [&] { return double(random() % 2001) / 1000 - 1; };
        Asset rig = head();
        if (seed % 3 != 0) sample::add_faults(rig);
        const std::string before = faults_of(rig, options);
        CHECK(before.empty() == (seed % 3 == 0));

        for (Mesh& mesh : rig.meshes) shuffle_vertices(mesh, random);
        // Names that mislead are a harder case than none.
        for (Mesh& mesh : rig.meshes) std::swap(mesh.name, rig.meshes[random() % rig.meshes.size()].name);
        for (Node& node : rig.nodes)
            if (node.mesh != none) node.name = rig.meshes[node.mesh].name;
        const double scale = std::pow(10, 2 * signed_unit());
        const Vec3d offset{signed_unit(), signed_unit(), signed_unit()},
            axis{signed_unit(), signed_unit(), 0.3};
        place(rig, {offset * scale, axis_angle(axis, 3 * signed_unit()), {scale, scale, scale}});
        CHECK(faults_of(rig, options) == before);
    }
}

TEST_CASE("every command's output is the same for any --jobs") {
    const Scratch scratch;
    scratch.write("take.csv", "time,jawOpen,mouthSmileLeft,HeadYaw\n0,0,0,0\n0.4,1,0.2,0.1\n1,0.3,1,0\n");
    fs::copy(source_path("samples"), scratch.path());
    const Run run = run_shell(R"(
        for jobs in 1 5; do
            mkdir $jobs && cd $jobs
            while read -r line; do morphkit $line --jobs $jobs --format json; [ $? -lt 2 ] || exit; done > printed <<END
                convert ../head.fbx -o converted.glb
                validate ../faulty.glb --take ../take.csv
                fix ../faulty.glb --unsafe --visemes -o fixed.glb
                animate ../head.glb ../take.csv -o talking.glb
                retarget --from ../head.glb --to ../faulty.glb --method fit -o retargeted.glb
                bones talking.glb --count 8 --correctives 1 -o hybrid.glb
                audit talking.glb
                compress talking.glb -o small.glb
                pose talking.glb --clip take -o take.pc2
                solve ../head.glb take.pc2 -o solved.glb
                preview ../faulty.glb -o page.html
                diff ../head.glb ../faulty.glb -o changes.png
END
            cd ..
        done
        diff -rq 1 5)",
                              scratch.path());
    CHECK_MESSAGE(run.status == 0, run.out, run.err);
}
