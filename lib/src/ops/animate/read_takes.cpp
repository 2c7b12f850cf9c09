#include "morphkit/animate.hpp"

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "base/core/toml.hpp"
#include "base/geometry/transform.hpp"
#include "io/fbx/read_fbx.hpp"
#include "io/sniff.hpp"
#include "io/sound/sound_file.hpp"
#include "io/takes/read_take.hpp"
#include "ops/animate/body_motion.hpp"
#include "ops/animate/edit_take.hpp"
#include "ops/animate/idle.hpp"
#include "ops/animate/take_clip.hpp"
#include "ops/animate/visemes.hpp"
#include "ops/animate/voice/hear.hpp"
#include "ops/animate/vrma.hpp"

namespace morphkit {

constexpr int mapping_version = 1;

namespace {

/// With the takes that an FBX file has beside its clips.
Loaded read_rig(const fs::path& path, const ReadOptions& options, std::vector<Take>& loose) {
    if (fs::is_directory(path)) return read_asset(path, options);
    const Bytes content = read_file(path, options.limits.file_bytes);
    return sniff_format(content, path) == FileFormat::fbx ? read_fbx(content, path, options, &loose)
                                                          : read_asset(content, path, options);
}

std::vector<Take> takes_of(const Asset& asset, const fs::path& path, std::vector<Take> loose) {
    std::vector<Take> takes = takes_of_vrma(asset);
    for (const Clip& clip : is_vrma(asset) ? std::span<const Clip>() : asset.clips) {
        Take take = take_of(asset, clip);
        // Curves that drive the file's own shapes are the better source.
        if (const auto same = std::ranges::find(loose, clip.name, &Take::name); same != loose.end()) {
            if (take.curves.empty()) take = std::move(*same);
            loose.erase(same);
        }
        keep_body_motion(asset, clip, take);
        if (!take.curves.empty() || !take.motion.empty()) takes.push_back(std::move(take));
    }
    takes.insert(takes.end(), loose.begin(), loose.end());
    for (std::size_t t = 0; t < takes.size(); ++t)
        if (is_generic_name(takes[t].name))
            takes[t].name = path.stem().string() +
                            (takes[t].name.empty() && takes.size() > 1 ? fmt::format(" {}", t) : "");
    return takes;
}

/// No neck turns by 100 degrees, nor an eye by 60, so larger numbers are degrees.
void convert_degrees(Take& take, std::vector<Note>& notes) {
    const auto large = std::ranges::find_if(take.curves, [&](const Curve& curve) {
        const float most_radians = curve.name.starts_with("Head") ? 1.75F : 1.05F;
        const auto is_large = [&](float angle) { return std::abs(angle) > most_radians; };
        return is_rotation_curve(curve.name) && std::ranges::any_of(curve.values, is_large);
    });
    if (large == take.curves.end()) return;
    notes.push_back(
        {Note::Kind::warning, "take/degrees",
         fmt::format("{} is too large for radians, so all rotations are taken as degrees", large->name)});
    for (Curve& curve : take.curves)
        for (float& angle : is_rotation_curve(curve.name) ? std::span(curve.values) : std::span<float>())
            angle /= static_cast<float>(degrees_per_radian);
}

} // namespace

std::vector<MappingRule> read_mapping(const fs::path& path) {
    return naming_file(path, [&] {
        const std::vector<std::string> tables{"map", "positive", "negative"};
        const Json root = read_versioned_toml(path, mapping_version);
        std::vector<MappingRule> rules;
        for (const auto& table : root.items()) {
            const auto half = std::ranges::find(tables, table.key());
            if (half == tables.end() || !table.value().is_object())
                fail("\"{}\" is not one of the tables {}", table.key(), joined(tables));
            for (const auto& rule : table.value().items()) {
                const Json targets = rule.value().is_string() ? Json{{rule.value(), 1}} : rule.value();
                if (!targets.is_object() || targets.contains("") ||
                    !std::all_of(targets.begin(), targets.end(), [](const Json& weight) {
                        return weight.is_number() && std::isfinite(weight.get<float>());
                    }))
                    fail("\"{}\" takes a shape's name, or a table such as {{ jawOpen = 0.5 }}", rule.key());
                for (const auto& target : targets.items())
                    rules.push_back({rule.key(), target.key(), target.value(),
                                     static_cast<MappingRule::Half>(half - tables.begin())});
            }
        }
        if (rules.empty()) fail("it has no rules");
        return rules;
    });
}

LoadedTakes read_takes(const fs::path& path, std::optional<double> fps, const ReadOptions& read,
                       const TakeEdits& edits, const SpeechOptions& speech) {
    return naming_file(path, [&] {
        LoadedTakes loaded{.sources = {path}};
        const bool is_voice = is_sound_file(path);
        if (is_voice || is_take_file(path)) {
            LoadedTake file =
                is_voice ? hear_voice(path, speech.text, read.limits) : read_take(path, fps, read.limits);
            loaded.is_speech = !file.cues.empty();
            loaded.takes.push_back(file.cues.empty() ? std::move(file.take)
                                                     : take_from_cues(file.cues, read.limits));
            loaded.takes[0].name = path.stem().string();
            loaded.notes = std::move(file.notes);
        } else {
            std::vector<Take> loose;
            const Loaded rig = read_rig(path, read, loose);
            loaded.sources = rig.sources;
            loaded.takes = takes_of(rig.asset, path, std::move(loose));
            if (loaded.takes.empty()) fail("it has no clip that drives a named shape or a joint");
        }
        TakeEdits own_edits = edits;
        if (loaded.is_speech && edits.rounding_lead_s == 0)
            own_edits.rounding_lead_s = speech.rounding_lead_s;
        for (Take& take : loaded.takes) {
            check_limit(take.times.size(), read.limits.frames, "frames", "frames");
            // A voice's idle motion is edited with it. A capture's curves need their standard names first.
            const bool idles = speech.idles.value_or(is_voice);
            if (idles && loaded.is_speech) add_idle_motion(take, speech.seed);
            take = edited(std::move(take), own_edits);
            if (extension_of(path) != ".vrma") convert_degrees(take, loaded.notes);
            if (idles && !loaded.is_speech) add_idle_motion(take, speech.seed);
        }
        return loaded;
    });
}

} // namespace morphkit
