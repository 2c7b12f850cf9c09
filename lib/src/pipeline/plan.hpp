#pragma once

#include "pipeline/common.hpp"

// Decides what a run will write, before any work starts. Each function throws `Error`.
namespace morphkit::cli {

/// The work on one input.
struct Task {
    fs::path input;
    fs::path output;       ///< Empty if there is none.
    fs::path page;         ///< Likewise.
    fs::path stamp_folder; ///< Empty if the output is always written anew.
    bool is_named = true;  ///< Not found in a tree or by a glob.
    bool is_in_place = false;
};

struct RunPlan {
    std::vector<Task> tasks; ///< Of all shards.
    bool is_tree = false;    ///< Whether outputs go into a folder.
    fs::path index;          ///< Of the pages. Empty if there is none.
    std::vector<fs::path> passed_over;
};

/// For a command that reads rigs and writes none.
RunPlan plan_reading(const CommonSettings& settings);

/// Pairs each rig with its output: a file, its place in a folder that mirrors the inputs, or itself.
RunPlan plan_batch(const CommonSettings& settings);

/// For a command that has one result, which is about `input`.
RunPlan plan_one(const fs::path& input, const CommonSettings& settings);

} // namespace morphkit::cli
