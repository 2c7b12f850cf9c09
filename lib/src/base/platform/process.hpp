#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace morphkit {

struct ProcessCall {
    std::string program; ///< Looked up on the PATH. Empty for the running program itself.
    std::vector<std::string> arguments;
    std::filesystem::path folder; ///< Empty for the current one.
    /// WebAssembly runs a process in the caller's stead, so there only the host can stop it. Zero for never.
    double most_seconds = 0;
    /// What the running program would go on to do under those arguments. Where it is safe, a copy of this
    /// process calls it at once, which saves loading the program again. It must not return.
    std::function<void()> shortcut;
};

struct ProcessEnding {
    bool has_started = true;
    std::string failure; ///< As it goes on from "its process", such as "crashed (...)". Empty on success.
};

/// Another process, started with no shell. Its stdout and stderr arrive as one stream. It is killed if it
/// outlives this object.
class Process {
public:
    explicit Process(const ProcessCall& call);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    /// To its stdin. What a process that has ended does not take is dropped.
    void send(std::string_view bytes);
    /// Appends what has arrived, without waiting for more. Returns false once no more can.
    bool receive(std::string& bytes);
    void kill();
    /// Closes its stdin, and waits for it.
    ProcessEnding finish();

    /// Returns when one of them may have something to receive, or after a moment.
    static void wait_for_any(std::span<Process* const> processes);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Makes this process end when the one that started it does.
void end_with_parent();

/// From here on this process's allocations fail beyond `bytes`.
void limit_own_memory(std::uint64_t bytes);

} // namespace morphkit
