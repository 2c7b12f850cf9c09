#include "io/takes/read_take.hpp"

#include <algorithm>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/statistics.hpp"
#include "io/sniff.hpp"
#include "io/takes/text_table.hpp"
#include "morphkit/animate.hpp"

namespace morphkit {
namespace {

/// Starts the take at zero, and keeps the last of rows that share a time.
void tidy_times(LoadedTake& loaded) {
    Take& take = loaded.take;
    const double start = take.times.front();
    std::size_t kept = 0;
    for (std::size_t i = 0; i < take.times.size(); ++i) {
        const double seconds = take.times[i] - start;
        // A clip's times are single floats.
        if (kept > 0 && static_cast<float>(seconds) == static_cast<float>(take.times[kept - 1])) --kept;
        take.times[kept] = seconds;
        for (Curve& curve : take.curves) curve.values[kept] = curve.values[i];
        ++kept;
    }
    if (constexpr std::size_t enough_frames = 10;
        take.times.size() >= enough_frames && 3 * kept < take.times.size())
        fail("its {} frames have only {}; save the times with more decimals", take.times.size(),
             counted(kept, "different time"));
    if (const std::size_t repeats = take.times.size() - kept; repeats > 0)
        loaded.notes.push_back({Note::Kind::warning, "take/repeated-times",
                                fmt::format("{} had the time of the one before; the last of each is kept",
                                            counted(repeats, "frame"))});
    take.times.resize(kept);
    for (Curve& curve : take.curves) curve.values.resize(kept);
}

void check_plausible(const Take& take) {
    std::set<std::string> seen;
    for (const Curve& curve : take.curves)
        if (!seen.insert(lower_case(curve.name)).second) fail("two curves are named \"{}\"", curve.name);
    constexpr std::size_t enough_frames = 10;
    constexpr double slowest_capture_s = 4;
    const auto is_quick = [](double a, double b) { return b - a < slowest_capture_s; };
    if (take.times.size() >= enough_frames &&
        std::ranges::adjacent_find(take.times, is_quick) == take.times.end())
        fail("its frames are all {:.0f} or more apart, so the times are probably milliseconds; name them "
             "time_ms",
             slowest_capture_s);
}

void check_pace(std::span<const VisemeCue> cues) {
    constexpr float slowest_sound_s = 4, quickest_sound_s = 0.002F;
    std::vector<float> steps;
    for (std::size_t i = 1; i < cues.size(); ++i)
        if (cues[i].seconds > cues[i - 1].seconds)
            steps.push_back(static_cast<float>(cues[i].seconds - cues[i - 1].seconds));
    if (steps.size() < 2) return;
    const float usual = median(steps);
    if (usual >= slowest_sound_s)
        fail("its sounds last {:g} s, so the times are probably milliseconds; name them time_ms", usual);
    if (usual < quickest_sound_s)
        fail("its sounds last {:g} s, so the times are not in the unit of its format", usual);
}

std::string csv_heading(const std::string& name) {
    // Spreadsheets run a cell that starts like a formula. Reading takes the mark off again.
    std::string text = name.find_first_of("=+-@'") == 0 ? "\"'" : "\"";
    for (const char letter : name) text.append(letter == '"' ? 2 : 1, letter);
    return text.size() == name.size() + 1 && name.find_first_of(",;|\t\n") == std::string::npos ? name
                                                                                                : text + '"';
}

} // namespace

bool is_take_file(const fs::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".csv" || extension == ".tsv" || extension == ".txt" || extension == ".json" ||
           extension == ".jsonl" || extension == ".marks" || extension == ".textgrid" ||
           extension == ".dat" || extension == ".pgo" || extension == ".pg2" || extension == ".xml";
}

LoadedTake read_take(const fs::path& path, std::optional<double> fps, const Limits& limits) {
    return naming_file(path, [&] {
        const std::string text = take_text(read_file(path, limits.file_bytes));
        refuse_stand_ins(text);
        // A table's title may start with a bracket too.
        const std::string_view start = trimmed(text);
        const bool is_json =
            start.starts_with('{') || (start.starts_with('[') && (extension_of(path).starts_with(".json") ||
                                                                  trimmed(start.substr(1)).starts_with('{')));
        LoadedTake loaded = is_json ? parse_json_take(text, fps, limits) : parse_table_take(text, fps);
        check_limit(loaded.take.times.size(), limits.frames, "frames", "frames");
        check_limit(loaded.take.curves.size(), limits.targets, "curves", "targets");
        loaded.take.name = path.stem().string();
        if (!loaded.cues.empty()) {
            check_pace(loaded.cues);
            return loaded;
        }
        if (loaded.take.times.empty() || loaded.take.curves.empty()) fail("it holds no curves");
        tidy_times(loaded);
        check_plausible(loaded.take);
        return loaded;
    });
}

std::string take_csv(const Take& take) {
    std::string text = "time";
    for (const Curve& curve : take.curves) text += "," + csv_heading(curve.name);
    for (std::size_t i = 0; i < take.times.size(); ++i) {
        fmt::format_to(std::back_inserter(text), "\n{:.6f}", take.times[i]);
        for (const Curve& curve : take.curves)
            fmt::format_to(std::back_inserter(text), ",{:.6g}", curve.values[i]);
    }
    return text + "\n";
}

} // namespace morphkit
