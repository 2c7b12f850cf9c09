#include "io/takes/word_take.hpp"

#include <algorithm>
#include <cmath>

#include "base/core/fail.hpp"
#include "io/pronunciation/lexicon.hpp"
#include "io/pronunciation/script.hpp"
#include "io/takes/speech_take.hpp"
#include "io/takes/text_table.hpp"
#include "io/takes/time_names.hpp"

namespace morphkit {
namespace {

/// Google writes "1.500s".
std::optional<double> moment_in(const Json& value) {
    if (value.is_number()) return value.get<double>();
    if (!value.is_string()) return std::nullopt;
    const std::string text = value;
    return parse_cell(std::string_view(text).substr(0, text.find('s')));
}

std::optional<Sound> timed_text(const Json& entry) {
    const Json &text = member_among(entry, {"word", "text"}), &pair = member_among(entry, {"timestamp"}),
               &offsets = member_among(entry, {"offsets"});
    if (!text.is_string() || !member_among(entry, {"viseme", "weights", "blendshapes"}).is_null())
        return std::nullopt;
    const bool is_pair = pair.is_array() && pair.size() == 2;
    const double unit = offsets.is_object() ? 1e-3 : 1;
    const Json& holder = offsets.is_object() ? offsets : entry;
    const auto start = moment_in(is_pair ? pair[0] : member_among(holder, {"start", "starttime", "from"})),
               end = moment_in(is_pair ? pair[1] : member_among(holder, {"end", "endtime", "to"}));
    if (!start) return std::nullopt;
    return Sound{unit * *start, end ? std::optional(unit * *end) : std::nullopt,
                 member_among(entry, {"type"}) == "audio_event" ? "" : text.get<std::string>()};
}

/// The finest timed texts under `node`: a phrase stands for itself only if it lists no words.
void collect_words(const Json& node, std::vector<Sound>& words) {
    if (node.is_array())
        for (const Json& item : node) collect_words(item, words);
    if (!node.is_object()) return;
    const std::size_t before = words.size();
    for (const std::string_view key : {"words", "segments", "chunks", "transcription", "result", "results"})
        if (words.size() == before) collect_words(member_among(node, {key}), words);
    if (const Json& choices = member_among(node, {"alternatives", "channels"});
        words.size() == before && choices.is_array() && !choices.empty())
        collect_words(choices[0], words);
    if (std::optional<Sound> own = words.size() == before ? timed_text(node) : std::nullopt)
        words.push_back(std::move(*own));
}

/// ElevenLabs times each character. In the chunks of a stream, times may start again from zero.
void collect_characters(const Json& node, std::vector<Sound>& letters) {
    if (node.is_array())
        for (const Json& chunk : node) collect_characters(chunk, letters);
    for (const std::string_view key : {"normalizedalignment", "alignment"})
        if (const Json& inner = member_among(node, {key}); inner.is_object())
            return collect_characters(inner, letters);
    const Json &characters = member_among(node, {"characters", "chars"}),
               &starts = member_among(node, {"characterstarttimesseconds", "charstarttimesms"}),
               &durations = member_among(node, {"chardurationsms", "charsdurationsms"}),
               &ends = durations.is_null() ? member_among(node, {"characterendtimesseconds"}) : durations;
    if (!characters.is_array() || !starts.is_array()) return;
    if (!ends.is_array() || starts.size() != characters.size() || ends.size() != characters.size())
        fail("its lists of characters and of their times differ in length");
    const double unit = durations.is_null() ? 1 : 1e-3;
    double offset = 0;
    for (std::size_t i = 0; i < characters.size(); ++i) {
        if (!characters[i].is_string() || !starts[i].is_number() || !ends[i].is_number())
            fail("character {} is not a text with two times", i);
        const double start = unit * starts[i].get<double>(), end = unit * ends[i].get<double>();
        if (i == 0 && !letters.empty() && start < letters.back().start)
            offset = letters.back().end.value_or(0);
        letters.push_back(
            {offset + start, offset + (durations.is_null() ? end : start + end), characters[i]});
    }
}

/// A pause is timed as the space or the punctuation that it falls on, so those do not lengthen a word.
std::vector<Sound> words_of_characters(const std::vector<Sound>& letters) {
    std::vector<Sound> words;
    bool is_between = true, is_tag = false;
    for (const Sound& letter : letters) {
        is_tag = letter.symbol == "[" || (is_tag && letter.symbol != "]");
        const bool is_said = !plain_key(letter.symbol).empty();
        if (is_tag || trimmed(letter.symbol).empty()) {
            is_between = true;
        } else if (is_between) {
            if (is_said) words.push_back(letter);
            is_between = !is_said;
        } else {
            words.back().symbol += letter.symbol;
            if (is_said) words.back().end = letter.end;
        }
    }
    return words;
}

} // namespace

Note language_note(std::string_view evidence) {
    return {Note::Kind::warning, "speech/language",
            fmt::format("{}, so the mouth follows the nearest English sounds and is less exact", evidence)};
}

LoadedTake take_from_words(std::span<const Sound> words) {
    std::string all;
    for (const Sound& word : words) all += word.symbol + " ";
    const Script whole = read_script(all);
    if (!whole.is_latin)
        fail(ErrorCode::unsupported, "its words are not in Latin letters; give the sound, or timed phonemes");
    // In shares of a consonant's time.
    constexpr double vowel_share = 1.6, usual_share_s = 0.09, longest_share_s = 0.25, shortest_pause_s = 0.12;
    const auto share_of = [&](const std::string& phone) { return is_vowel_phone(phone) ? vowel_share : 1; };
    std::vector<Sound> sounds;
    for (std::size_t w = 0; w < words.size(); ++w) {
        const auto& [start, stated_end, text, effort] = words[w];
        const double next = w + 1 < words.size() ? words[w + 1].start : HUGE_VAL;
        if (stated_end.value_or(start) < start || next < start)
            fail("the times of \"{}\" at {:g} s run backward", printable(text), start);
        std::vector<std::string> phones;
        double shares = 0;
        for (const ScriptWord& word : read_script(text, !whole.is_english).words)
            for (const std::string_view phone : split(word.pronunciations[0], ' '))
                if (!word.is_optional) shares += share_of(phones.emplace_back(phone));
        double end = stated_end.value_or(start + shares * usual_share_s);
        if (next - end < shortest_pause_s) end = next;
        // Recognisers often give a word the pause after it too.
        const double share_s = std::min((end - start) / std::max(shares, 1.0), longest_share_s);
        double at = start;
        for (const std::string& phone : phones) {
            const double until = std::min(at + share_s * share_of(phone), end);
            sounds.push_back({at, until, phone, effort});
            at = until;
        }
    }
    if (sounds.empty()) fail("it holds no words");
    constexpr double slowest_word_s = 20;
    if (words.size() > 1 && words.back().start - words[0].start > slowest_word_s * double(whole.words.size()))
        fail("its words are far apart, so the times are probably milliseconds; name them time_ms");
    LoadedTake loaded{.cues = cues_of(sounds, Alphabet::phonemes)};
    if (!whole.is_english) loaded.notes.push_back(language_note("its words do not look like English"));
    if (!has_dictionary())
        loaded.notes.push_back({Note::Kind::warning, "speech/no-dictionary",
                                "PocketSphinx's dictionary is missing, so words are sounded out as spelt"});
    return loaded;
}

std::optional<LoadedTake> parse_word_json(const Json& root) {
    std::vector<Sound> words;
    collect_characters(root, words);
    if (!words.empty()) return take_from_words(words_of_characters(words));
    collect_words(root, words);
    if (words.empty()) return std::nullopt;
    // AssemblyAI counts in milliseconds, under the usual keys.
    constexpr double shortest_word_ms = 30;
    const auto is_whole = [](const Sound& word) { return word.start == std::floor(word.start); };
    const auto is_long = [&](const Sound& word) {
        return word.end.value_or(0) - word.start >= shortest_word_ms &&
               trimmed(word.symbol).find(' ') == std::string_view::npos;
    };
    if (std::ranges::all_of(words, is_whole) && 2 * std::ranges::count_if(words, is_long) > std::ssize(words))
        for (Sound& word : words) {
            word.start /= 1000;
            if (word.end) *word.end /= 1000;
        }
    return take_from_words(words);
}

} // namespace morphkit
