#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "morphkit/asset.hpp"
#include "morphkit/error.hpp"

namespace morphkit {

/// Past one of these a file is refused before the memory is taken.
struct Limits {
    std::uint64_t file_bytes = 4'000'000'000;
    std::uint64_t decoded_bytes = 8'000'000'000;
    std::uint64_t vertices = 50'000'000; ///< In one mesh.
    std::uint64_t targets = 10'000;      ///< In one mesh.
    std::uint64_t nesting = 200;         ///< Of JSON values and FBX records.
    std::uint64_t frames = 2'000'000;    ///< Of a take or a point cache.
};

struct ReadOptions {
    /// Files that the input refers to must lie in its own folder or under this one.
    std::filesystem::path root;
    /// Searched, with all below them, for textures that are not where the input says.
    std::vector<std::filesystem::path> texture_folders;
    /// Overrides the file's unit. Where there is neither, it is guessed from the size of a head or body.
    std::optional<double> metres_per_unit;
    /// For a shape folder: the neutral mesh, and globs that choose among the shapes by name.
    std::filesystem::path neutral;
    std::vector<std::string> include;
    std::vector<std::string> exclude;
    Limits limits;
    /// False for a job that neither draws nor writes textures: they are found and named, but not converted.
    bool convert_images = true;
};

/// Something that the user should know about a job that succeeded.
struct Note {
    enum class Kind { info, warning, loss };
    Kind kind = Kind::info;
    std::string code; ///< A stable id, such as "units/guessed".
    std::string message;
};

struct Loaded {
    Asset asset;
    std::vector<Note> notes;
    std::vector<std::filesystem::path> sources; ///< Every file that was read.
    /// Files that were looked for in vain, and folders that were searched. A change there can change the
    /// result.
    std::vector<std::filesystem::path> sought;
};

/// Reads glTF, GLB, VRM, FBX, Houdini geometry, Alembic, a shape folder, or a format that Assimp knows.
/// Throws `Error`.
Loaded read_asset(const std::filesystem::path& path, const ReadOptions& options = {});

/// The same for a file that is in memory. `name` gives its extension, and what it refers to is looked for
/// beside that name. The result's `sources` start with it.
Loaded read_asset(std::span<const std::uint8_t> content, const std::filesystem::path& name,
                  const ReadOptions& options = {});

struct WriteOptions {
    /// One of `engine_ids()`: targets are as sparse as it allows, and what it cannot load is an error. With
    /// none they play in all, and a .vrm is written for UniVRM.
    std::string engine;
};

struct EncodedFile {
    std::filesystem::path path;
    Bytes content;
};

struct Encoded {
    std::vector<EncodedFile> files; ///< The one that was named, then those that it refers to, such as a .bin.
    std::vector<Note> notes;        ///< What the format could not carry.
};

/// What `write_asset` would write, in memory. Throws `Error`.
Encoded encode_asset(const Asset& asset, const std::filesystem::path& name, const WriteOptions& options = {});

/// Writes .glb, .vrm, .gltf or .fbx, by the extension. The files appear whole and together, or not at all.
/// Throws `Error`.
std::vector<Note> write_asset(const Asset& asset, const std::filesystem::path& path,
                              const WriteOptions& options = {});

} // namespace morphkit
