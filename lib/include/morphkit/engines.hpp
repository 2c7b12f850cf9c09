#pragma once

#include <string>
#include <vector>

namespace morphkit {

/// Such as "three" and "unity". "core" stands for a loader of bare glTF 2.0.
std::vector<std::string> engine_ids();

/// Whether one engine plays a file.
struct LoaderVerdict {
    std::string engine;
    std::vector<std::string> obstacles; ///< Empty if it does.
};

/// What a file asks of a loader.
struct LoaderSupport {
    std::vector<std::string> required_extensions;
    /// Those of them that concern neither storage nor images, so that the verdicts leave them out.
    std::vector<std::string> unjudged_extensions;
    std::vector<LoaderVerdict> verdicts; ///< In the order of `engine_ids()`.
};

} // namespace morphkit
