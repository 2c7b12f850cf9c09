#include <cmath>

#include <doctest/doctest.h>

#include "model/rig/curves.hpp"
#include "model/rig/thinning.hpp"

using namespace morphkit;

TEST_CASE("thinning drops most keys and stays within its tolerance of them all") {
    Channel dense{.width = 2};
    for (int key = 0; key < 2000; ++key) {
        dense.times.push_back(static_cast<float>(key) / 100);
        dense.values.insert(dense.values.end(), {std::sin(dense.times.back()), key == 777 ? 1.0F : 0.0F});
    }
    Channel thin = dense;
    thin_keys(thin, 1e-3);
    CHECK(thin.times.size() < 300);
    float worst = 0;
    for (std::size_t i = 0; i < dense.values.size(); ++i)
        worst = std::max(worst, std::abs(sample_channel(thin, dense.times[i / 2])[i % 2] - dense.values[i]));
    CHECK(worst <= 1.001e-3);
}

TEST_CASE("a steady turn needs only its ends") {
    Channel turn{.property = Property::rotation, .width = 4};
    for (int key = 0; key <= 10; ++key) {
        turn.times.push_back(static_cast<float>(key) / 10);
        turn.values.insert(turn.values.end(),
                           {0, std::sin(turn.times.back()), 0, std::cos(turn.times.back())});
    }
    thin_keys(turn, 1e-5);
    CHECK(turn.times == std::vector<float>{0, 1});
}
