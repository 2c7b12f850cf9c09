#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace morphkit::test {

namespace fs = std::filesystem;

/// A new folder that is removed with this object.
class Scratch {
public:
    Scratch();
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    const fs::path& path() const { return path_; }
    fs::path operator/(const fs::path& name) const { return path_ / name; }
    fs::path write(const fs::path& name, std::string_view content) const;

private:
    fs::path path_;
};

std::string read_text(const fs::path& path);

/// A file of the repository, such as "samples/head.glb".
fs::path source_path(const fs::path& relative);

/// Real rigs. Tests that use them belong to the suite "corpus", which is skipped without them.
bool has_corpus();
fs::path corpus_path(const fs::path& relative);

/// AddressSanitizer reserves terabytes, so it cannot run under a memory limit.
#ifdef MORPHKIT_SANITIZED
inline constexpr bool is_sanitized = true;
#else
inline constexpr bool is_sanitized = false;
#endif

struct Run {
    int status = 0;
    std::string out;
    std::string err;
};

fs::path program_path();

/// Runs the built program to its end.
Run run_morphkit(const std::vector<std::string>& arguments);

/// Runs a POSIX shell script in `folder`, with the built program on the PATH.
Run run_shell(const std::string& script, const fs::path& folder = ".");

/// The message of the `Error` that `work` throws, or an empty text.
std::string error_of(const std::function<void()>& work);

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

} // namespace morphkit::test
