#include <doctest/doctest.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "base/core/parallel.hpp"

using namespace morphkit;

TEST_CASE("nested loops visit each index once, and the lowest failure wins") {
    std::vector<int> visits(1000);
    parallel_for(10,
                 [&](std::size_t i) { parallel_for(100, [&](std::size_t j) { ++visits[100 * i + j]; }); });
    CHECK(visits == std::vector(1000, 1));
    const auto fail_from_seven = [](std::size_t i) {
        if (i >= 7) throw std::runtime_error(std::to_string(i));
    };
    CHECK_THROWS_WITH(parallel_for(100, fail_from_seven), "7");
}
