#pragma once

#include <string>
#include <string_view>
#include <vector>

// From text as people type it to the phones of US English.
namespace morphkit {

struct ScriptWord {
    std::string written;
    std::vector<std::string> pronunciations; ///< One at least, the usual first. ARPAbet, with spaces between.
    bool is_optional = false;                ///< An aside in brackets, or a speaker's name.
};

struct Script {
    std::vector<ScriptWord> words;
    bool is_english = true;
    bool is_latin = true; ///< If not, most of its letters have no sounds here, and `words` is of no use.
};

/// Numbers and signs become words. A word that the dictionary lacks is sounded out from its letters, which
/// have their continental values if the text is not English or `is_foreign`.
Script read_script(std::string_view text, bool is_foreign = false);

bool is_vowel_phone(std::string_view phone);

} // namespace morphkit
