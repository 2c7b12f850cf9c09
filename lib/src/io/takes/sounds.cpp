#include "io/takes/sounds.hpp"

#include <algorithm>
#include <map>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include <boost/algorithm/string/replace.hpp>
#include <cctype>

namespace morphkit {
namespace {

// clang-format off
/// After Polly's phoneme and viseme tables. B and J occur in Spanish and other voices.
const SoundTable polly_table{
    {"sil", "sil"}, {"PP", "p B"}, {"FF", "f"}, {"TH", "T"}, {"DD", "t"}, {"kk", "k"}, {"CH", "S J"}, {"SS", "s"},
    {"nn", "l"}, {"RR", "r"}, {"aa", "a"}, {"E", "e E @"}, {"I", "i"}, {"O", "o O"}, {"U", "u"}};

const SoundTable rhubarb_table{
    {"sil", "X rest"}, {"PP", "A"}, {"SS", "B"}, {"E", "C"}, {"aa", "D"}, {"O", "E"}, {"U", "F"}, {"FF", "G"}, {"nn", "H"}};

const SoundTable preston_blair_table{
    {"sil", "rest"}, {"PP", "MBP"}, {"FF", "FV"}, {"TH", "TH"}, {"DD", "etc"}, {"nn", "L"}, {"aa", "AI"}, {"E", "E"}, {"O", "O"},
    {"U", "U WQ"}};

/// The ids are those of Microsoft's SPVISEMES.
const SoundTable azure_sounds{
    {"sil", "0"}, {"aa", "1 2"}, {"O", "3 8"}, {"E", "4"}, {"RR", "5 13"}, {"I", "6"}, {"U", "7"}, {"aa U", "9"},
    {"O I", "10"}, {"aa I", "11"}, {"kk", "12 20"}, {"nn", "14"}, {"SS", "15"}, {"CH", "16"}, {"TH", "17"}, {"FF", "18"},
    {"DD", "19"}, {"PP", "21"}};

const SoundTable arpabet_table{
    {"PP", "p b m em"}, {"FF", "f v"}, {"TH", "th dh"}, {"DD", "t d dx"}, {"kk", "k g ng hh q"}, {"CH", "ch jh sh zh"},
    {"SS", "s z"}, {"nn", "n l el en nx"}, {"RR", "r er axr"}, {"aa", "aa ae ah"}, {"E", "eh ax"}, {"I", "ih iy ix y"},
    {"O", "ao"}, {"U", "uh uw ux w wh"}, {"aa U", "aw"}, {"aa I", "ay"}, {"E I", "ey"}, {"O U", "ow"}, {"O I", "oy"}};

/// A symbol goes by the longest of these that it starts with, so marks of length and place do not matter.
const SoundTable ipa_table{
    {"PP", "p b m ɱ ɸ β ɓ"}, {"FF", "f v ʋ pf"}, {"TH", "θ ð"}, {"DD", "t d ɾ ʈ ɖ ɗ"}, {"kk", "k g ɡ ŋ h ɦ x ɣ χ q ʔ c ɟ ç ħ ʕ ɴ ɰ"},
    {"CH", "ʃ ʒ tʃ dʒ ʧ ʤ ɕ ʑ tɕ dʑ ʂ ʐ tʂ ʝ"}, {"SS", "s z ts dz"}, {"nn", "n l ɫ ɲ ɳ ʎ ɭ ɬ"}, {"RR", "ɹ r ɻ ʁ ʀ ɽ ɚ ɝ ɜ"},
    {"aa", "a ɑ æ ʌ ɐ ä ã"}, {"E", "e ɛ ə ɘ ɤ ẽ"}, {"I", "i ɪ j ɨ ᵻ ɯ ĩ"}, {"O", "o ɔ ɒ ø œ ɵ õ"}, {"U", "u ʊ w y ʏ ʉ ɥ ʍ ũ"},
    {"aa U", "aʊ aw au"}, {"aa I", "aɪ aj ai"}, {"E I", "eɪ ej"}, {"O U", "oʊ ow əʊ əw"}, {"O I", "ɔɪ ɔj"}};
// clang-format on

std::map<std::string_view, std::string_view> index_of(const SoundTable& table) {
    std::map<std::string_view, std::string_view> visemes;
    for (const auto& [viseme, symbols] : table)
        for (const std::string_view symbol : split(symbols, ' ')) visemes[symbol] = viseme;
    return visemes;
}

bool is_pause(const std::string& symbol) {
    static const std::vector<std::string> pauses{"",  "sil",   "sp",    "spn", "pau",
                                                 "_", "<eps>", "<sil>", "h#",  "rest"};
    return std::ranges::count(pauses, lower_case(symbol)) > 0;
}

/// Without the digit for stress, and Kaldi's mark of the place in a word.
std::string plain_arpabet(const std::string& symbol) {
    return lower_case(symbol.substr(0, symbol.find_first_of("012_")));
}

std::string_view ipa_viseme(std::string symbol) {
    static const auto ipa = index_of(ipa_table);
    for (const std::string_view mark : {"ˈ", "ˌ", "\u0361", "\u035C"}) boost::replace_all(symbol, mark, "");
    std::string stem = symbol;
    while (!stem.empty() && !ipa.contains(stem)) stem.pop_back();
    // A plain letter may follow only as a glide, or to double the sound. Anything else is another word.
    std::string rest = symbol.substr(stem.size());
    std::erase_if(rest, [](unsigned char letter) { return std::isalpha(letter) == 0; });
    const bool is_sound =
        rest.empty() || rest == stem || (rest.size() == 1 && rest.find_first_of("aeiouyjw") == 0);
    return !stem.empty() && is_sound ? ipa.at(stem) : "";
}

const std::map<std::string_view, std::string_view>& visemes_of(Alphabet alphabet) {
    static const std::array indexes{index_of(polly_table), index_of(rhubarb_table), index_of(azure_sounds),
                                    index_of(arpabet_table), index_of(preston_blair_table)};
    return indexes[static_cast<std::size_t>(alphabet)];
}

} // namespace

std::vector<std::pair<std::string_view, SoundTable>> sound_tables() {
    return {{"ARPAbet", arpabet_table}, {"IPA", ipa_table},         {"Amazon Polly", polly_table},
            {"Azure", azure_sounds},    {"Rhubarb", rhubarb_table}, {"Preston Blair", preston_blair_table}};
}

bool is_in(Alphabet alphabet, const std::string& symbol) {
    return alphabet == Alphabet::phonemes
               ? is_pause(symbol) || visemes_of(alphabet).contains(plain_arpabet(symbol))
               : visemes_of(alphabet).contains(symbol);
}

std::vector<VisemeCue> cues_of(std::span<const Sound> sounds, Alphabet alphabet) {
    constexpr double glide_at = 0.6, shortest_pause_s = 0.02;
    const bool are_phonemes = alphabet == Alphabet::phonemes;
    const auto& visemes = visemes_of(alphabet);
    // The symbols that only one of the two alphabets has decide between them.
    std::ptrdiff_t lead_of_ipa = 0;
    for (const Sound& sound : sounds)
        if (are_phonemes && !is_pause(sound.symbol))
            lead_of_ipa +=
                int(!ipa_viseme(sound.symbol).empty()) - int(visemes.contains(plain_arpabet(sound.symbol)));
    const bool is_ipa = lead_of_ipa > 0;
    std::vector<VisemeCue> cues;
    for (std::size_t i = 0; i < sounds.size(); ++i) {
        const auto& [start, end, symbol, effort] = sounds[i];
        const auto found = visemes.find(are_phonemes ? plain_arpabet(symbol) : symbol);
        const std::string_view shown = are_phonemes && is_pause(symbol) ? "sil"
                                       : is_ipa                         ? ipa_viseme(symbol)
                                       : found != visemes.end()         ? found->second
                                                                        : "";
        constexpr std::array alphabet_names{"viseme of Amazon Polly", "mouth shape of Rhubarb",
                                            "viseme id of Azure", "phoneme of ARPAbet",
                                            "mouth of Preston Blair"};
        if (shown.empty())
            fail("\"{}\" at {:g} s is no {}", printable(symbol), start,
                 is_ipa ? "phoneme of IPA" : alphabet_names[static_cast<std::size_t>(alphabet)]);
        if (end && !(*end >= start)) fail("\"{}\" at {:g} s ends before it starts", printable(symbol), start);
        const std::optional<double> next =
            i + 1 < sounds.size() ? std::optional(sounds[i + 1].start) : std::nullopt;
        const std::vector<std::string_view> parts = split(shown, ' ');
        cues.push_back({start, std::string(parts[0]), effort});
        if (parts.size() > 1 && (end || next))
            cues.push_back({std::lerp(start, std::min(end.value_or(1e9), next.value_or(1e9)), glide_at),
                            std::string(parts[1]), effort});
        if (end && (!next || *next > *end + shortest_pause_s)) cues.push_back({*end, "sil"});
    }
    return cues;
}

} // namespace morphkit
