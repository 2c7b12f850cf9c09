#pragma once

#include <string>
#include <string_view>
#include <vector>

// Words are in lower-case ASCII, and phones are ARPAbet with spaces between.
namespace morphkit {

/// Whether this machine has the speech model's dictionary.
bool has_dictionary();

/// The dictionary's pronunciations of the word, or of its stem with a usual ending. May be empty.
std::vector<std::string> listed_pronunciations(const std::string& word);

/// By rules of spelling: those of English, or those that most other languages in Latin letters share.
std::string sounded_out(const std::string& word, bool is_english);

} // namespace morphkit
