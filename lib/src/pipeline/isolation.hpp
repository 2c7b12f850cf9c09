#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace morphkit {

struct IsolationLimits {
    std::size_t processes = 1;
    double seconds = 0;             ///< For each job. Zero for no limit.
    std::uint64_t memory_bytes = 0; ///< Likewise.
};

struct JobOutcome {
    std::string result;  ///< What the job returned.
    std::string remarks; ///< What it wrote to stdout and stderr.
    std::string
        failure; ///< Why it returned nothing: a crash, a limit or an exception. Empty if it ended well.
};

/// Runs `job(i)` for each i below `count`, each in a process of its own, so that one which crashes, hangs or
/// eats memory fails alone. `finished` is called in this process as each ends. The jobs die with the caller.
///
/// A forked process has none of its parent's threads, so nothing may have called `parallel_for` yet.
void run_isolated(std::size_t count, const IsolationLimits& limits,
                  const std::function<std::string(std::size_t)>& job,
                  const std::function<void(std::size_t, JobOutcome)>& finished);

} // namespace morphkit
