#include "base/platform/process.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <mutex>
#include <set>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>
#define environ (*_NSGetEnviron())
#else
#include <sys/auxv.h>
#include <sys/prctl.h>
#endif
#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#endif

namespace morphkit {
namespace {

std::string own_program() {
#ifdef __APPLE__
    std::array<char, PATH_MAX> path{};
    std::uint32_t size = path.size();
    _NSGetExecutablePath(path.data(), &size);
    return path.data();
#else
    // Unlike /proc/self/exe, it keeps the process's name, and needs no /proc.
    return reinterpret_cast<const char*>(getauxval(AT_EXECFN)); // NOLINT(performance-no-int-to-ptr)
#endif
}

/// A fork has only the thread that made it, so it would wait for ever on the others.
bool can_fork() {
#if __has_include(<sys/single_threaded.h>)
    return __libc_single_threaded != 0;
#else
    return false;
#endif
}

/// Held while pipes open and close. Until `Pipe::open` returns, a child of another thread would inherit the
/// ends.
std::recursive_mutex pipes_mutex;
/// The ends that a fork must close, as starting a program does.
std::set<int> open_ends;

} // namespace

class Pipe {
public:
    Pipe() = default;
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe() {
        close_end(reading);
        close_end(writing);
    }

    /// No other child inherits an end, and none is a standard stream that the caller had closed.
    bool open() {
        std::array<int, 2> ends{};
        if (pipe(ends.data()) != 0) return false;
        reading = fcntl(ends[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        writing = fcntl(ends[1], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        for (int& end : ends) close_end(end);
        open_ends.insert({reading, writing});
        return reading >= 0 && writing >= 0;
    }

    static void close_end(int& end) {
        const std::lock_guard lock(pipes_mutex);
        open_ends.erase(end);
        if (end >= 0) close(std::exchange(end, -1));
    }

    int reading = -1, writing = -1;
};

struct Process::State {
    Pipe input, output;
    pid_t id = 0;
    int start_error = 0;

    int start(const ProcessCall& call) {
        std::unique_lock lock(pipes_mutex);
        if (!input.open() || !output.open()) return errno;
        if (!call.shortcut || !can_fork()) return spawn(call);
        lock.unlock();
        std::fflush(nullptr);
        id = fork();
        if (id != 0) return id < 0 ? errno : 0;
        dup2(input.reading, STDIN_FILENO);
        dup2(output.writing, STDOUT_FILENO);
        dup2(output.writing, STDERR_FILENO);
        for (const int end : std::exchange(open_ends, {})) close(end);
        call.shortcut();
        std::_Exit(EXIT_FAILURE);
    }

    int spawn(const ProcessCall& call) {
        std::vector<std::string> words = call.arguments;
        words.insert(words.begin(), call.program.empty() ? own_program() : call.program);
        std::vector<char*> pointers(words.size() + 1);
        for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, input.reading, STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, output.writing, STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, output.writing, STDERR_FILENO);
        if (!call.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, call.folder.c_str());
        const auto launch = call.program.empty() ? posix_spawn : posix_spawnp;
        const int error = launch(&id, pointers[0], &actions, nullptr, pointers.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        return error;
    }
};

Process::Process(const ProcessCall& call) : state_(std::make_unique<State>()) {
    // A launcher may leave SIGCHLD ignored, and then no status could be collected.
    if (struct sigaction action{}; sigaction(SIGCHLD, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
        std::signal(SIGCHLD, SIG_DFL);
    state_->start_error = state_->start(call);
    if (state_->start_error != 0) state_->id = 0;
    Pipe::close_end(state_->input.reading);
    Pipe::close_end(state_->output.writing);
    fcntl(state_->output.reading, F_SETFL, O_NONBLOCK);
}

Process::~Process() {
    kill();
    finish();
}

void Process::send(std::string_view bytes) {
    while (!bytes.empty() && state_->id > 0) {
        const ssize_t size = write(state_->input.writing, bytes.data(), bytes.size());
        if (size < 0 && errno != EINTR) return;
        bytes.remove_prefix(std::max<ssize_t>(size, 0));
    }
}

bool Process::receive(std::string& bytes) {
    std::array<char, 65536> buffer;
    const ssize_t size = read(state_->output.reading, buffer.data(), buffer.size());
    bytes.append(buffer.data(), std::max<ssize_t>(size, 0));
    return size > 0 || (size < 0 && (errno == EAGAIN || errno == EINTR));
}

void Process::kill() {
    if (state_->id > 0) ::kill(state_->id, SIGKILL);
}

ProcessEnding Process::finish() {
    if (state_->start_error != 0) return {false, std::strerror(state_->start_error)};
    Pipe::close_end(state_->input.writing);
    int status = 0;
    while (state_->id > 0 && waitpid(state_->id, &status, 0) < 0 && errno == EINTR) {
    }
    state_->id = 0;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return {true, "was killed, perhaps for lack of memory"};
    if (WIFSIGNALED(status)) return {true, std::string("crashed (") + strsignal(WTERMSIG(status)) + ")"};
    return {true, WEXITSTATUS(status) == 0 ? "" : "ended with status " + std::to_string(WEXITSTATUS(status))};
}

void Process::wait_for_any(std::span<Process* const> processes) {
    constexpr int milliseconds = 20;
    std::vector<pollfd> watches;
    for (const Process* process : processes) watches.push_back({process->state_->output.reading, POLLIN, 0});
    poll(watches.data(), watches.size(), milliseconds);
}

void end_with_parent() {
    // On other systems, and if the parent has gone already, the next message to it fails and ends the worker.
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

void limit_own_memory(std::uint64_t bytes) {
    const rlimit most{bytes, bytes};
    setrlimit(RLIMIT_DATA, &most);
}

} // namespace morphkit
