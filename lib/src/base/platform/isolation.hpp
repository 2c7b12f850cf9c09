#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "morphkit/error.hpp"

// Jobs run in worker processes, so that one which crashes, hangs or eats memory fails alone. A worker is this
// program, started again or forked.
namespace morphkit {

struct IsolationLimits {
    std::size_t processes = 1;
    double seconds = 0;             ///< For each job. Zero for no limit.
    std::uint64_t memory_bytes = 0; ///< Likewise.
};

struct JobOutcome {
    std::string result;           ///< What the job returned.
    std::string remarks;          ///< What it wrote to stdout and stderr.
    std::optional<Error> failure; ///< Why it returned nothing: a crash, a limit or an exception.
};

struct IsolatedWork {
    std::vector<std::string> arguments; ///< That bring this program to call `serve_jobs`.
    std::string briefing;               ///< What all jobs share. A worker gets it once.
    std::vector<std::string> requests;  ///< One for each job.
    /// Called as each job ends.
    std::function<void(std::size_t, JobOutcome)> finished;
    /// Called many times a second, with the oldest job that still runs. May be empty.
    std::function<void(std::size_t, const std::string& stage)> waiting;
    /// Calls `serve_jobs` as those arguments would, for a worker that is a fork. May be empty.
    std::function<void()> serve;
};

/// The workers die with the caller.
void run_isolated(const IsolationLimits& limits, const IsolatedWork& work);

/// Tells the caller, in a few words on one line, what a job is doing now.
using SayStage = std::function<void(const std::string&)>;
using DoJob = std::function<std::string(const std::string& request, const SayStage&)>;

/// The worker's side, which ends the process when there is no more to do.
[[noreturn]] void serve_jobs(const std::function<DoJob(const std::string& briefing)>& prepare);

} // namespace morphkit
