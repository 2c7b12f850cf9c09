#include "morphkit/animate.hpp"

#include "animate/body_motion.hpp"
#include "animate/take_clip.hpp"
#include "animate/visemes.hpp"
#include "core/fail.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "core/toml.hpp"
#include "formats/takes/read_take.hpp"

namespace morphkit {

constexpr int mapping_version = 1;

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
                       const TakeEdits& edits) {
    return naming_file(path, [&] {
        LoadedTakes loaded{.sources = {path}};
        if (is_take_file(path)) {
            LoadedTake file = read_take(path, fps, read.limits);
            loaded.takes.push_back(file.cues.empty() ? std::move(file.take) : take_from_cues(file.cues));
            loaded.takes[0].name = path.stem().string();
            loaded.notes = std::move(file.notes);
        } else {
            const Loaded rig = read_asset(path, read);
            loaded.sources = rig.sources;
            for (const Clip& clip : rig.asset.clips) {
                Take take = take_of(rig.asset, clip);
                keep_body_motion(rig.asset, clip, take);
                if (take.name.empty() && rig.asset.clips.size() > 1)
                    take.name = fmt::format("{} {}", path.stem().string(), loaded.takes.size());
                else if (is_generic_name(take.name))
                    take.name = path.stem().string();
                if (!take.curves.empty() || !take.motion.empty()) loaded.takes.push_back(std::move(take));
            }
            if (loaded.takes.empty()) fail("it has no clip that drives a named shape or a joint");
        }
        for (Take& take : loaded.takes) take = edited(std::move(take), edits);
        return loaded;
    });
}

} // namespace morphkit
