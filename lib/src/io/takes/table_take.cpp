#include <algorithm>

#include "base/core/fail.hpp"
#include "io/takes/cartoon_take.hpp"
#include "io/takes/read_take.hpp"
#include "io/takes/sounds.hpp"
#include "io/takes/speech_take.hpp"
#include "io/takes/text_table.hpp"
#include "io/takes/time_names.hpp"
#include "io/takes/timecode.hpp"
#include "io/takes/word_take.hpp"
#include "model/names/spelling.hpp"

namespace morphkit {
namespace {

[[noreturn]] void fail_at(const TextTable& table, const TextRow& row, std::size_t column,
                          std::string_view expected) {
    constexpr std::size_t longest_quote = 40;
    const std::string cell(row.cell(column));
    fail("row {}: {} is {}, not {}", row.line, table.headings[column],
         cell.empty() ? "empty" : '"' + cell.substr(0, longest_quote) + '"', expected);
}

std::vector<double> numbers_in(const TextTable& table, std::size_t column, double factor = 1) {
    std::vector<double> numbers;
    for (const TextRow& row : table.rows) {
        const std::optional<double> number = parse_cell(row.cell(column));
        if (!number) fail_at(table, row, column, "a number");
        numbers.push_back(*number * factor);
    }
    return numbers;
}

std::vector<double> timecodes_in(const TextTable& table, std::size_t column, std::optional<double> fps,
                                 std::vector<Note>& notes) {
    std::vector<Timecode> codes;
    for (const TextRow& row : table.rows) {
        const std::optional<Timecode> code = parse_timecode(row.cell(column));
        if (!code || (!codes.empty() && code->frame.has_value() != codes[0].frame.has_value()))
            fail_at(table, row, column, "a timecode like the first");
        if (fps && code->frame >= std::ceil(*fps))
            fail_at(table, row, column, fmt::format("a timecode at {} fps", *fps));
        codes.push_back(*code);
    }
    if (!codes[0].frame || codes.size() == 1) return timecode_seconds(codes, 1);
    if (fps) return timecode_seconds(codes, *fps);
    if (codes[0].drops_frames) {
        const bool is_sixty =
            std::ranges::any_of(codes, [](const Timecode& code) { return code.frame >= 30; });
        return timecode_seconds(codes, is_sixty ? 60 : 30);
    }
    const std::optional<double> base = infer_timecode_base(codes);
    if (!base) fail("the take is too short to show how many frames its timecode has a second; give its fps");
    notes.push_back({Note::Kind::info, "take/timecode-base",
                     fmt::format("the timecode counts {} frames a second, since no fps is given", *base)});
    return timecode_seconds(codes, *base);
}

bool is_frame_number(const std::string& heading) {
    const std::string key = plain_key(heading);
    return key == "frame" || key == "frames" || key == "framenumber" || key == "frameindex";
}

std::vector<double> times_in(const TextTable& table, std::optional<double> fps, std::vector<Note>& notes) {
    const auto find_column = [&](auto test) -> std::size_t {
        return std::ranges::find_if(table.headings, test) - table.headings.begin();
    };
    std::vector<double> times;
    if (const std::size_t column = find_column(seconds_per_unit); column < table.headings.size()) {
        const bool is_timecode = table.rows[0].cell(column).find_first_of(":;") != std::string::npos;
        times = is_timecode ? timecodes_in(table, column, fps, notes)
                            : numbers_in(table, column, seconds_per_unit(table.headings[column]));
    } else if (!fps) {
        fail("no column is named time or timecode; give its fps to count frames");
    } else if (const std::size_t frames = find_column(is_frame_number); frames < table.headings.size()) {
        times = numbers_in(table, frames, 1 / *fps);
    } else {
        for (std::size_t row = 0; row < table.rows.size(); ++row)
            times.push_back(static_cast<double>(row) / *fps);
    }
    if (const auto turn = std::ranges::is_sorted_until(times); turn != times.end())
        fail("row {}: its time is before that of the row above", table.rows[turn - times.begin()].line);
    return times;
}

} // namespace

LoadedTake parse_table_take(std::string_view text, std::optional<double> fps) {
    if (std::optional<LoadedTake> mouths = parse_cartoon_text(text, fps)) return std::move(*mouths);
    if (std::optional<LoadedTake> speech = parse_speech_text(text)) return std::move(*speech);
    const TextTable table = parse_table(text);
    LoadedTake loaded;
    loaded.take.times = times_in(table, fps, loaded.notes);
    if (const auto visemes = std::ranges::find_if(table.headings, names_viseme);
        visemes != table.headings.end()) {
        for (std::size_t r = 0; r < table.rows.size(); ++r)
            loaded.cues.push_back(
                {loaded.take.times[r], std::string(table.rows[r].cell(visemes - table.headings.begin()))});
        return loaded;
    }
    const auto column_of = [&](const auto& test) -> std::size_t {
        return std::ranges::find_if(table.headings, test, plain_key) - table.headings.begin();
    };
    // A table of curves may name the word that is being said, so words count only beside an end.
    const auto is_end = [](const std::string& key) {
        return key.starts_with("end") && seconds_per_unit("time" + key.substr(3)) > 0;
    };
    const auto is_word = [](const std::string& key) { return key == "word" || key == "text"; };
    const std::size_t end = column_of(is_end), phonemes = column_of(names_phoneme);
    const std::size_t said =
        phonemes < table.headings.size() || end == table.headings.size() ? phonemes : column_of(is_word);
    if (said < table.headings.size()) {
        const std::vector<double> ends =
            end < table.headings.size()
                ? numbers_in(table, end, seconds_per_unit("time" + plain_key(table.headings[end]).substr(3)))
                : std::vector<double>{};
        std::vector<Sound> sounds;
        for (std::size_t r = 0; r < table.rows.size(); ++r)
            sounds.push_back({loaded.take.times[r], ends.empty() ? std::nullopt : std::optional(ends[r]),
                              std::string(table.rows[r].cell(said))});
        if (said != phonemes) return take_from_words(sounds);
        loaded.cues = cues_of(sounds, Alphabet::phonemes);
        return loaded;
    }
    std::vector<bool> has_numbers(table.headings.size());
    for (const TextRow& row : table.rows)
        for (std::size_t column = 0; column < row.cells.size(); ++column)
            has_numbers[column] = has_numbers[column] || parse_cell(row.cells[column]);
    std::vector<std::string> text_columns;
    for (std::size_t column = 0; column < table.headings.size(); ++column) {
        const std::string &heading = table.headings[column], key = plain_key(heading);
        if (heading.empty() || seconds_per_unit(heading) > 0 || is_frame_number(heading) ||
            key == "blendshapecount" || key == "index" || key == "unnamed0")
            continue;
        // A shape's column without numbers is an error, since the face would play without it.
        if (!has_numbers[column] && !match_name(heading).is_known()) {
            text_columns.push_back(heading);
            continue;
        }
        const std::vector<double> numbers = numbers_in(table, column);
        loaded.take.curves.push_back(
            {heading.substr(heading.starts_with('\'') ? 1 : 0), {numbers.begin(), numbers.end()}});
    }
    if (!text_columns.empty())
        loaded.notes.push_back(
            {Note::Kind::warning, "take/text-column",
             text_columns.size() == 1
                 ? fmt::format("the column \"{}\" holds no numbers and is left out", text_columns[0])
                 : fmt::format("the column \"{}\" and {} more hold no numbers and are left out",
                               text_columns[0], text_columns.size() - 1)});
    return loaded;
}

} // namespace morphkit
