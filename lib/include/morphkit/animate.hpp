#pragma once

#include <optional>
#include <utility>

#include "morphkit/hints.hpp"
#include "morphkit/io.hpp"
#include "morphkit/take.hpp"

namespace morphkit {

/// Adds `weight` times one curve, or one half of it, to another.
struct MappingRule {
    enum class Half { both, positive, negative }; ///< The negative half is counted upward.
    std::string from;
    std::string to;
    float weight = 1;
    Half half = Half::both;
};

using TimeSpan = std::pair<double, double>; ///< From and to, in seconds.

/// In the order in which they are made. Globs match a curve's standard name.
struct TakeEdits {
    std::vector<MappingRule> mapping;
    bool mirror = false;
    std::vector<std::string>
        swaps; ///< Pairs whose sides change places, by a name without its side, or a glob.
    std::optional<TimeSpan>
        neutral; ///< While the performer is at rest. Each shape's mean there becomes zero.
    std::vector<std::pair<std::string, float>> gains;
    double smoothing_s = 0;
    std::optional<TimeSpan> trim;
    std::vector<std::string> only; ///< "speech", "eyes", "brows", "head" or globs.
    double rounding_lead_s = 0;    ///< How much sooner the lips begin to round. It follows the smoothing.
};

/// Gives curves their standard names, where they have one, and makes the edits: by default, none.
/// Throws `Error` for an edit that matches nothing.
///
///     take = edited(take, {.mirror = true, .smoothing_s = 0.03});
Take edited(Take take, const TakeEdits& edits);

/// The first take with the curves of the later ones in place of its own, over the longest's length.
///
///     const Take both = layered({acting, edited(dialogue, {.only = {"speech"}})});
Take layered(const std::vector<Take>& takes);

/// Reads a TOML file of mapping rules. Throws `Error`.
///
///     const TakeEdits edits{.mapping = read_mapping("map.toml")};
std::vector<MappingRule> read_mapping(const std::filesystem::path& path);

/// For takes that are a recorded voice, or timed words, phonemes or visemes.
struct SpeechOptions {
    std::string text; ///< What a recorded voice says, as people type it. If empty, the words are recognised.
    double rounding_lead_s = 0.05; ///< Applies unless the edits have a lead of their own.
    /// Whether to add the blinks, gaze, and brow and head motion that a take of any kind lacks. By default
    /// only a recorded voice gets them.
    std::optional<bool> idles;
    std::uint32_t seed = 0; ///< Of that motion.
};

struct LoadedTakes {
    std::vector<Take> takes;
    std::vector<Note> notes;
    std::vector<std::filesystem::path> sources;
    bool is_speech = false; ///< Whether the take is visemes that were made from a voice or a timed list.
};

/// The take in a file, or one for each clip of a rig, with the edits made. `fps` is the timecode's base, or
/// the rate of frames that carry no time; by default the file must show it. A sound file is heard as
/// English speech. Throws `Error`.
///
///     const Take line = read_takes("line.wav", {}, {}, {}, {.text = "Hello."}).takes.front();
///     const Take take = read_takes("take.csv").takes.front();
LoadedTakes read_takes(const std::filesystem::path& path, std::optional<double> fps = {},
                       const ReadOptions& read = {}, const TakeEdits& edits = {},
                       const SpeechOptions& speech = {});

/// A `time` column in seconds, then one for each curve.
///
///     std::ofstream("take.csv") << take_csv(take);
std::string take_csv(const Take& take);

struct AnimateOptions {
    /// How far a vertex may be from where the raw curves would put it. Zero keeps every key. The default is
    /// 0.1 on a life-size head, and scales with the rig.
    std::optional<double> max_error_mm;
    bool turns_joints = true;
    FaceHints hints;
    /// Where the lips nearly close, they are made to meet. They are also kept from passing through each
    /// other.
    bool closes_lips = false;
    bool closes_lids = false; ///< Blinks that fall short are made whole.
    /// In a take of visemes, the lips are made to meet wherever PP is whole: on p, b and m.
    bool closes_lips_in_speech = true;
};

/// How one take plays on the rig.
struct AnimatedClip {
    std::string name;
    std::size_t keys = 0;                   ///< Of the weight curve that kept most.
    std::vector<std::string> joints;        ///< Those that the clip turns.
    std::vector<std::string> unused_curves; ///< That change, and drive nothing.
    std::vector<std::string> undriven_shapes;
    /// For a rig whose shapes are on joints: how far the clip is from the sum of the shapes.
    std::optional<double> mean_error_mm, max_error_mm;
    std::vector<Note> notes;
    std::vector<std::string> unmatched_joints; ///< Those that a body clip moves and the rig lacks.
    std::size_t lip_closures = 0, blinks = 0;  ///< How many were mended.
};

struct Animated {
    Asset asset;
    std::vector<AnimatedClip> clips; ///< One for each take.
};

/// The take as this rig would play it: with visemes fitted to the rig, and with the options' repairs.
///
///     take = fitted_to_rig(rig, take, {.closes_lips = true});
Take fitted_to_rig(const Asset& asset, Take take, const AnimateOptions& options = {});

/// Gives the rig a clip for each take, in place of any that has its name. The takes have been through
/// `edited`, as those of `read_takes` have. By default joints turn, and only the closures of p, b and m are
/// repaired. Throws `Error` for a take that drives nothing.
///
///     const Asset talking = animate(rig, read_takes("take.csv").takes).asset;
Animated animate(Asset asset, std::vector<Take> takes, const AnimateOptions& options = {});

} // namespace morphkit
