#include "base/platform/process.hpp"

#include <array>
#include <mutex>
#include <sstream>
#include <thread>

#include <windows.h>

#include "base/platform/signals.hpp"

namespace morphkit {

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

namespace {

constexpr DWORD pipe_bytes = 1 << 20;
constexpr DWORD longest_path = 32767;

/// Empty if there is none. Left to itself, CreateProcess would prefer a program in the current folder.
std::wstring path_of_program(const std::filesystem::path& name) {
    std::wstring path(longest_path, L'\0');
    const wchar_t* folders = _wgetenv(L"PATH");
    path.resize(name.empty() ? GetModuleFileNameW(nullptr, path.data(), longest_path)
                : folders == nullptr
                    ? 0
                    : SearchPathW(folders, name.c_str(), L".exe", longest_path, path.data(), nullptr));
    return path;
}

/// As the C runtime splits a command line: backslashes are doubled only before a quote.
std::wstring quoted_argument(const std::wstring& word) {
    std::wstring text = L"\"";
    std::size_t backslashes = 0;
    for (const wchar_t letter : word) {
        if (letter == L'"') text.append(backslashes + 1, L'\\');
        backslashes = letter == L'\\' ? backslashes + 1 : 0;
        text += letter;
    }
    return text.append(backslashes, L'\\') + L"\" ";
}

bool open_pipe(Handle& reading, Handle& writing) {
    std::array<HANDLE, 2> ends{};
    if (CreatePipe(ends.data(), &ends[1], nullptr, pipe_bytes) == 0) return false;
    reading.reset(ends[0]);
    writing.reset(ends[1]);
    return true;
}

} // namespace

struct Process::State {
    Handle input, output, process;
    DWORD start_error = 0;

    DWORD spawn(const ProcessCall& call) {
        // A child of another thread would inherit these ends too.
        static std::mutex mutex;
        const std::lock_guard lock(mutex);
        const std::wstring program = path_of_program(call.program);
        if (program.empty()) return ERROR_FILE_NOT_FOUND;
        Handle its_input, its_output;
        if (!open_pipe(its_input, input) || !open_pipe(output, its_output)) return GetLastError();
        for (HANDLE end : {its_input.get(), its_output.get()})
            SetHandleInformation(end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
        std::wstring line = quoted_argument(program);
        for (const std::string& word : call.arguments)
            line += quoted_argument(std::filesystem::path(word).wstring());
        STARTUPINFOW startup{.cb = sizeof(STARTUPINFOW),
                             .dwFlags = STARTF_USESTDHANDLES,
                             .hStdInput = its_input.get(),
                             .hStdOutput = its_output.get(),
                             .hStdError = its_output.get()};
        PROCESS_INFORMATION started{};
        if (CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, 0, nullptr,
                           call.folder.empty() ? nullptr : call.folder.c_str(), &startup, &started) == 0)
            return GetLastError();
        CloseHandle(started.hThread);
        process.reset(started.hProcess);
        return 0;
    }
};

Process::Process(const ProcessCall& call) : state_(std::make_unique<State>()) {
    // Children inherit this, so that a crash waits for no dialog box.
    SetErrorMode(GetErrorMode() | SEM_NOGPFAULTERRORBOX);
    state_->start_error = state_->spawn(call);
}

Process::~Process() {
    kill();
    finish();
}

void Process::send(std::string_view bytes) {
    for (DWORD size = 0; !bytes.empty(); bytes.remove_prefix(size))
        if (WriteFile(state_->input.get(), bytes.data(), std::min<std::size_t>(bytes.size(), pipe_bytes),
                      &size, nullptr) == 0)
            return;
}

bool Process::receive(std::string& bytes) {
    DWORD size = 0;
    if (PeekNamedPipe(state_->output.get(), nullptr, 0, nullptr, &size, nullptr) == 0) return false;
    std::string arrived(size, '\0');
    if (size > 0 && ReadFile(state_->output.get(), arrived.data(), size, &size, nullptr) == 0) return false;
    bytes.append(arrived, 0, size);
    return true;
}

void Process::kill() {
    if (state_->process) TerminateProcess(state_->process.get(), EXIT_FAILURE);
}

ProcessEnding Process::finish() {
    if (state_->start_error != 0)
        return {false, std::system_category().message(static_cast<int>(state_->start_error))};
    state_->input.reset();
    WaitForSingleObject(state_->process.get(), INFINITE);
    DWORD status = 0;
    GetExitCodeProcess(state_->process.get(), &status);
    std::ostringstream failure;
    if ((status & ERROR_SEVERITY_WARNING) != 0)
        failure << "crashed (exception " << std::hex << std::showbase << status << ")";
    else if (status != 0)
        failure << "ended with status " << status;
    return {true, failure.str()};
}

void Process::wait_for_any(std::span<Process* const> /*processes*/) {
    // An anonymous pipe cannot be waited for.
    Sleep(2);
}

void end_with_parent() {
    // A job object would end it even between the renames of one set of files.
    std::thread([] {
        while (PeekNamedPipe(GetStdHandle(STD_INPUT_HANDLE), nullptr, 0, nullptr, nullptr, nullptr) != 0)
            Sleep(100);
        without_interruption([] { TerminateProcess(GetCurrentProcess(), EXIT_FAILURE); });
    }).detach();
}

void limit_own_memory(std::uint64_t bytes) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY;
    limits.ProcessMemoryLimit = bytes;
    const Handle job(CreateJobObjectW(nullptr, nullptr));
    SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job.get(), GetCurrentProcess());
}

} // namespace morphkit
