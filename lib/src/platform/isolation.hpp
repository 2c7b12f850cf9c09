#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "morphkit/error.hpp"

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

/// Tells the caller, in a few words on one line, what a job is doing now.
using SayStage = std::function<void(const std::string&)>;

struct IsolatedWork {
    std::function<std::string(std::size_t, const SayStage&)> job;
    /// Called in this process as each job ends.
    std::function<void(std::size_t, JobOutcome)> finished;
    /// Called in this process many times a second, with the oldest job that still runs. May be empty.
    std::function<void(std::size_t, const std::string& stage)> waiting;
};

/// Runs the job for each index below `count`, each in a process of its own, so that one which crashes, hangs
/// or eats memory fails alone. The jobs die with the caller.
///
/// A forked process has none of its parent's threads, so nothing may have called `parallel_for` yet.
void run_isolated(std::size_t count, const IsolationLimits& limits, const IsolatedWork& work);

} // namespace morphkit
