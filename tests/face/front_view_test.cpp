#include <doctest/doctest.h>

#include <numeric>

#include "face/face.hpp"
#include "face/measure/front_view.hpp"
#include "face/measure/suspect_tiles.hpp"
#include "model/generator/head.hpp"

using namespace morphkit;

TEST_CASE("a front view sees what a ray does") {
    const Asset asset = sample::make_head();
    const Face face = whole_asset_face(asset);
    const FaceFrame& frame = face.anatomy.value().frame;
    const FrontView view(frame, face.rig.positions, face.rig.triangles);
    int hits = 0, mismatches = 0;
    for (int column = -60; column <= 60; ++column)
        for (int row = -90; row <= 60; ++row)
            for (const float from_z : {4.0F, -0.5F}) {
                const Vec3 from{0.0301F * float(column) + 0.001F, 0.0403F * float(row), from_z};
                const auto seen = view.look(from.x, from.y, from.z);
                const auto hit = view.tree().cast(frame.to_world(from), -frame.forward);
                hits += hit.has_value();
                mismatches += seen && hit ? seen->is_front != hit->is_front ||
                                                length(seen->point.in(face.rig.positions) -
                                                       hit->point.in(face.rig.positions)) > 1e-5F
                                          : seen.has_value() != hit.has_value();
            }
    CHECK(hits > 5000);
    CHECK(mismatches == 0);
}

TEST_CASE("no ray of a front view slips between two triangles, however far from the head") {
    for (const float x : {0.0F, 100.0F}) {
        const std::vector<Vec3> square{{x, 0, 0}, {x + 1, 0, 0}, {x + 1, 1, 0}, {x, 1, 0}};
        const FrontView view(square, std::vector<std::uint32_t>{0, 1, 2, 0, 2, 3});
        for (int i = 0; i <= 64; ++i) CHECK(view.look(x + float(i) / 64, float(i) / 64).value().is_front);
        CHECK_FALSE(view.look(x - 0.01F, 0.5F));
    }
}

TEST_CASE(
    "suspect tiles hold every sample at which the inner surface is in front, as a full drawing has it") {
    constexpr std::uint32_t side = SuspectTiles::side_px, across = 40;
    std::vector<Vec3> points;
    std::array<std::vector<std::uint32_t>, 2> surfaces;
    for (std::size_t s = 0; s < 2; ++s)
        for (std::uint32_t row = 0; row < across; ++row)
            for (std::uint32_t column = 0; column < across; ++column) {
                const float x = 4.3F * float(column) - 3 + float(s), y = 4.3F * float(row) - 3;
                const auto v = static_cast<std::uint32_t>(points.size());
                points.push_back({x, y, s == 0 ? 10 * std::sin(x / 9) * std::sin(y / 13) : 8});
                if (row > 0 && column > 0)
                    surfaces[s].insert(surfaces[s].end(),
                                       {v, v - 1, v - across, v - 1, v - across - 1, v - across});
            }
    std::vector<std::uint32_t> all(surfaces[0].size() / 3);
    std::iota(all.begin(), all.end(), 0U);
    Coverage inner(side), cover(side), some_inner(side), some_cover(side);
    rasterise(points, surfaces[0], all, inner);
    rasterise(points, surfaces[1], all, cover);
    std::size_t in_front = 0, found = 0;
    for (std::size_t at = 0; at < inner.depths.size(); ++at) in_front += inner.depths[at] > cover.depths[at];

    SuspectTiles tiles(points, surfaces[0], surfaces[1]);
    CHECK_FALSE(tiles.find([](std::size_t) { return false; }));
    REQUIRE(tiles.find([](std::size_t) { return true; }));
    const std::vector<std::uint32_t> samples = tiles.draw(some_inner, some_cover);
    for (const std::uint32_t at : samples)
        found += some_inner.depths[at] > some_cover.depths[at] &&
                 some_inner.triangles[at] == inner.triangles[at] &&
                 some_cover.triangles[at] == cover.triangles[at];
    CHECK(in_front > 500);
    CHECK(found == in_front);
    CHECK(samples.size() < side * side / 3);
}
