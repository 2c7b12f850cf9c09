#include "base/platform/isolation.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <list>
#include <new>
#include <utility>

#include <fmt/format.h>

#include "base/platform/heap.hpp"
#include "base/platform/process.hpp"
#include "base/platform/system_files.hpp"

namespace morphkit {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::string_view_literals;

enum class Message : char { memory_limit, briefing, request, stage, result, exception, out_of_memory };

/// Sets a message apart from whatever a library prints on the same stream. Its kind and size follow.
constexpr std::string_view message_mark = "\0morphkit\0"sv;
constexpr std::size_t header_bytes = message_mark.size() + 1 + sizeof(std::uint64_t);
/// A job that prints without end must not fill the caller's memory.
constexpr std::size_t most_remark_bytes = 1 << 20;

std::string message_of(Message kind, std::string_view content) {
    const std::uint64_t size = content.size();
    std::string bytes = std::string(message_mark) + static_cast<char>(kind);
    return bytes.append(reinterpret_cast<const char*>(&size), sizeof size).append(content);
}

std::size_t content_size(std::string_view header) {
    std::uint64_t size = 0;
    std::memcpy(&size, &header[header_bytes - sizeof size], sizeof size);
    return size;
}

class Worker {
public:
    Worker(const IsolationLimits& limits, const IsolatedWork& work, std::size_t first_job)
        : limits_(limits), work_(work),
          // A fork would start with the caller's heap, which counts against a limit.
          process_(
              {"", work.arguments, {}, limits.seconds, limits.memory_bytes == 0 ? work.serve : nullptr}) {
        process_.send(message_of(Message::memory_limit, std::to_string(limits.memory_bytes)) +
                      message_of(Message::briefing, work.briefing));
        start(first_job);
    }

    Process& process() { return process_; }
    std::size_t job() const { return job_; }
    const std::string& stage() const { return stage_; }
    /// Under a memory limit each job gets a fresh heap, so that its fate does not depend on the last one.
    bool can_take_more() const { return is_running_ && !is_late_ && limits_.memory_bytes == 0; }

    void start(std::size_t job) {
        job_ = job;
        stage_.clear();
        start_ = Clock::now();
        process_.send(message_of(Message::request, work_.requests[job]));
    }

    /// For a worker whose job has ended. One that ends by itself can be profiled.
    void dismiss() {
        if (is_running_ && !is_late_) process_.finish();
    }

    /// Nothing while the job goes on.
    std::optional<JobOutcome> advance() {
        is_running_ = process_.receive(unread_);
        while (const std::optional<std::pair<Message, std::string>> message = next_message()) {
            if (message->first != Message::stage) return outcome_of(message->first, message->second);
            stage_ = message->second;
        }
        if (!is_late_ && limits_.seconds > 0 &&
            std::chrono::duration<double>(Clock::now() - start_).count() > limits_.seconds) {
            is_late_ = true;
            process_.kill();
        }
        if (is_running_) return std::nullopt;
        if (!unread_.starts_with(message_mark)) keep_as_remarks(unread_.size());
        return JobOutcome{"", remarks_, cause_of(process_.finish())};
    }

private:
    void keep_as_remarks(std::size_t size) {
        remarks_.append(unread_, 0, std::min(size, most_remark_bytes - remarks_.size()));
        unread_.erase(0, size);
    }

    std::optional<std::pair<Message, std::string>> next_message() {
        // The last bytes may be the start of a mark.
        keep_as_remarks(std::min(unread_.find(message_mark),
                                 unread_.size() - std::min(unread_.size(), message_mark.size())));
        if (unread_.size() < header_bytes || unread_.size() - header_bytes < content_size(unread_))
            return std::nullopt;
        std::pair message(static_cast<Message>(unread_[message_mark.size()]),
                          unread_.substr(header_bytes, content_size(unread_)));
        unread_.erase(0, header_bytes + message.second.size());
        return message;
    }

