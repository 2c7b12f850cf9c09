#include "io/assimp/confined_files.hpp"

#include <algorithm>

#include <assimp/MemoryIOWrapper.h>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "io/materials/texture_files.hpp"

namespace morphkit {

ConfinedFiles::ConfinedFiles(fs::path input, ByteView bytes, const ReadOptions& options, Loaded& loaded)
    : input_(std::move(input)), bytes_(bytes), options_(options), loaded_(loaded) {}

bool ConfinedFiles::is_allowed(const fs::path& file) const {
    return is_inside(file, input_.parent_path()) ||
           (!options_.root.empty() && is_inside(file, options_.root));
}

bool ConfinedFiles::Exists(const char* name) const {
    std::error_code ignored;
    return name == input_ || (is_allowed(name) && fs::is_regular_file(name, ignored));
}

Assimp::IOStream* ConfinedFiles::Open(const char* name, const char* /*mode*/) {
    if (name == input_ || is_same_file(name, input_))
        return new Assimp::MemoryIOStream(bytes_.data(), bytes_.size());
    if (!Exists(name)) {
        if (is_allowed(name)) loaded_.sought.emplace_back(name);
        // Assimp tries several spellings of one name; the first is the file's own.
        if (std::ranges::find(loaded_.notes, "file/missing", &Note::code) == loaded_.notes.end())
            loaded_.notes.push_back(
                {Note::Kind::loss, "file/missing",
                 fmt::format(
                     "\"{}\" {}", printable(file_name_of(name)),
                     is_allowed(name)
                         ? "was not found"
                         : "is outside the input's folder and was not read; ReadOptions::root allows it")});
        return nullptr;
    }
    const Bytes& bytes = opened_.emplace_back(read_file(name, options_.limits.file_bytes));
    if (std::ranges::find(loaded_.sources, fs::path(name)) == loaded_.sources.end())
        loaded_.sources.emplace_back(name);
    return new Assimp::MemoryIOStream(bytes.data(), bytes.size());
}

void ConfinedFiles::Close(Assimp::IOStream* stream) {
    delete stream;
}

} // namespace morphkit
