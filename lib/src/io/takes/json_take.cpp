#include <map>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "io/takes/cartoon_take.hpp"
#include "io/takes/read_take.hpp"
#include "io/takes/speech_take.hpp"
#include "io/takes/time_names.hpp"
#include "io/takes/word_take.hpp"

namespace morphkit {
namespace {

double number_of(const Json& value, std::string_view what) {
    if (!value.is_number() || !std::isfinite(value.get<float>())) fail("{} is not a number", what);
    return value.get<double>();
}

std::optional<double> time_of(const Json& frame) {
    for (auto item = frame.begin(); frame.is_object() && item != frame.end(); ++item)
        if (const double unit = seconds_per_unit(item.key()); unit > 0)
            return unit * number_of(*item, item.key());
    return std::nullopt;
}

using Values = std::vector<std::pair<std::string, double>>;

/// A frame's values: a row under `names`, an object by name, or MediaPipe's list of categories.
Values values_of(const Json& frame, const Json& names) {
    const Json& inner =
        member_among(frame, {"weights", "blendshapes", "faceblendshapes", "categories", "values"});
    if (!inner.is_null()) return values_of(inner, names);
    // MediaPipe lists its results by face.
    if (frame.is_array() && !frame.empty() && (frame[0].is_array() || frame[0].contains("categories")))
        return values_of(frame[0], names);
    Values values;
    for (auto item = frame.begin(); frame.is_structured() && item != frame.end(); ++item) {
        if (frame.is_object()) {
            if (item->is_number() && seconds_per_unit(item.key()) == 0 && plain_key(item.key()) != "frame")
                values.emplace_back(item.key(), number_of(*item, item.key()));
        } else if (const Json& name = member_among(*item, {"categoryname", "name"}); name.is_string()) {
            values.emplace_back(
                name, number_of(member_among(*item, {"score", "weight", "value"}), name.get<std::string>()));
        } else if (frame.size() != names.size() || !names[values.size()].is_string()) {
            fail("it has {} values for {} names", frame.size(), names.size());
        } else {
            const std::string listed = names[values.size()];
            values.emplace_back(listed, number_of(*item, listed));
        }
    }
    return values;
}

void add_frame(const Values& values, double seconds, std::map<std::string, std::size_t>& columns,
               Take& take) {
    if (!take.times.empty() && seconds < take.times.back())
        fail("its time is before that of the frame before");
    take.times.push_back(seconds);
    for (Curve& curve : take.curves) curve.values.push_back(0);
    for (const auto& [name, value] : values) {
        const auto [column, is_new] = columns.try_emplace(name, take.curves.size());
        if (is_new) take.curves.push_back({name, std::vector<float>(take.times.size())});
        take.curves[column->second].values.back() = static_cast<float>(value);
    }
}

void hold_until(double seconds, Take& take) {
    if (seconds <= take.times.back()) return;
    take.times.push_back(seconds);
    for (Curve& curve : take.curves) curve.values.push_back(curve.values.back());
}

/// One document, or one on each line.
Json parse_documents(std::string_view text, const Limits& limits) {
    std::vector<std::string_view> lines = split(trimmed(text), '\n');
    std::erase_if(lines, [](std::string_view line) { return trimmed(line).empty(); });
    const auto is_object = [](std::string_view line) {
        return trimmed(line).starts_with('{') && trimmed(line).ends_with('}');
    };
    if (lines.size() < 2 || !std::ranges::all_of(lines, is_object)) return parse_json(text, limits.nesting);
    Json frames = Json::array();
    for (const std::string_view line : lines) frames.push_back(parse_json(line, limits.nesting));
    return frames;
}

} // namespace

LoadedTake parse_json_take(std::string_view text, std::optional<double> fps, const Limits& limits) {
    const Json root = parse_documents(text, limits);
    if (std::optional<LoadedTake> speech = parse_speech_json(root, limits)) return std::move(*speech);
    if (std::optional<LoadedTake> mouths = parse_papagayo_json(root)) return std::move(*mouths);
    // Frames or visemes that come with the words say more than the words do.
    if (member_among(root, {"weightmat", "frames", "visemes"}).is_null())
        if (std::optional<LoadedTake> words = parse_word_json(root)) return std::move(*words);
    const Json& listed =
        root.is_array() ? root : member_among(root, {"weightmat", "frames", "visemes", "results", "data"});
    const Json frames =
        listed.is_null() && !member_among(root, {"faceblendshapes"}).is_null() ? Json::array({root}) : listed;
    if (!frames.is_array()) fail("it has no list of frames, such as \"frames\" or \"weightMat\"");
    const Json& names = member_among(root, {"facsnames", "names", "blendshapenames"});
    if (!names.is_null() && !names.is_array()) fail("its names are not a list");
    for (const Json* holder : {&root, &member_among(root, {"metadata"})})
        if (const Json& rate = member_among(*holder, {"exportfps", "fps", "framerate"});
            !fps && rate.is_number() && rate > 0)
            fps = rate.get<double>();

    check_limit(frames.size(), limits.frames, "frames", "frames");
    LoadedTake loaded;
    for (auto item = root.begin(); root.is_object() && item != root.end(); ++item)
        if (item->is_array() && item->size() == frames.size() && &*item != &listed && &*item != &names &&
            frames.size() > 1)
            loaded.notes.push_back(
                {Note::Kind::warning, "take/unread-list",
                 fmt::format(
                     "\"{}\" has an entry for each frame but no names for its values, and is left out",
                     item.key())});
    std::map<std::string, std::size_t> columns;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        try {
            const std::optional<double> stated = time_of(frames[i]);
            if (!stated && !fps && frames.size() > 1)
                fail("it has no time, and the file states no rate; give its fps");
            const double seconds = stated.value_or(static_cast<double>(i) / fps.value_or(1));
            // Where a tracker found no face, the face rests at first, is bridged later, and holds at the end.
            if (const Json& viseme = member_among(frames[i], {"viseme", "value"}); viseme.is_string())
                loaded.cues.push_back({seconds, viseme});
            else if (const Values values = values_of(frames[i], names); !values.empty() || columns.empty())
                add_frame(values, seconds, columns, loaded.take);
            else if (i + 1 == frames.size())
                hold_until(seconds, loaded.take);
            check_limit(columns.size(), limits.targets, "curves", "targets");
            // Frames may name few curves each, but every curve is stored at every frame.
            check_limit(std::uint64_t{columns.size()} * frames.size() * sizeof(float), limits.decoded_bytes,
                        "decoded bytes", "decoded_bytes");
        } catch (const Error& error) {
            fail(error.code(), "frame {}: {}", i, error.what());
        }
    }
    return loaded;
}

} // namespace morphkit
