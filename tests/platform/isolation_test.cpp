#include <csignal>

#include <doctest/doctest.h>
#include <unistd.h>

#include "base/core/fail.hpp"
#include "base/platform/isolation.hpp"
#include "base/platform/programs.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

std::vector<JobOutcome> outcomes_of(const std::vector<std::string>& requests, const IsolationLimits& limits) {
    std::vector<JobOutcome> outcomes(requests.size());
    run_isolated(limits, {{"--test-case=the worker", "--no-skip", "--quiet"},
                          std::string(300'000, 'y'), // More than a pipe holds.
                          requests,
                          [&](std::size_t i, JobOutcome outcome) { outcomes[i] = std::move(outcome); }});
    return outcomes;
}

std::string do_as_asked(const std::string& briefing, const std::string& request, const SayStage& say) {
    say("working");
    std::signal(SIGSEGV, SIG_DFL);
    if (request == "crash") std::raise(SIGSEGV);
    if (request == "hang") pause();
    if (request == "throw") fail("no good");
    if (request == "eat") return std::string(std::size_t{3} << 30U, 'x').substr(0, 1);
    if (request == "name") return std::to_string(getpid());
    std::fputs("a remark\n", stderr);
    return briefing;
}

} // namespace

// The other tests here start this program again to run it.
TEST_CASE("the worker" * doctest::skip()) {
    serve_jobs([](const std::string& briefing) -> DoJob { return std::bind_front(do_as_asked, briefing); });
}

TEST_CASE("a job that crashes, hangs or throws fails alone") {
    const auto outcomes =
        outcomes_of({"echo", "crash", "hang", "throw", "echo"}, {.processes = 3, .seconds = 5});
    CHECK(contains(outcomes[1].failure.value().what(), "crashed (Segmentation fault)"));
    CHECK(contains(outcomes[2].failure.value().what(), "IsolationLimits::seconds"));
    CHECK(contains(outcomes[3].failure.value().what(), "no good"));
    CHECK(outcomes[2].failure.value().code() == ErrorCode::timeout);
    for (const std::size_t i : {0, 4}) {
        CHECK(!outcomes[i].failure);
        CHECK(outcomes[i].result.size() == 300'000);
        CHECK(outcomes[i].remarks == "a remark\n");
    }
}

TEST_CASE("a worker takes job after job, until one fails") {
    const auto outcomes = outcomes_of({"name", "name", "throw", "name"}, {});
    CHECK(outcomes[0].result == outcomes[1].result);
    CHECK(std::stoi(outcomes[3].result) != std::stoi(outcomes[0].result));
}

#if __has_include(<sys/single_threaded.h>)
// Only a process that has started no thread may fork, so the next test runs this one by itself.
TEST_CASE("the caller of forks" * doctest::skip()) {
    const auto serve = [] {
        serve_jobs(
            [](const std::string& briefing) -> DoJob { return std::bind_front(do_as_asked, briefing); });
    };
    std::vector<std::string> endings(4);
    const auto finished = [&](std::size_t i, const JobOutcome& outcome) {
        endings[i] = outcome.failure ? outcome.failure->what() : outcome.result;
    };
    // A program that was started with these arguments would serve nothing.
    run_isolated({.processes = 2},
                 {{"--version"}, "hello", {"echo", "crash", "echo", "echo"}, finished, {}, serve});
    CHECK(endings ==
          std::vector<std::string>{"hello", "its process crashed (Segmentation fault)", "hello", "hello"});
}

TEST_CASE("forked workers take jobs, and one that crashes fails alone") {
    std::string output;
    CHECK(run_program({"", {"--test-case=the caller of forks", "--no-skip"}}, output).failure.empty());
    CHECK_MESSAGE(contains(output, "assertions: 1 | 1 passed"), output);
}
#endif

TEST_CASE("a job that eats memory fails alone" * doctest::skip(is_sanitized)) {
    const auto outcomes = outcomes_of({"eat", "echo"}, {.memory_bytes = 2'000'000'000});
    CHECK(contains(outcomes[0].failure.value().what(), "IsolationLimits::memory_bytes"));
    CHECK(!outcomes[1].failure);
}

TEST_CASE("another program's output and ending come back") {
    std::string output;
    CHECK(run_program({"sh", {"-c", "pwd; echo \"$0\" >&2; exit 3", "a b"}, "/"}, output).failure ==
          "ended with status 3");
    CHECK(output == "/\na b\n");
    CHECK(!run_program({"no such program"}, output).has_started);
}
