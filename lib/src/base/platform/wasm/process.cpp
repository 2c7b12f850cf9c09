// A module has one thread and no children. The host runs a second instance, which gets all of its input at
// the start and gives all of its output at the end.
#include "base/platform/process.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include <nlohmann/json.hpp>

#include "base/platform/wasm/imports.hpp"

namespace morphkit {

struct Process::State {
    ProcessCall call;
    std::string input;
    std::optional<int> number;
    std::optional<ProcessEnding> ending;

    void start(bool has_company) {
        if (number || ending) return;
        const nlohmann::json json({{"program", call.program},
                                   {"arguments", call.arguments},
                                   {"folder", call.folder.string()},
                                   {"mostSeconds", call.most_seconds},
                                   {"hasCompany", has_company}});
        number = morphkit_start_process(json.dump().c_str(), input.data(), input.size());
    }
};

Process::Process(const ProcessCall& call) : state_(std::make_unique<State>(State{call})) {}

Process::~Process() = default;

void Process::send(std::string_view bytes) {
    state_->input += bytes;
}

bool Process::receive(std::string& bytes) {
    if (state_->ending) return false;
    state_->start(false);
    if (morphkit_has_ended(*state_->number) == 0) return true;
    std::size_t size = 0;
    char* failure = nullptr;
    char* output = morphkit_take_output(*state_->number, &size, &failure);
    if (output != nullptr) bytes.append(output, size);
    state_->ending = {output != nullptr, failure};
    std::free(output);
    std::free(failure);
    return false;
}

void Process::kill() {
    // Once it has started only the host can stop it, after `most_seconds`.
    if (!state_->number) state_->ending = {true, "was killed"};
}

ProcessEnding Process::finish() {
    std::string ignored;
    while (receive(ignored)) morphkit_wait_for_processes();
    return state_->ending.value_or(ProcessEnding{});
}

void Process::wait_for_any(std::span<Process* const> processes) {
    for (Process* process : processes) process->state_->start(processes.size() > 1);
    const auto is_running = [](const Process* process) {
        const State& state = *process->state_;
        return state.number && !state.ending && morphkit_has_ended(*state.number) == 0;
    };
    if (std::ranges::all_of(processes, is_running)) morphkit_wait_for_processes();
}

void end_with_parent() {}

void limit_own_memory(std::uint64_t bytes) {
    morphkit_limit_memory(static_cast<double>(bytes));
}

} // namespace morphkit
