#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.hpp"

namespace morphkit {

struct FoundRigs {
    std::vector<fs::path> rigs;        ///< Files and shape folders, sorted.
    std::vector<fs::path> passed_over; ///< Models in formats that cannot be read, such as Alembic.
};

/// What lies under `folder`, apart from hidden entries, linked folders and `left_out`. Throws `Error`.
FoundRigs find_rigs(const fs::path& folder, const fs::path& neutral = {}, const fs::path& left_out = {});

struct BatchItem {
    fs::path input;
    fs::path output;
};

struct BatchPlan {
    std::vector<BatchItem> items; ///< Sorted by input.
    bool is_tree = false;         ///< Whether the output is a folder.
    std::vector<fs::path> passed_over;
};

/// Pairs each input with its output. If `output` is a folder, trees are mirrored into it: a lone tree
/// directly, several each under its name. Throws `Error` if two inputs would write one file.
BatchPlan plan_batch(std::span<const fs::path> inputs, const fs::path& output, const fs::path& neutral = {});

/// The share of a batch that one of several machines takes.
struct Shard {
    std::size_t number = 1; ///< From 1 to `count`.
    std::size_t count = 1;
};

/// Reads "2/8". Throws `Error`.
Shard parse_shard(std::string_view text);

/// Items are dealt out in turn, so shards differ in size by one at most.
std::vector<BatchItem> items_of_shard(std::span<const BatchItem> items, Shard shard);

} // namespace morphkit
