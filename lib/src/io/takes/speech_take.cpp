#include "io/takes/speech_take.hpp"

#include "base/core/fail.hpp"
#include "io/takes/sounds.hpp"
#include "io/takes/text_table.hpp"
#include "io/takes/time_names.hpp"
#include "model/names/standard.hpp"

namespace morphkit {
namespace {

/// Some programs put numbers in quotes.
double quoted_number(const Json& entry, std::initializer_list<std::string_view> keys, std::size_t index) {
    const Json& value = member_among(entry, keys);
    const std::optional<double> number = value.is_number()   ? value.get<double>()
                                         : value.is_string() ? parse_cell(trimmed(value.get<std::string>()))
                                                             : std::nullopt;
    if (!number) fail("entry {}: its {} is missing or not a number", index, *keys.begin());
    return *number;
}

std::string symbol_in(const Json& value) {
    return value.is_string() ? std::string(trimmed(value.get<std::string>())) : dump_json(value);
}

LoadedTake polly_take(const Json& marks) {
    std::vector<Sound> sounds;
    for (std::size_t i = 0; i < marks.size(); ++i)
        if (lower_case(symbol_in(member_among(marks[i], {"type"}))) == "viseme")
            sounds.push_back({quoted_number(marks[i], {"time"}, i) / 1000,
                              {},
                              symbol_in(member_among(marks[i], {"value"}))});
    if (sounds.empty()) fail("its speech marks have no visemes; ask Polly for the type \"viseme\"");
    return {.cues = cues_of(sounds, Alphabet::polly)};
}

LoadedTake spans_take(const Json& spans, std::initializer_list<std::string_view> symbol_keys,
                      Alphabet alphabet) {
    std::vector<Sound> sounds;
    for (std::size_t i = 0; i < spans.size(); ++i) {
        const bool has_end = !member_among(spans[i], {"end", "endtime"}).is_null();
        sounds.push_back(
            {quoted_number(spans[i], {"start", "starttime", "begin", "time"}, i),
             has_end ? std::optional(quoted_number(spans[i], {"end", "endtime"}, i)) : std::nullopt,
             symbol_in(member_among(spans[i], symbol_keys))});
    }
    if (sounds.empty()) fail("it holds no cues");
    return {.cues = cues_of(sounds, alphabet)};
}

/// The SDK counts in ticks of 100 ns. Samples turn those into milliseconds, under the same key or as
/// "offset".
LoadedTake azure_events(const Json& events) {
    constexpr double ticks_per_ms = 1e4;
    std::vector<Sound> sounds;
    for (std::size_t i = 0; i < events.size(); ++i)
        sounds.push_back({quoted_number(events[i], {"audiooffset", "privaudiooffset", "offset"}, i),
                          {},
                          symbol_in(member_among(events[i], {"visemeid", "privvisemeid", "id"}))});
    // No two sounds are less than a millisecond apart, nor all of them ten seconds.
    const bool is_in_ticks = sounds.back().start > ticks_per_ms * static_cast<double>(sounds.size());
    for (Sound& sound : sounds) sound.start /= is_in_ticks ? 1000 * ticks_per_ms : 1000;
    return {.cues = cues_of(sounds, Alphabet::azure)};
}

/// Each row has the 52 shapes in ARKit's order, then three rolls.
LoadedTake azure_chunks(const Json& chunks, const Limits& limits) {
    constexpr double frames_a_second = 60;
    LoadedTake loaded;
    Take& take = loaded.take;
    for (const StandardShape& shape : arkit_shapes()) take.curves.push_back({std::string(shape.name)});
    for (const char* name : {"HeadRoll", "LeftEyeRoll", "RightEyeRoll"}) take.curves.push_back({name});
    for (std::size_t c = 0; c < chunks.size(); ++c) {
        const Json& wrapped = member_among(chunks[c], {"animation", "privanimation"});
        if (wrapped.is_string() && wrapped.get_ref<const std::string&>().empty()) continue;
        const Json chunk = wrapped.is_string()   ? parse_json(wrapped.get<std::string>(), limits.nesting)
                           : wrapped.is_object() ? wrapped
                                                 : chunks[c];
        double frame = quoted_number(chunk, {"frameindex"}, c);
        for (const Json& row : member_among(chunk, {"blendshapes"})) {
            if (!row.is_array() || row.size() != take.curves.size() ||
                !std::all_of(row.begin(), row.end(), [](const Json& value) {
                    return value.is_number() && std::isfinite(value.get<float>());
                }))
                fail("frame {:g} is not a list of Azure's {} numbers", frame, take.curves.size());
            if (!take.times.empty() && frame / frames_a_second <= take.times.back())
                fail("chunk {} starts at frame {:g}, before the last one ended", c, frame);
            take.times.push_back(frame++ / frames_a_second);
            for (std::size_t i = 0; i < row.size(); ++i) take.curves[i].values.push_back(row[i]);
        }
    }
    return loaded;
}

/// Praat reads both forms of its files as a stream of numbers and quoted texts, and passes over all else.
std::vector<std::string> praat_values(std::string_view text) {
    std::vector<std::string> values;
    for (std::size_t at = 0; at < text.size(); ++at) {
        std::size_t end = std::min(text.find_first_of(" \t\n", at), text.size());
        if (text[at] == '"') {
            for (end = at + 1;
                 end < text.size() && (text[end] != '"' || text.substr(end).starts_with("\"\""));
                 end += text[end] == '"' ? 2 : 1) {
            }
            if (end >= text.size()) fail("the TextGrid is cut short");
            values.emplace_back(text.substr(at, end - at));
        } else if (parse_cell(text.substr(at, end - at))) {
            values.emplace_back(text.substr(at, end - at));
        }
        at = end;
    }
    return values;
}

LoadedTake text_grid_take(std::string_view text) {
    const std::vector<std::string> values = praat_values(text);
    std::vector<std::string> tiers;
    std::vector<Sound> sounds;
    const auto number_at = [&](std::size_t index) {
        const std::optional<double> number = index < values.size() ? parse_cell(values[index]) : std::nullopt;
        if (!number) fail("the TextGrid is cut short or damaged");
        return *number;
    };
    for (std::size_t at = 0; at + 1 < values.size(); ++at) {
        if (values[at] != "\"IntervalTier") continue;
        tiers.push_back(values[at + 1].substr(1));
        if (lower_case(tiers.back()).find("phon") == std::string::npos) continue;
        if (!sounds.empty()) fail("the TextGrid has several tiers of phones; keep one speaker's");
        const double count = number_at(at + 4);
        for (std::size_t first = at + 5; static_cast<double>(sounds.size()) < count; first += 3) {
            if (first + 2 >= values.size() || !values[first + 2].starts_with('"'))
                fail("the TextGrid is cut short or damaged");
            sounds.push_back({number_at(first), number_at(first + 1),
                              std::string(trimmed(std::string_view(values[first + 2]).substr(1)))});
        }
    }
    if (sounds.empty())
        fail("the TextGrid has no tier called \"phones\"{}",
             tiers.empty() ? "" : ", only " + printable(joined(tiers)));
    return {.cues = cues_of(sounds, Alphabet::phonemes)};
}

} // namespace

const Json& member_among(const Json& object, std::initializer_list<std::string_view> keys) {
    static const Json absent;
    for (const std::string_view key : keys)
        for (auto item = object.begin(); object.is_object() && item != object.end(); ++item)
            if (plain_key(item.key()) == key) return *item;
    return absent;
}

std::optional<LoadedTake> parse_speech_json(const Json& root, const Limits& limits) {
    if (const Json& cues = member_among(root, {"mouthcues"}); cues.is_array())
        return spans_take(cues, {"value"}, Alphabet::rhubarb);
    const Json &inner = member_among(root, {"visemes", "phonemes", "phones"}),
               alone = root.is_object() && !inner.is_array() ? Json::array({root}) : Json();
    const Json& list = inner.is_array() ? inner : alone.is_array() ? alone : root;
    if (!list.is_array() || list.empty()) return std::nullopt;
    const auto has = [&](std::initializer_list<std::string_view> keys) {
        return !member_among(list[0], keys).is_null();
    };
    const auto has_chunk = [](const Json& event) {
        return dump_json(member_among(event, {"animation", "privanimation"})).find("BlendShapes") !=
               std::string::npos;
    };
    const auto is_mark = [](const Json& entry) {
        const Json& type = member_among(entry, {"type"});
        return type == "viseme" || type == "word" || type == "sentence" || type == "ssml";
    };
    const Json& rows = member_among(list[0], {"blendshapes"});
    if (std::any_of(list.begin(), list.end(), is_mark)) return polly_take(list);
    if ((has({"frameindex"}) && rows.is_array() && (rows.empty() || rows[0].is_array())) ||
        std::any_of(list.begin(), list.end(), has_chunk))
        return azure_chunks(list, limits);
    if (has({"visemeid", "privvisemeid", "id"}) && has({"audiooffset", "privaudiooffset", "offset"}))
        return azure_events(list);
    if (has({"phoneme", "phone"})) return spans_take(list, {"phoneme", "phone"}, Alphabet::phonemes);
    return std::nullopt;
}

std::optional<LoadedTake> parse_speech_text(std::string_view text) {
    if (text.substr(0, 200).find("ooTextFile") != std::string_view::npos) return text_grid_take(text);
    std::vector<Sound> sounds;
    for (const std::string_view raw : split(text, '\n')) {
        std::string line(trimmed(raw));
        std::erase(line, '"');
        if (line.empty()) continue;
        const std::size_t gap = std::min(line.find_last_of("\t ;,"), line.size() - 1);
        const std::optional<double> start = parse_cell(trimmed(std::string_view(line).substr(0, gap)));
        const std::string shape = line.substr(gap + 1);
        const bool is_cue =
            start && shape.size() == 1 && std::isupper(static_cast<unsigned char>(shape[0])) != 0;
        if (!is_cue && sounds.empty()) return std::nullopt;
        if (!is_cue)
            fail("the line after {:g} s is not a time and one of Rhubarb's letters", sounds.back().start);
        sounds.push_back({*start, {}, shape});
    }
    if (sounds.empty()) return std::nullopt;
    return LoadedTake{.cues = cues_of(sounds, Alphabet::rhubarb)};
}

} // namespace morphkit
