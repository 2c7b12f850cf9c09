#include "base/platform/programs.hpp"

#include <array>
#include <random>

#include <fmt/format.h>

#include "morphkit/error.hpp"

namespace morphkit {

ScratchFolder::ScratchFolder() {
    std::random_device random;
    path_ = std::filesystem::temp_directory_path() / fmt::format("morphkit-{:08x}{:08x}", random(), random());
    std::error_code error;
    if (!std::filesystem::create_directory(path_, error))
        throw Error(ErrorCode::write_failed, "cannot make the folder " + path_.string());
    std::filesystem::permissions(path_, std::filesystem::perms::owner_all, error);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

ProcessEnding run_program(const ProcessCall& call, std::string& output) {
    Process process(call);
    while (process.receive(output)) Process::wait_for_any(std::array{&process});
    return process.finish();
}

} // namespace morphkit
