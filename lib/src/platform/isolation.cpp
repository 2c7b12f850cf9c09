#include "platform/isolation.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <list>
#include <new>
#include <vector>

#include <fmt/format.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace morphkit {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int threw_status = 70, out_of_memory_status = 71;
constexpr int poll_milliseconds = 20;
/// A job that prints without end must not fill the caller's memory.
constexpr std::size_t most_remark_bytes = 1 << 20;

[[noreturn]] void fail_to_start() {
    throw Error(ErrorCode::crashed, fmt::format("cannot start a worker process ({})", std::strerror(errno)));
}

class Pipe {
public:
    Pipe() {
        if (pipe(ends_.data()) != 0) fail_to_start();
    }
    ~Pipe() {
        close_end(0);
        close_end(1);
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;

    int reading_end() const { return ends_[0]; }
    int writing_end() const { return ends_[1]; }
    void stop_writing() { close_end(1); }

    /// Takes what has arrived. Once the writer is gone, the reading end becomes -1.
    void read_into(std::string& text) {
        std::array<char, 65536> buffer;
        const ssize_t size = read(ends_[0], buffer.data(), buffer.size());
        if (size > 0)
            text.append(buffer.data(), size);
        else if (size == 0 || errno != EINTR)
            close_end(0);
    }

private:
    void close_end(std::size_t end) {
        if (ends_[end] >= 0) close(ends_[end]);
        ends_[end] = -1;
    }

    std::array<int, 2> ends_{-1, -1};
};

void send(int descriptor, std::string_view text) {
    while (!text.empty()) {
        const ssize_t size = write(descriptor, text.data(), text.size());
        if (size < 0 && errno != EINTR) _exit(threw_status);
        text.remove_prefix(std::max<ssize_t>(size, 0));
    }
}

/// A job sends a line for each stage, an empty line, and its result.
[[noreturn]] void send_and_exit(int descriptor, std::string_view text, int status) {
    send(descriptor, "\n");
    send(descriptor, text);
    _exit(status); // Not exit(): the parent's buffers and destructors are not this process's to run.
}

class Worker {
public:
    Worker(std::size_t index, const IsolationLimits& limits, const IsolatedWork& work)
        : index_(index), limits_(limits) {
        const pid_t parent = getpid();
        process_ = fork();
        if (process_ < 0) fail_to_start();
        if (process_ == 0) run(parent, work);
        result_.stop_writing();
        remarks_.stop_writing();
    }
    ~Worker() {
        if (process_ <= 0) return;
        kill(process_, SIGKILL);
        wait_for_status();
    }
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    std::size_t index() const { return index_; }
    const std::string& stage() const { return stage_; }
    std::array<pollfd, 2> watches() const {
        return {{{result_.reading_end(), POLLIN, 0}, {remarks_.reading_end(), POLLIN, 0}}};
    }

    /// Returns whether the process has ended.
    bool advance(const pollfd& result, const pollfd& remarks) {
        if (result.revents != 0) result_.read_into(outcome_.result);
        for (std::size_t end = 0;
             !is_past_stages_ && (end = outcome_.result.find('\n')) != std::string::npos;) {
            is_past_stages_ = end == 0;
            if (end > 0) stage_ = outcome_.result.substr(0, end);
            outcome_.result.erase(0, end + 1);
        }
        if (remarks.revents != 0) remarks_.read_into(outcome_.remarks);
        if (outcome_.remarks.size() > most_remark_bytes) outcome_.remarks.resize(most_remark_bytes);
        if (!is_late_ && limits_.seconds > 0 &&
            std::chrono::duration<double>(Clock::now() - start_).count() > limits_.seconds) {
            is_late_ = true;
            kill(process_, SIGKILL);
        }
        return result_.reading_end() < 0 && remarks_.reading_end() < 0;
    }

    JobOutcome finish() {
        const int status = wait_for_status();
        if (!WIFEXITED(status) || WEXITSTATUS(status) != 0) outcome_.failure = cause_of(status);
        return std::move(outcome_);
    }

private:
    [[noreturn]] void run(pid_t parent, const IsolatedWork& work) {
#ifdef __linux__
        prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
        if (getppid() != parent) _exit(threw_status);
        dup2(remarks_.writing_end(), STDOUT_FILENO);
        dup2(remarks_.writing_end(), STDERR_FILENO);
        if (limits_.memory_bytes > 0) {
            const rlimit most{limits_.memory_bytes, limits_.memory_bytes};
            setrlimit(RLIMIT_DATA, &most);
            // An importer might swallow the exception and carry on with half a model.
            std::set_new_handler([] { _exit(out_of_memory_status); });
        }
        try {
            const auto say = [this](const std::string& stage) { send(result_.writing_end(), stage + "\n"); };
            send_and_exit(result_.writing_end(), work.job(index_, say), 0);
        } catch (const std::exception& error) {
            send_and_exit(result_.writing_end(), error.what(), threw_status);
        } catch (...) {
            _exit(threw_status);
        }
    }

    int wait_for_status() {
        int status = 0;
        while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
        }
        process_ = 0;
        return status;
    }

    Error cause_of(int status) const {
        if (is_late_)
            return {ErrorCode::timeout,
                    fmt::format("it took longer than the limit of {:g} s (--timeout)", limits_.seconds)};
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
            return {ErrorCode::crashed, "its process was killed, perhaps for lack of memory"};
        if (WIFSIGNALED(status))
            return {ErrorCode::crashed, fmt::format("its process crashed ({})", strsignal(WTERMSIG(status)))};
        if (WEXITSTATUS(status) == out_of_memory_status)
            return {ErrorCode::out_of_memory,
                    fmt::format("it needs more than the limit of {:.1f} MB (--max-memory)",
                                static_cast<double>(limits_.memory_bytes) / 1e6)};
        if (WEXITSTATUS(status) == threw_status && !outcome_.result.empty())
            return {ErrorCode::crashed, outcome_.result};
        return {ErrorCode::crashed, fmt::format("its process ended with status {}", WEXITSTATUS(status))};
    }

    std::size_t index_;
    IsolationLimits limits_;
    Pipe result_, remarks_;
    Clock::time_point start_ = Clock::now();
    pid_t process_ = 0;
    bool is_late_ = false;
    bool is_past_stages_ = false;
    std::string stage_;
    JobOutcome outcome_;
};

} // namespace

void run_isolated(std::size_t count, const IsolationLimits& limits, const IsolatedWork& work) {
    // A launcher may leave SIGCHLD ignored, and then no status could be collected.
    if (struct sigaction action{}; sigaction(SIGCHLD, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
        std::signal(SIGCHLD, SIG_DFL);
    std::list<Worker> workers;
    for (std::size_t next = 0; next < count || !workers.empty();) {
        while (next < count && workers.size() < std::max<std::size_t>(limits.processes, 1))
            workers.emplace_back(next++, limits, work);
        std::vector<pollfd> watches;
        for (const Worker& worker : workers)
            for (const pollfd& watch : worker.watches()) watches.push_back(watch);
        poll(watches.data(), watches.size(), poll_milliseconds);
        const pollfd* watch = watches.data();
        for (auto worker = workers.begin(); worker != workers.end(); watch += 2) {
            const bool has_ended = worker->advance(watch[0], watch[1]);
            if (has_ended) work.finished(worker->index(), worker->finish());
            worker = has_ended ? workers.erase(worker) : std::next(worker);
        }
        if (work.waiting && !workers.empty()) work.waiting(workers.front().index(), workers.front().stage());
    }
}

} // namespace morphkit
