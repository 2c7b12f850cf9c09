#pragma once

#include "morphkit/convert.hpp"
#include "morphkit/picture.hpp"
#include "morphkit/point_cache.hpp"
#include "morphkit/retarget.hpp"
#include "pipeline/command.hpp"
#include "pipeline/discovery.hpp"

// Each flag that several commands have is declared here, so that it is spelt and explained one way.
namespace morphkit::cli {

/// How a run finds, reads and writes its files. A command declares the groups that it has, after its own
/// flags.
struct CommonSettings {
    std::vector<fs::path> inputs;
    fs::path output;
    fs::path page;
    fs::path depfile;
    std::string tree_extension; ///< Of the outputs in a folder. Empty for the default.
    bool in_place = false;
    bool force = false;
    bool is_strict = false;
    Shard shard;
    double timeout_seconds = 0;
    std::uint64_t max_memory_bytes = 0;

    std::string format = "text";
    std::size_t jobs = 0;
    bool quiet = false;
    bool verbose = false;
    ReadOptions read;
    WriteOptions write;
    FaceHints hints;
    AppliedSettings applied;

    /// For a command that reads any number of rigs and writes none.
    void declare_inputs(Flags& flags);
    /// For one that writes a rig for each that it reads.
    void declare_batch(Flags& flags, bool is_compressed = false);
    /// For one that has one result.
    Flags::Flag& declare_output(Flags& flags, const std::string& help);
    void declare_in_place(Flags& flags);
    /// For one that writes a rig.
    void declare_engine(Flags& flags);
    void declare_page(Flags& flags);
    /// The flags of every command. `formats` are those that it offers beside text, json and those for CI.
    void declare(Flags& flags, const std::vector<std::string>& formats = {});

    void declare_shard(Flags& flags);

private:
    void declare_rigs(Flags& flags);
};

/// `verb` starts the help, as in "Keep".
Flags::Flag& declare_shapes(Flags& flags, std::vector<std::string>& shapes, const std::string& verb);
Flags::Flag& declare_morph_normals(Flags& flags, MorphNormals& normals, const std::string& by_default);
void declare_fps(Flags& flags, std::optional<double>& fps, const std::string& help);
void declare_cache_scale(Flags& flags, CacheScale& scale, const std::string& fps_help);
void declare_method(Flags& flags, RetargetMethod& method, const std::string& help);
void declare_picture(Flags& flags, PictureOptions& picture);
void declare_budgets(Flags& flags, Budgets& budgets, std::string& engine);
void declare_clay(Flags& flags, bool& is_clay);

std::string name_of(RetargetMethod method);
using morphkit::name_of;

} // namespace morphkit::cli
