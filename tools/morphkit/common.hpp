#pragma once

#include "command.hpp"
#include "morphkit/io.hpp"

namespace morphkit::cli {

/// The flags that every command takes.
struct CommonSettings {
    std::string format = "text";
    std::size_t jobs = 0;
    bool quiet = false;
    ReadOptions read;
    std::vector<std::string> arguments; ///< Every value on the command line.

    /// `formats` are those that the command offers beside text and json.
    void declare(Flags& flags, std::vector<std::string> formats = {});
};

/// To stderr, unless the settings ask for quiet.
void print_note(const fs::path& path, const Note& note, const CommonSettings& settings);

/// The rigs that files, folders and globs name. Says which models it had to pass over.
std::vector<fs::path> rigs_named(std::span<const fs::path> inputs, const CommonSettings& settings);

/// Reads a rig and prints the reader's notes to stderr.
Loaded load(const fs::path& path, const CommonSettings& settings);

/// For a command that writes the rig plainly: adds and prints a note if it was compressed.
void note_unpacking(const fs::path& path, Loaded& loaded, const CommonSettings& settings);

/// Throws `Error` if writing one of `outputs` would replace one of `sources`.
void refuse_to_overwrite(std::span<const fs::path> outputs, std::span<const fs::path> sources);

} // namespace morphkit::cli
