#include "io/takes/cartoon_take.hpp"

#include <algorithm>
#include <array>

#include <pugixml.hpp>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "io/takes/sounds.hpp"
#include "io/takes/speech_take.hpp"
#include "io/takes/text_table.hpp"

namespace morphkit {
namespace {

/// These tools name Preston Blair's mouths, Rhubarb's letters, or phonemes.
LoadedTake take_of_mouths(std::vector<Sound> mouths, double fps) {
    if (mouths.empty()) fail("it holds no cues");
    if (!(fps > 0)) fail("its frame rate is not above zero");
    std::ranges::stable_sort(mouths, {}, &Sound::start);
    for (Sound& mouth : mouths) mouth.start = std::max(mouth.start, 0.0) / fps;
    const auto count_of = [&](Alphabet alphabet) {
        return std::ranges::count_if(mouths,
                                     [&](const Sound& mouth) { return is_in(alphabet, mouth.symbol); });
    };
    constexpr std::array alphabets{Alphabet::preston_blair, Alphabet::rhubarb, Alphabet::phonemes};
    return {.cues = cues_of(mouths, *std::ranges::max_element(alphabets, {}, count_of))};
}

std::vector<std::string_view> fields_of(std::string_view line) {
    std::vector<std::string_view> fields;
    for (const std::string_view part : split(line, '\t'))
        for (const std::string_view field : split(part, ' '))
            if (!field.empty()) fields.push_back(field);
    return fields;
}

Sound mouth_on(std::string_view line, std::size_t index) {
    const std::vector<std::string_view> fields = fields_of(line);
    const std::optional<double> frame = fields.size() == 2 ? parse_cell(fields[0]) : std::nullopt;
    if (!frame) fail("line {} is not a frame and a mouth", index + 1);
    return {*frame, {}, std::string(fields[1])};
}

LoadedTake moho_take(const std::vector<std::string_view>& lines, std::optional<double> fps) {
    if (!fps) fail("Moho's switch data does not state its frame rate; give its fps, which is often 24");
    std::vector<Sound> mouths;
    for (std::size_t i = 1; i < lines.size(); ++i)
        if (!trimmed(lines[i]).empty()) --mouths.emplace_back(mouth_on(lines[i], i)).start; // From frame 1.
    return take_of_mouths(std::move(mouths), *fps);
}

/// A word lasts through its last frame. The mouth rests after it, unless the next follows closely.
void begin_word(double first_frame, std::vector<Sound>& mouths) {
    if (!mouths.empty() && mouths.back().symbol == "rest" && first_frame <= mouths.back().start + 1)
        mouths.pop_back();
}

LoadedTake papagayo_take(const std::vector<std::string_view>& lines) {
    std::size_t at = 0;
    // Of the line that follows `skipped` others, the field that is `from_end`.
    const auto number = [&](std::size_t skipped, std::size_t from_end = 1) {
        const auto fields = fields_of((at += skipped) < lines.size() ? lines[at] : "");
        const auto value =
            fields.size() >= from_end ? parse_cell(fields[fields.size() - from_end]) : std::nullopt;
        if (!value) fail("the Papagayo file is cut short or damaged at line {}", at + 1);
        return *value;
    };
    const auto count = [&](std::size_t skipped) {
        return static_cast<int>(std::clamp(number(skipped), 0.0, 1e9));
    };
    const double fps = number(2);
    if (count(2) > 1) fail("it has several voices; export one as Moho's switch data");
    std::vector<Sound> mouths;
    for (int phrases = count(3); phrases > 0; --phrases)
        for (int words = count(4); words > 0; --words) {
            begin_word(number(1, 3), mouths);
            const double last_frame = number(0, 2);
            for (int phonemes = count(0); phonemes > 0; --phonemes) {
                number(1, 2);
                mouths.push_back(mouth_on(lines[at], at));
            }
            mouths.push_back({last_frame + 1, {}, "rest"});
        }
    return take_of_mouths(std::move(mouths), fps);
}

LoadedTake rhubarb_xml_take(std::string_view text) {
    pugi::xml_document document;
    if (const auto parsed =
            document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
        !parsed)
        fail("its XML is cut short or damaged: {}", lower_case(parsed.description()));
    std::vector<Sound> cues;
    for (const pugi::xml_node cue : document.child("rhubarbResult").child("mouthCues").children("mouthCue")) {
        const std::optional<double> start = parse_cell(cue.attribute("start").value());
        if (!start) fail("cue {}: its start is missing or not a number", cues.size());
        cues.push_back(
            {*start, parse_cell(cue.attribute("end").value()), std::string(trimmed(cue.child_value()))});
    }
    if (cues.empty()) fail("it holds no mouth cues, and only Rhubarb's XML is read");
    return {.cues = cues_of(cues, Alphabet::rhubarb)};
}

} // namespace

std::optional<LoadedTake> parse_cartoon_text(std::string_view text, std::optional<double> fps) {
    text = trimmed(text);
    if (text.starts_with("MohoSwitch")) return moho_take(split(text, '\n'), fps);
    if (text.starts_with("lipsync version")) return papagayo_take(split(text, '\n'));
    if (text.starts_with("<?xml") || text.starts_with("<rhubarbResult")) return rhubarb_xml_take(text);
    return std::nullopt;
}

std::optional<LoadedTake> parse_papagayo_json(const Json& root) {
    const Json& voices = member_among(root, {"voices"});
    if (!voices.is_array() || voices.empty() || !voices[0].contains("phrases")) return std::nullopt;
    if (voices.size() > 1) fail("it has several voices; export one as Moho's switch data");
    const auto number = [](const Json& holder, std::string_view key) {
        const Json& value = member_among(holder, {key});
        if (!value.is_number()) fail("the Papagayo file lacks a number for \"{}\"", key);
        return value.get<double>();
    };
    std::vector<Sound> mouths;
    for (const Json& phrase : voices[0]["phrases"])
        for (const Json& word : member_among(phrase, {"words"})) {
            begin_word(number(word, "startframe"), mouths);
            for (const Json& phoneme : member_among(word, {"phonemes"})) {
                const Json& name = member_among(phoneme, {"text"});
                mouths.push_back(
                    {number(phoneme, "frame"), {}, name.is_string() ? name.get<std::string>() : "?"});
            }
            mouths.push_back({number(word, "endframe") + 1, {}, "rest"});
        }
    return take_of_mouths(std::move(mouths), number(root, "fps"));
}

} // namespace morphkit