    JobOutcome outcome_of(Message kind, const std::string& content) {
        JobOutcome outcome{.remarks = std::exchange(remarks_, "")};
        is_running_ &= kind == Message::result;
        if (kind == Message::result)
            outcome.result = content;
        else if (kind == Message::exception)
            outcome.failure.emplace(ErrorCode::crashed, content);
        else
            outcome.failure.emplace(
                ErrorCode::out_of_memory,
                fmt::format("it needs more than the limit of {:.1f} MB (IsolationLimits::memory_bytes)",
                            static_cast<double>(limits_.memory_bytes) / 1e6));
        return outcome;
    }

    Error cause_of(const ProcessEnding& ending) const {
        if (!ending.has_started)
            throw Error(ErrorCode::crashed, "cannot start a worker process (" + ending.failure + ")");
        if (is_late_)
            return {ErrorCode::timeout,
                    fmt::format("it took longer than the limit of {:g} s (IsolationLimits::seconds)",
                                limits_.seconds)};
        return {ErrorCode::crashed,
                "its process " + (ending.failure.empty() ? "ended with no result" : ending.failure)};
    }

    const IsolationLimits& limits_;
    const IsolatedWork& work_;
    Process process_;
    std::size_t job_ = 0;
    Clock::time_point start_;
    bool is_running_ = true, is_late_ = false;
    std::string unread_, remarks_, stage_;
};

// Workers leave by _Exit: destructors have nothing to save, and other threads may still run.
void tell_caller(std::string_view message) {
    if (!write_bytes(stdout, message)) std::_Exit(EXIT_FAILURE);
}

std::string hear_caller() {
    std::string bytes(header_bytes, '\0');
    const auto fill = [&] {
        if (std::fread(bytes.data(), 1, bytes.size(), stdin) != bytes.size()) std::_Exit(EXIT_SUCCESS);
    };
    fill();
    if (!bytes.starts_with(message_mark)) std::_Exit(EXIT_FAILURE);
    bytes.resize(content_size(bytes));
    fill();
    return bytes;
}

void end_when_over(std::uint64_t memory_bytes) {
    static const std::string farewell = message_of(Message::out_of_memory, "");
    // The first write allocates the stream's buffer.
    tell_caller(message_of(Message::stage, ""));
    limit_own_memory(memory_bytes);
    // An importer might swallow the exception and carry on with half a model.
    std::set_new_handler([] {
        tell_caller(farewell);
        std::_Exit(EXIT_FAILURE);
    });
}

} // namespace

void run_isolated(const IsolationLimits& limits, const IsolatedWork& work) {
    const std::size_t count = work.requests.size();
    std::list<Worker> workers;
    for (std::size_t next = 0; next < count || !workers.empty();) {
        while (next < count && workers.size() < std::max<std::size_t>(limits.processes, 1))
            workers.emplace_back(limits, work, next++);
        std::vector<Process*> processes;
        for (Worker& worker : workers) processes.push_back(&worker.process());
        Process::wait_for_any(processes);
        workers.remove_if([&](Worker& worker) {
            std::optional<JobOutcome> outcome = worker.advance();
            if (!outcome) return false;
            work.finished(worker.job(), std::move(*outcome));
            const bool is_done = next == count || !worker.can_take_more();
            is_done ? worker.dismiss() : worker.start(next++);
            return is_done;
        });
        if (!work.waiting || workers.empty()) continue;
        const Worker& oldest = *std::ranges::min_element(workers, {}, &Worker::job);
        work.waiting(oldest.job(), oldest.stage());
    }
}

void serve_jobs(const std::function<DoJob(const std::string& briefing)>& prepare) {
    end_with_parent();
    try {
        const std::uint64_t memory_bytes = std::stoull(hear_caller());
        const DoJob job = prepare(hear_caller());
        memory_bytes > 0 ? end_when_over(memory_bytes) : prepare_heap();
        const SayStage say = [](const std::string& stage) { tell_caller(message_of(Message::stage, stage)); };
        while (true) tell_caller(message_of(Message::result, job(hear_caller(), say)));
    } catch (const std::exception& error) {
        tell_caller(message_of(Message::exception, error.what()));
    }
    std::_Exit(EXIT_FAILURE);
}

} // namespace morphkit
