#include "ops/animate/voice/hear.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "io/pronunciation/script.hpp"
#include "io/sound/decoder.hpp"
#include "io/sound/sound_file.hpp"
#include "io/takes/word_take.hpp"
#include "ops/animate/voice/judge.hpp"

namespace morphkit {
namespace {

/// The decoder hears a window at a time, so that time and memory grow in step with the length.
struct Window {
    int first = 0, end = 0;
    bool is_last = false;
};

constexpr int window_frames = 2000, unsettled_frames = 200;
constexpr double pause_probability = 0.005;

Window window_from(int first, const Recording& recording) {
    const bool is_last = recording.frames() - first < window_frames * 3 / 2;
    return {first, is_last ? recording.frames() : first + window_frames, is_last};
}

/// Drops the words near the window's end, which the next window hears again, and ends the window at a pause
/// if it can.
void settle(HeardPath& words, Window& window) {
    if (window.is_last) return;
    int at_word = 0, at_pause = 0;
    constexpr int latest = window_frames - unsettled_frames;
    for (const HeardSpan& word : words) {
        if (word.end <= latest) at_word = word.end;
        if (word.phones.empty() && word.first < latest)
            at_pause = std::min((word.first + word.end) / 2, latest);
    }
    const int cut = at_pause > latest * 2 / 3 ? at_pause : at_word > latest / 4 ? at_word : latest;
    std::erase_if(words, [&](const HeardSpan& word) { return word.first >= cut; });
    if (!words.empty() && words.back().end > cut) {
        HeardSpan& last = words.back();
        last.score *= double(cut - last.first) / (last.end - last.first);
        last.end = cut;
    }
    window.end = window.first + cut;
}

/// The word's phones, each with an equal share of its time.
HeardPath even_phones(const HeardSpan& word) {
    HeardPath phones;
    const std::vector<std::string_view> parts = split(word.phones, ' ');
    const auto edge = [&](std::size_t p) {
        return word.first + int((word.end - word.first) * p / parts.size());
    };
    for (std::size_t p = 0; p < parts.size(); ++p)
        phones.push_back({edge(p), edge(p + 1), std::string(parts[p]), 0, 0, word.confidence});
    return phones;
}

/// For each sound that shuts or rounds the lips, its posterior in each frame, over all the candidate words.
using LipChances = std::map<std::string, std::vector<double>>;

LipChances lip_chances(const HeardPath& candidates, int frames) {
    constexpr int slack_frames = 2;
    LipChances chances;
    for (const char* phone : {"P", "B", "M", "W", "UW", "OW"}) chances[phone].resize(frames);
    for (const HeardSpan& word : candidates)
        for (const HeardSpan& phone : even_phones(word))
            if (const auto row = chances.find(phone.phones); row != chances.end())
                for (int f = std::max(phone.first - slack_frames, 0);
                     f < std::min(phone.end + slack_frames, frames); ++f)
                    row->second[f] += phone.confidence;
    return chances;
}

/// Times the words' phones, by a grammar whose words are single phones. A missed closure shows more than a
/// wrong word does, so a lip sound with a fair chance may take a phone's place if it fits the sound better.
void add_phones(SpeechDecoder& decoder, const Recording& recording, Window window, const HeardPath& words,
                const LipChances& chances, HeardPath& phones) {
    // A false closure shows too, and a little rounding does not.
    constexpr double least_shut_chance = 0.12, least_round_chance = 0.005;
    Grammar grammar{{{0, 0, "", 0, pause_probability}}};
    HeardPath even;
    for (const HeardSpan& word : words) {
        if (word.phones.empty()) {
            grammar.arcs.push_back({grammar.last_state, grammar.last_state, "", 0, 1});
            continue;
        }
        for (HeardSpan& phone : even_phones(word)) {
            const int state = grammar.last_state++;
            grammar.arcs.push_back({state, state + 1, phone.phones});
            for (const auto& [rival, chance] : chances)
                if (!chances.contains(phone.phones) &&
                    is_vowel_phone(rival) == is_vowel_phone(phone.phones) &&
                    chance[(phone.first + phone.end) / 2] >
                        (rival.find_first_of("PBM") == 0 ? least_shut_chance : least_round_chance))
                    grammar.arcs.push_back({state, state + 1, rival});
            even.push_back(std::move(phone));
        }
    }
    if (even.empty()) return;
    HeardPath timed = decoder.follow(recording.between(window.first, window.end), grammar, true);
    std::erase_if(timed, [](const HeardSpan& phone) { return phone.phones.empty(); });
    for (HeardSpan& phone : timed.size() == even.size() ? timed : even) {
        phone.first += window.first;
        phone.end = std::min(phone.end + window.first, window.end);
        if (phone.first < phone.end) phones.push_back(std::move(phone));
    }
}

/// As many words from `first` on as the fastest speaker could fit into the window.
Grammar grammar_of(const std::vector<ScriptWord>& words, int first, Window window) {
    constexpr int fewest_frames_a_word = 10;
    const int count =
        std::min(int(words.size()) - first, (window.end - window.first) / fewest_frames_a_word + 20);
    Grammar grammar{.last_state = count};
    int required = count;
    while (required > 0 && words[first + required - 1].is_optional) --required;
    // Words that need not be said are bridged by arcs, to the end as well.
    for (int state = 0; state <= count; ++state) {
        grammar.arcs.push_back({state, state, "", 0, pause_probability});
        for (int w = state; w < count; ++w) {
            for (const std::string& phones : words[first + w].pronunciations) {
                grammar.arcs.push_back({state, w + 1, phones, w});
                if (w + 1 >= required && w + 1 < count) grammar.arcs.push_back({state, count, phones, w});
            }
            if (!words[first + w].is_optional) break;
        }
    }
    return grammar;
}

std::string quoted_words(const std::vector<ScriptWord>& words, int first) {
    constexpr int most = 5;
    std::vector<std::string> written;
    for (int w = first; w < std::min(first + most, int(words.size())); ++w)
        if (written.empty() || written.back() != words[w].written) written.push_back(words[w].written);
    return "\"" + printable(joined(written, " ")) + "\"";
}

/// Recognised words, scored so that they can be compared with others.
HeardPath rescored(SpeechDecoder& scorer, SpeechDecoder::Samples samples, const HeardPath& words) {
    Grammar grammar{{{0, 0, "", 0, pause_probability}}};
    for (const HeardSpan& word : words) {
        if (word.phones.empty()) continue;
        const int state = ++grammar.last_state;
        grammar.arcs.push_back({state - 1, state, word.phones});
        grammar.arcs.push_back({state, state, "", 0, pause_probability});
    }
    return scorer.follow(samples, grammar, false);
}

/// Where the aligned words are not what is said. A voice that the model knows badly fits no words well, so
/// those that the recogniser hears must fit clearly better.
std::optional<FrameSpan> find_mismatch(SpeechDecoder& scorer, const Recording& recording, Window window,
                                       const HeardPath& words) {
    constexpr double doubtful_deficit = 5, clear_deficit = 22;
    const int frames = window.end - window.first;
    const SpeechDecoder::Samples samples = recording.between(window.first, window.end);
    const std::vector<double> deficits = deficits_of(words, scorer.free_phones(samples), frames);
    if (mean_over(deficits, {0, frames}) > doubtful_deficit &&
        is_music_or_noise(recording, {window.first, window.end}))
        return FrameSpan{0, frames};
    const std::optional<FrameSpan> stretch = worst_stretch(deficits);
    if (!stretch) return std::nullopt;
    const HeardPath heard =
        rescored(scorer, samples, SpeechDecoder(SpeechDecoder::Use::recognising).recognise(samples));
    return mean_over(deficits_of(words, heard, frames), *stretch) > clear_deficit ? stretch : std::nullopt;
}

/// Absent for a text in another language that could not be aligned.
std::optional<HeardPath> aligned_phones(const Recording& recording, const Script& script) {
    SpeechDecoder scorer(SpeechDecoder::Use::scoring), timer(SpeechDecoder::Use::timing);
    HeardPath phones;
    int next = 0;
    for (Window window; !window.is_last;) {
        window = window_from(window.end, recording);
        HeardPath words = scorer.follow(recording.between(window.first, window.end),
                                        grammar_of(script.words, next, window), window.is_last);
        settle(words, window);
        const auto said_by = [&](int frame) {
            int said = next;
            for (const HeardSpan& word : words)
                if (!word.phones.empty() && word.end <= frame) said = next + word.tag + 1;
            return said;
        };
        if (const auto wrong =
                script.is_english ? find_mismatch(scorer, recording, window, words) : std::nullopt) {
            const int word = said_by(wrong->first);
            fail("the text does not match the sound from {:.1f} to {:.1f} s, {}; correct the text, or give "
                 "none",
                 recording.seconds_at(window.first + wrong->first),
                 recording.seconds_at(window.first + wrong->end),
                 word < std::ssize(script.words) ? "near " + quoted_words(script.words, word)
                                                 : "after its last word");
        }
        next = said_by(recording.frames());
        add_phones(timer, recording, window, words, {}, phones);
    }
    if (std::all_of(script.words.begin() + next, script.words.end(), std::mem_fn(&ScriptWord::is_optional)))
        return phones;
    if (!script.is_english) return std::nullopt;
    fail(
        "the text does not match the sound, which ends at {:.1f} s before {}; correct the text, or give none",
        recording.seconds_at(recording.frames()), quoted_words(script.words, next));
}

/// The mean posterior of the words, by their length. Zero if their sounds are too slow for speech.
double confidence_of(const HeardPath& words) {
    constexpr double slowest_phone_frames = 25;
    double sum = 0, frames = 0, phones = 0;
    for (const HeardSpan& word : words) {
        if (word.phones.empty()) continue;
        sum += word.confidence * (word.end - word.first);
        frames += word.end - word.first;
        phones += static_cast<double>(std::ranges::count(word.phones, ' ') + 1);
    }
    return frames < slowest_phone_frames * phones ? sum / frames : 0;
}

/// Whether the recognised words fit the sound about as well as any phones do. A few seconds tell.
bool sounds_english(const Recording& recording, Window window, const HeardPath& words) {
    constexpr int enough_frames = 500;
    constexpr double most_deficit = 8;
    const int frames = std::min(window.end - window.first, enough_frames);
    const SpeechDecoder::Samples samples = recording.between(window.first, window.first + frames);
    SpeechDecoder scorer(SpeechDecoder::Use::scoring);
    const HeardPath heard = rescored(scorer, samples, words);
    return mean_over(deficits_of(heard, scorer.free_phones(samples), frames), {0, frames}) < most_deficit;
}

HeardPath recognised_phones(const Recording& recording, std::vector<Note>& notes) {
    constexpr double sure = 0.6;
    SpeechDecoder recogniser(SpeechDecoder::Use::recognising), timer(SpeechDecoder::Use::timing);
    HeardPath phones;
    std::vector<Window> passed_over;
    for (Window window; !window.is_last;) {
        window = window_from(window.end, recording);
        HeardPath words = recogniser.recognise(recording.between(window.first, window.end));
        const LipChances chances = lip_chances(recogniser.candidates(), window.end - window.first);
        settle(words, window);
        if (is_music_or_noise(recording, {window.first, window.end}) && confidence_of(words) < sure) {
            passed_over.push_back(window);
            continue;
        }
        if (phones.empty() && notes.empty() && !sounds_english(recording, window, words))
            notes.push_back(language_note("it does not sound like clear English"));
        add_phones(timer, recording, window, words, chances, phones);
    }
    if (!passed_over.empty())
        notes.push_back(
            {Note::Kind::warning, "speech/none",
             fmt::format("the mouth stays still in {} like music or noise, the first from {:.1f} to {:.1f} s",
                         counted(passed_over.size(), "stretch", "stretches"),
                         recording.seconds_at(passed_over[0].first),
                         recording.seconds_at(passed_over[0].end))});
    return phones;
}

/// A vowel opens the jaw further the louder and the longer it is, which is how English marks stress.
std::vector<Sound> sounds_of(const HeardPath& phones, const Recording& recording) {
    constexpr double db_for_all = 30, usual_effort = 0.85, least_effort = 0.45, usual_s = 0.1,
                     effort_a_second = 1.2;
    // A frame is analysed over 26 ms from its start.
    constexpr double frame_s = 1.0 / decoder_frames_a_second, lag_s = 0.008;
    std::vector<Sound> sounds;
    for (const HeardSpan& phone : phones) {
        const double start = recording.seconds_at(phone.first) + lag_s,
                     length_s = (phone.end - phone.first) * frame_s;
        const float level_db =
            *std::max_element(&recording.levels_db[phone.first], &recording.levels_db[phone.end - 1] + 1);
        const double effort =
            usual_effort + level_db / db_for_all + std::min(length_s - usual_s, usual_s) * effort_a_second;
        sounds.push_back({start, start + length_s, phone.phones,
                          is_vowel_phone(phone.phones) ? float(std::clamp(effort, least_effort, 1.0)) : 1});
    }
    return sounds;
}

} // namespace

LoadedTake hear_voice(const fs::path& path, std::string_view text, const Limits& limits) {
    constexpr double take_frames_a_second = 60;
    std::vector<float> sound = read_sound(path, static_cast<double>(limits.frames) / take_frames_a_second);
    const double length_s = static_cast<double>(sound.size()) / voice_rate_hz;
    const Recording recording = prepare_recording(std::move(sound));
    const Script script = read_script(text);

    LoadedTake loaded;
    HeardPath phones;
    if (recording.frames() == 0) {
        if (!script.words.empty())
            fail("the text does not match the sound, which holds no speech from 0 to {:.1f} s", length_s);
    } else {
        std::optional<HeardPath> aligned =
            script.words.empty() ? std::nullopt : aligned_phones(recording, script);
        phones = aligned ? std::move(*aligned) : recognised_phones(recording, loaded.notes);
    }
    if (!script.is_english) loaded.notes = {language_note("the text does not look like English")};
    if (phones.empty())
        loaded.notes = {
            {Note::Kind::warning, "speech/none", "no speech was heard in it, so the mouth stays still"}};
    loaded.cues = cues_of(sounds_of(phones, recording), Alphabet::phonemes);
    loaded.cues.push_back(
        {loaded.cues.empty() ? length_s : std::max(length_s, loaded.cues.back().seconds), "sil"});
    return loaded;
}

} // namespace morphkit
