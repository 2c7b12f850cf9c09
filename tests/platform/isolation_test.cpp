#include <csignal>

#include <doctest/doctest.h>
#include <unistd.h>

#include "core/fail.hpp"
#include "platform/isolation.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

TEST_CASE("a job that crashes, hangs or throws fails alone") {
    const auto job = [](std::size_t i, const SayStage& say) -> std::string {
        say("working");
        if (i == 1) {
            std::signal(SIGSEGV, SIG_DFL);
            std::raise(SIGSEGV);
        }
        if (i == 2) pause();
        if (i == 3) fail("no good");
        std::fputs("a remark\n", stderr);
        return std::string(200'000, 'y'); // More than a pipe holds.
    };
    std::vector<JobOutcome> outcomes(5);
    run_isolated(5, {.processes = 3, .seconds = 2},
                 {job, [&](std::size_t i, JobOutcome outcome) { outcomes[i] = std::move(outcome); }});
    CHECK(contains(outcomes[1].failure.value().what(), "crashed (Segmentation fault)"));
    CHECK(contains(outcomes[2].failure.value().what(), "--timeout"));
    CHECK(contains(outcomes[3].failure.value().what(), "no good"));
    CHECK(outcomes[2].failure.value().code() == ErrorCode::timeout);
    for (const std::size_t i : {0, 4}) {
        CHECK(!outcomes[i].failure);
        CHECK(outcomes[i].result.size() == 200'000);
        CHECK(outcomes[i].remarks == "a remark\n");
    }
}

TEST_CASE("a job that eats memory fails alone" * doctest::skip(is_sanitized)) {
    const auto job = [](std::size_t i, const SayStage&) {
        return std::string(i == 0 ? std::size_t{3} << 30U : 1, 'x').substr(0, 1);
    };
    std::vector<JobOutcome> outcomes(2);
    run_isolated(2, {.processes = 2, .memory_bytes = 2'000'000'000},
                 {job, [&](std::size_t i, JobOutcome outcome) { outcomes[i] = std::move(outcome); }});
    CHECK(contains(outcomes[0].failure.value().what(), "--max-memory"));
    CHECK(outcomes[1].result == "x");
}
