#pragma once

#include "base/core/files.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

struct FoundRig {
    fs::path path; ///< A file or a shape folder.
    fs::path tree; ///< The folder that was searched. Empty for a rig that was named, or that a glob matched.
    fs::path mirrored; ///< Its place under an output folder: a lone tree is mirrored directly, several each
                       ///< under its name.
    bool is_named = false;
};

struct FoundRigs {
    std::vector<FoundRig> rigs;
    std::vector<fs::path> passed_over; ///< Models in formats that cannot be read, such as USD.
    std::vector<fs::path> empty;       ///< Inputs that yielded no rig.
};

/// The rigs that files, folders and globs name, each once. In a glob, `*` and `?` stay within one name and
/// `**` stands for any number of folders. Hidden entries, linked folders, `left_out` and what
/// `options.exclude` matches are not searched. A file that does not exist is listed, to fail when it is read.
/// Throws `Error` for a glob that matches nothing.
FoundRigs find_rigs(std::span<const fs::path> inputs, const ReadOptions& options = {},
                    const fs::path& left_out = {});

/// The sound files under a folder, in order. The same entries are left out as for rigs.
std::vector<fs::path> find_sounds(const fs::path& folder, const ReadOptions& options);

/// The share of a batch that one of several machines takes.
struct Shard {
    std::size_t number = 1; ///< From 1 to `count`.
    std::size_t count = 1;

    /// Items are dealt out in turn, so shards differ in size by one at most.
    bool takes(std::size_t index) const { return index % count + 1 == number; }
};

/// Reads "2/8". Throws `Error`.
Shard parse_shard(std::string_view text);

} // namespace morphkit
