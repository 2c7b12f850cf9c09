#include "io/pronunciation/script.hpp"

#include <algorithm>
#include <map>

#include <boost/locale/encoding_utf.hpp>

#include "base/core/text.hpp"
#include "io/pronunciation/lexicon.hpp"
#include "io/pronunciation/numbers.hpp"

namespace morphkit {
namespace {

constexpr std::string_view digit_letters = "0123456789";
// Stand-ins, so that each sign is one byte.
constexpr char pound_sign = '\x01', euro_sign = '\x02', degree_sign = '\x03';

// clang-format off
/// The plain letter under each from U+00C0 to U+017F.
constexpr std::string_view unaccented =
    "aaaaaaeseeeeiiiidnooooo ouuuuytsaaaaaaeseeeeiiiidnooooo ouuuuyty"
    "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiiiiijjkkklllllll"
    "lllnnnnnnnnnooooooeerrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";

const std::map<char, Readings> sign_readings{
    {'&', {"and"}}, {'%', {"percent"}}, {'+', {"plus"}}, {'=', {"equals"}}, {'@', {"at"}}, {'#', {"number", "hash"}},
    {degree_sign, {"degrees"}}, {'$', {"dollars", "dollar"}}, {pound_sign, {"pounds", "pound"}}, {euro_sign, {"euros", "euro"}}};

const std::map<std::string, Readings> abbreviations{
    {"mr", {"mister"}}, {"mrs", {"missus"}}, {"dr", {"doctor", "drive"}}, {"st", {"saint", "street"}}, {"prof", {"professor"}},
    {"capt", {"captain"}}, {"lt", {"lieutenant"}}, {"sgt", {"sergeant"}}, {"vs", {"versus"}}, {"etc", {"et cetera"}},
    {"km", {"kilometers"}}, {"kg", {"kilograms"}}, {"cm", {"centimeters"}}, {"mph", {"miles per hour"}}, {"ft", {"feet"}},
    {"lbs", {"pounds"}}, {"ii", {"two", "the second"}}, {"iii", {"three", "the third"}}, {"iv", {"four", "the fourth"}}};

constexpr std::string_view letter_names =
    "EY,B IY,S IY,D IY,IY,EH F,JH IY,EY CH,AY,JH EY,K EY,EH L,EH M,EH N,OW,P IY,K Y UW,AA R,EH S,T IY,Y UW,V IY,"
    "D AH B AH L Y UW,EH K S,W AY,Z IY";
// clang-format on

bool is_ascii_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

bool is_digit_at(std::string_view text, std::size_t at) {
    return at < text.size() && digit_letters.find(text[at]) != std::string_view::npos;
}

/// Counts the letters of other scripts, and leaves them out.
std::string ascii_text(std::string_view text, std::size_t& other_letters) {
    std::string plain;
    for (const char32_t code : boost::locale::conv::utf_to_utf<char32_t>(valid_utf8(text))) {
        const bool is_invisible =
            code == 0xAD || code == 0xFEFF || code == 0x2060 || (code >= 0x300 && code < 0x370);
        if (is_invisible) continue;
        if (code >= 0xFB00 && code <= 0xFB02) {
            plain += code == 0xFB00 ? "ff" : code == 0xFB01 ? "fi" : "fl";
            continue;
        }
        other_letters += (code >= 0x370 && code < 0x1E00) || (code >= 0x3040 && code < 0xD800);
        // Windows-1252's apostrophe arrives as U+0092.
        const bool is_apostrophe =
            code == U'’' || code == U'‘' || code == U'ʼ' || code == U'´' || code == 0x92;
        plain += code == '\n' || (code >= ' ' && code < 0x7F) ? static_cast<char>(code)
                 : code >= 0xC0 && code < 0x180               ? unaccented[code - 0xC0]
                 : is_apostrophe                              ? '\''
                 : code == U'£'                               ? pound_sign
                 : code == U'€'                               ? euro_sign
                 : code == U'°'                               ? degree_sign
                                                              : ' ';
    }
    return plain;
}

class ScriptReader {
public:
    ScriptReader(std::string_view text, bool is_english) : text_(text), is_english_(is_english) {
        while (at_ < text_.size()) {
            if (is_ascii_letter(text_[at_]))
                read_word();
            else if (is_digit_at(text_, at_))
                read_number();
            else
                read_sign();
        }
    }

    std::vector<ScriptWord> words;
    std::size_t listed = 0, unlisted = 0; ///< Of the words that do not look like names.

private:
    std::string usual_phones(const std::string& word) const {
        const std::vector<std::string> found = listed_pronunciations(word);
        return found.empty() ? sounded_out(word, true) : found[0];
    }

    void add_readings(const Readings& readings, ScriptWord& word) const {
        for (const std::string& reading : readings) {
            std::vector<std::string> phones;
            for (const std::string_view part : split(reading, ' '))
                phones.push_back(usual_phones(std::string(part)));
            if (const std::string all = joined(phones, " ");
                std::ranges::count(word.pronunciations, all) == 0)
                word.pronunciations.push_back(all);
        }
    }

    void add(std::string_view written, const Readings& readings, bool is_optional = false) {
        words.push_back({std::string(written), {}, is_optional || at_ < aside_end_});
        add_readings(readings, words.back());
    }

