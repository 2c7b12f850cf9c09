#include "support/files.hpp"

#include <cstdlib>
#include <random>

#include <sys/wait.h>

#include "base/core/files.hpp"
#include "morphkit/error.hpp"

namespace morphkit::test {
namespace {

std::string shell_word(const std::string& text) {
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
    return word + "'";
}

} // namespace

Scratch::Scratch()
    : path_(fs::temp_directory_path() / ("morphkit-test-" + std::to_string(std::random_device()()))) {
    fs::create_directories(path_);
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path Scratch::write(const fs::path& name, std::string_view content) const {
    write_file(path_ / name, bytes_of(content));
    return path_ / name;
}

std::string read_text(const fs::path& path) {
    return std::string(as_text(read_file(path)));
}

fs::path source_path(const fs::path& relative) {
    return fs::path(MORPHKIT_SOURCE_DIR) / relative;
}

bool has_corpus() {
    const char* folder = std::getenv("MORPHKIT_CORPUS");
    return folder != nullptr && *folder != '\0';
}

fs::path corpus_path(const fs::path& relative) {
    return fs::path(std::getenv("MORPHKIT_CORPUS")) / relative;
}

fs::path program_path() {
    return fs::path(MORPHKIT_BUILD_DIR) / "morphkit";
}

Run run_morphkit(const std::vector<std::string>& arguments) {
    std::string line = shell_word(program_path());
    for (const std::string& argument : arguments) line += " " + shell_word(argument);
    return run_shell(line);
}

Run run_shell(const std::string& script, const fs::path& folder) {
    const Scratch scratch;
    std::string line = "(cd " + shell_word(folder) +
                       " && export PATH=" + shell_word(program_path().parent_path()) + ":\"$PATH\" && {\n" +
                       script + "\n})";
    line += " >" + shell_word(scratch / "out") + " 2>" + shell_word(scratch / "err");
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_text(scratch / "out"),
            read_text(scratch / "err")};
}

std::string error_of(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

} // namespace morphkit::test
