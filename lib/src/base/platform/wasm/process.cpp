// A module has one thread and no children. The host runs a second instance, to its end, while this one waits.
#include "base/platform/process.hpp"

#include <cstdlib>
#include <optional>

#include <nlohmann/json.hpp>

#include "base/platform/wasm/imports.hpp"

namespace morphkit {

struct Process::State {
    ProcessCall call;
    std::string input;
    std::optional<ProcessEnding> ending;
};

Process::Process(const ProcessCall& call) : state_(std::make_unique<State>(State{call})) {}

Process::~Process() = default;

void Process::send(std::string_view bytes) {
    state_->input += bytes;
}

bool Process::receive(std::string& bytes) {
    if (state_->ending) return false;
    const ProcessCall& call = state_->call;
    const nlohmann::json json({{"program", call.program},
                               {"arguments", call.arguments},
                               {"folder", call.folder.string()},
                               {"mostSeconds", call.most_seconds}});
    std::size_t size = 0;
    char* failure = nullptr;
    char* output = morphkit_run_process(json.dump().c_str(), state_->input.data(), state_->input.size(),
                                        &size, &failure);
    if (output != nullptr) bytes.append(output, size);
    state_->ending = {output != nullptr, failure};
    std::free(output);
    std::free(failure);
    return false;
}

void Process::kill() {
    if (!state_->ending) state_->ending = {true, "was killed"};
}

ProcessEnding Process::finish() {
    std::string ignored;
    receive(ignored);
    return state_->ending.value_or(ProcessEnding{});
}

void Process::wait_for_any(std::span<Process* const> /*processes*/) {}

void end_with_parent() {}

void limit_own_memory(std::uint64_t bytes) {
    morphkit_limit_memory(static_cast<double>(bytes));
}

} // namespace morphkit
