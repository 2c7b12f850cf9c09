#include "support/workspace.hpp"

#include "base/core/json.hpp"

namespace morphkit::test {

Workspace::Workspace() {
    fs::copy(source_path("samples/head.glb"), path());
}

void Workspace::must(const std::string& script) const {
    if (const Run done = shell("set -e\n" + script); done.status != 0)
        throw std::runtime_error(script + "\n" + done.out + done.err);
}

Json Workspace::report(const std::string& line) const {
    return Json::parse(run(line + " --format json").out).at("files").at(0);
}

} // namespace morphkit::test
