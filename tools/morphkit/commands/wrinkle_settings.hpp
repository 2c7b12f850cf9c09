#pragma once

#include "morphkit/wrinkle_options.hpp"
#include "pipeline/runner.hpp"

namespace morphkit::cli {

/// The flags that `pose` and `preview` share.
struct WrinkleSettings {
    bool is_on = false;
    WrinkleOptions options;

    void declare(Flags& flags, const std::string& help) {
        flags.toggle("--wrinkles", is_on, help);
        flags.number("--wrinkle-depth", options.depth_mm, "MM",
                     "The depth of the deepest line: 0.4 is young, 2 old (default: 1 at life size)");
        flags.count("--wrinkle-seed", options.seed,
                    "Another number gives other lines and pores (default: 0)");
    }

    void check(const Invocation& invocation) const {
        for (const char* flag : {"--wrinkle-depth", "--wrinkle-seed"})
            if (!is_on && invocation.given.contains(flag)) fail_usage("{} needs --wrinkles", flag);
    }

    std::optional<WrinkleOptions> chosen() const { return is_on ? std::optional(options) : std::nullopt; }
};

} // namespace morphkit::cli
