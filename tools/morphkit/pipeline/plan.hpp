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
    std::string name; ///< Fit for a file's name, and unique in the run.
    fs::path index;   ///< That lists its page. Empty if there is none.
    std::optional<fs::path>
        earlier;       ///< In a pair of trees. The same as `input` if only the earlier tree has the rig.
    fs::path mirrored; ///< Its place in the tree that was searched. May be empty.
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

/// A task for each rig of either tree. Rigs pair up by their paths less the extension, and the output is a
/// folder of pictures.
RunPlan plan_pairs(const fs::path& earlier, const fs::path& later, const CommonSettings& settings);

/// A task for each sound under the folder, with its output in a folder that mirrors it.
RunPlan plan_lines(const fs::path& folder, const fs::path& rig, const CommonSettings& settings);

/// Whether it is a folder of rigs, not one rig's folder of shapes.
bool is_tree(const fs::path& path, const ReadOptions& options);

/// For a command that has one result, which is about `input`.
RunPlan plan_one(const fs::path& input, const CommonSettings& settings);

} // namespace morphkit::cli