    void read_word() {
        constexpr std::size_t longest_word = 60, longest_initials = 5;
        const std::size_t first = at_;
        while (at_ < text_.size() && at_ - first < longest_word &&
               (is_ascii_letter(text_[at_]) || text_[at_] == '\''))
            ++at_;
        const std::string_view written = text_.substr(first, at_ - first);
        std::string key = lower_case(written);
        while (key.ends_with('\'') && listed_pronunciations(key).empty()) key.pop_back();
        const bool is_speaker =
            (first == 0 || text_[first - 1] == '\n') && text_.substr(at_).starts_with(':');
        ScriptWord word{std::string(written), is_english_ ? listed_pronunciations(key) : Readings(),
                        is_speaker || first < aside_end_};
        const bool is_listed = !word.pronunciations.empty(), is_name = written[0] < 'a' && written != "I";
        if (key.size() > 2 && (is_listed || !is_name)) ++(is_listed ? listed : unlisted);
        if (const auto full = abbreviations.find(key); is_english_ && full != abbreviations.end())
            add_readings(full->second, word);
        if (!is_listed) word.pronunciations.push_back(sounded_out(key, is_english_));
        if (!is_listed && is_english_) word.pronunciations.push_back(sounded_out(key, false));
        const bool has_vowel = key.find_first_of("aeiouy") != std::string::npos;
        const bool is_capitals = std::ranges::all_of(written, [](char letter) { return letter < 'a'; });
        if (is_english_ && key.size() <= longest_initials && key.find('\'') == std::string::npos &&
            (is_capitals ? !is_listed || key.size() <= 3 : !has_vowel)) {
            static const std::vector<std::string_view> names = split(letter_names, ',');
            std::vector<std::string> letters;
            for (const char letter : key) letters.emplace_back(names[letter - 'a']);
            word.pronunciations.push_back(joined(letters, " "));
        }
        words.push_back(std::move(word));
    }

    void read_number() {
        const std::size_t first = at_;
        while (is_digit_at(text_, at_) ||
               (text_.substr(at_, 1).find_first_of(",.:") == 0 && is_digit_at(text_, at_ + 1)))
            ++at_;
        const std::string_view number = text_.substr(first, at_ - first);
        std::size_t end = at_;
        while (end < text_.size() && is_ascii_letter(text_[end])) ++end;
        const std::string suffix = lower_case(text_.substr(at_, end - at_));
        const bool is_ordinal = suffix == "st" || suffix == "nd" || suffix == "rd" || suffix == "th";
        if (is_ordinal || suffix == "s") at_ = end;
        const char sign = first > 0 ? text_[first - 1] : ' ';
        const bool is_money = sign == '$' || sign == pound_sign || sign == euro_sign;
        if (sign == '-') add("-", {"minus", "to", "dash"}, true);
        // People say a sum's unit before it, at its point, after it, or not at all.
        if (is_money) add(number, sign_readings.at(sign), true);
        for (const Readings& piece : number_readings(number, is_ordinal)) {
            const bool is_point = piece[0] == "point";
            add(number, piece, is_point);
            if (!is_point || !is_money) continue;
            add_readings(sign_readings.at(sign), words.back());
            add(number, {"and"}, true);
        }
        if (is_money) add(number, sign_readings.at(sign), true);
        if (is_money && number.find('.') != std::string_view::npos)
            add_readings({"cents", "pence"}, words.back());
    }

    void read_sign() {
        const char sign = text_[at_++];
        constexpr std::size_t longest_aside = 80;
        if (const std::size_t kind = std::string_view("([*<").find(sign);
            kind != std::string_view::npos && at_ > aside_end_) {
            const std::size_t length = text_.substr(at_, longest_aside).find(")]*>"[kind]);
            if (length == std::string_view::npos) return;
            aside_end_ = at_ + length + 1;
            // Markup, such as SSML, is never said.
            if (sign == '<') at_ = aside_end_;
        } else if (sign_readings.contains(sign) && (!is_digit_at(text_, at_) || sign == '#' || sign == '+')) {
            add(sign < ' ' ? "sign" : std::string(1, sign), sign_readings.at(sign), true);
        } else if (sign == '.' && at_ > 1 && at_ < text_.size() && is_ascii_letter(text_[at_ - 2]) &&
                   text_[at_] >= 'a') {
            add(".", {"dot"}, true);
        }
    }

    std::string_view text_;
    bool is_english_;
    std::size_t at_ = 0, aside_end_ = 0;
};

} // namespace

Script read_script(std::string_view text, bool is_foreign) {
    std::size_t other_letters = 0;
    const std::string plain = ascii_text(text, other_letters);
    if (other_letters > static_cast<std::size_t>(std::ranges::count_if(plain, is_ascii_letter)))
        return {.is_english = false, .is_latin = false};
    ScriptReader english(plain, true);
    // The dictionary lacks one English word in a hundred, and has many short words of other languages.
    if (!is_foreign && (!has_dictionary() || english.unlisted < 2 || 3 * english.unlisted < english.listed))
        return {std::move(english.words)};
    return {ScriptReader(plain, false).words, false};
}

bool is_vowel_phone(std::string_view phone) {
    return phone.find_first_of("AEIOU") == 0;
}

} // namespace morphkit
