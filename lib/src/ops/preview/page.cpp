#include "ops/preview/page.hpp"

#include <algorithm>
#include <utility>

#include "base/core/base64.hpp"
#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "draw/renderer.hpp"
#include "face/donor_shapes.hpp"
#include "face/landmarks.hpp"
#include "io/gltf/uri.hpp"
#include "io/images/encode.hpp"
#include "io/sniff.hpp"
#include "io/sound/sound_file.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/standard_names.hpp"
#include "morphkit/audit.hpp"
#include "ops/preview/handles.hpp"
#include "ops/preview/page_audit.hpp"
#include "ops/preview/page_clips.hpp"
#include "ops/preview/page_files.hpp"
#include "ops/preview/page_geometry.hpp"
#include "ops/preview/page_wrinkles.hpp"
#include "ops/preview/tiles.hpp"

namespace morphkit {
namespace {

void add_in_betweens(const Asset& asset, const FlatRig& rig, Json& shapes) {
    std::map<int, std::map<float, Json>> stops_of;
    for (const FlatPart& part : rig.parts) {
        const std::vector<Target>& targets = asset.meshes[part.mesh].targets;
        for (std::size_t t = 0; t < targets.size(); ++t) {
            if (targets[t].in_between_of == none) continue;
            const int main = part.shapes[targets[t].in_between_of];
            stops_of[main].insert(
                {{0.0F, nullptr}, {1.0F, main}, {targets[t].in_between_at, part.shapes[t]}});
            shapes[part.shapes[t]].update({{"isInBetween", true}, {"handle", nullptr}});
        }
    }
    for (const auto& [main, stops] : stops_of)
        for (const auto& [at, shape] : stops) shapes[main]["stops"].push_back(Json::array({at, shape}));
}

Json shapes_json(const Asset& asset, const Portrait& portrait, Pack& pack) {
    const FlatRig& rig = portrait.rig;
    const std::vector<NameMatch> matches = match_shapes(asset, rig, portrait.aliases);
    // More handles than ARKit has shapes would hide the face.
    std::vector<bool> has_handle(matches.size());
    for (std::size_t s = 0; s < matches.size(); ++s)
        has_handle[s] = portrait.anatomy
                            ? matches[s].shape != nullptr && matches[s].shape->group != ShapeGroup::visemes
                            : s < arkit_count;
    const std::vector<std::optional<std::uint32_t>> handles = place_handles(portrait, has_handle);
    Json shapes = Json::array();
    for (std::size_t s = 0; s < matches.size(); ++s) {
        const std::string& name = rig.shapes[s].name;
        shapes.emplace_back(deltas_json(rig.shapes[s].deltas, pack))
            .update({{"name", name.empty() ? fmt::format("shape {}", s) : name},
                     {"group", matches[s].shape != nullptr ? name_of(matches[s].shape->group) : "other"},
                     {"meaning", matches[s].shape != nullptr ? matches[s].shape->name : ""},
                     {"handle", handles[s] ? Json(*handles[s]) : Json()},
                     {"stops", nullptr},
                     {"isInBetween", false}});
    }
    add_in_betweens(asset, rig, shapes);
    return shapes;
}

/// The donor, moved into the rig's framing, with its shapes in the places of the rig's.
Json donor_json(const Asset& donor, const FaceHints& hints, const Asset& asset, const Portrait& portrait,
                Pack& pack) {
    Portrait beside = portrait_of(donor, hints, !portrait.paint.surfaces);
    const auto frame_of = [](const Framing& framing) {
        return FaceFrame{framing.centre, cross(framing.up, framing.forward), framing.up, framing.forward,
                         framing.extent};
    };
    const FaceFrame from = frame_of(beside.framing), to = frame_of(portrait.framing);
    const auto turned = [&](Vec3 normal) {
        return to.vector_to_world(from.vector_to_face(normal)) * (from.eye_distance / to.eye_distance);
    };
    const std::vector<DonorShape> theirs = donor_shapes(whole_asset_face(donor, hints, Search::never));
    const std::vector<NameMatch> matches = match_shapes(asset, portrait.rig, portrait.aliases);
    Json data{{"shapes", Json::array()}, {"wrinkles", nullptr}, {"drivers", {0, 0}}, {"shares", {0, 0}}};
    for (std::size_t s = 0; s < matches.size(); ++s) {
        const auto source = std::ranges::find_if(theirs, [&](const DonorShape& shape) {
            return shape.standard != nullptr ? shape.standard == matches[s].shape
                                             : shape.name == portrait.rig.shapes[s].name;
        });
        Shape shape = source != theirs.end() ? source->deltas : Shape{};
        // The head's halves of one shape share the donor's whole.
        const auto sharers = matches[s].shape == nullptr
                                 ? 1
                                 : std::ranges::count(matches, matches[s].shape, &NameMatch::shape);
        for (Vec3& delta : shape.positions)
            delta = to.vector_to_world(from.vector_to_face(delta)) / float(sharers);
        for (Vec3& delta : shape.normals) delta = turned(delta) / float(sharers);
        data["shapes"].push_back(deltas_json(shape, pack));
    }
    for (Vec3& position : beside.rig.positions) position = to.to_world(from.to_face(position));
    for (Vec3& normal : beside.rig.normals) normal = turned(normal);
    add_geometry(*beside.asset, beside, pack, data);
    return data;
}

Json landmarks_json(const Landmarks& landmarks) {
    Json list = Json::array();
    for (const std::string& name : landmark_names())
        list.push_back(
            {{"name", name}, {"place", landmarks.contains(name) ? vector_json(landmarks.at(name)) : Json()}});
    return list;
}

void add_clips(const Asset& asset, const Portrait& portrait, std::span<const Take> takes, Pack& pack,
               Json& data) {
    SampledClips sampled = sample_clips(asset, portrait.rig);
    for (const Take& take : takes)
        sampled.clips.push_back(sample_take(take, match_shapes(asset, portrait.rig, portrait.aliases)));
    data.update({{"drivers", pack.add<std::uint16_t>(sampled.drivers)},
                 {"shares", pack.add<float>(sampled.shares)},
                 {"clips", Json::array()}});
    for (const SampledClip& clip : sampled.clips)
        data["clips"].push_back({{"name", clip.name},
                                 {"seconds", clip.times.back()},
                                 {"rate", clip.frames_a_second},
                                 {"frames", pack.add<float>(clip.frames)},
                                 {"times", pack.add<float>(clip.times)},
                                 {"weights", pack.add<float>(clip.weights)},
                                 {"matrices", pack.add<float>(clip.matrices)}});
}

/// Several missing shapes have one cause as a rule, and so get one card.
std::vector<Finding> with_missing_joined(std::span<const Finding> findings) {
    std::vector<Finding> cards;
    for (const Finding& finding : findings) {
        const auto is_alike = [&](const Finding& other) {
            return other.rule == "names/missing" && !other.shape.empty() && other.rule == finding.rule &&
                   !finding.shape.empty() && other.severity == finding.severity &&
                   other.remedy == finding.remedy && other.face == finding.face;
        };
        if (std::ranges::any_of(cards, is_alike)) continue;
        std::vector<std::string> shapes;
        for (const Finding& other : findings)
            if (is_alike(other)) shapes.push_back(other.shape);
        Finding& card = cards.emplace_back(finding);
        if (shapes.size() > 1)
            card.message =
                fmt::format("{}{} shapes are missing: {}", card.face.empty() ? "" : card.face + ": ",
                            shapes.size(), joined(shapes));
    }
    return cards;
}

Json posed_findings(const Asset& asset, const Portrait& portrait, std::span<const Finding> findings,
                    std::span<const Take> takes) {
    Json list = Json::array();
    for (const Finding& finding : findings) {
        const std::optional<Framing> close_up = close_up_of(portrait, finding);
        const auto take = std::ranges::find(takes, finding.part, &Take::name);
        list.push_back({{"rule", finding.rule},
                        {"severity", name_of(finding.severity)},
                        {"message", finding.message},
                        {"remedy", finding.remedy},
                        {"weights", Json::object()},
                        {"place", close_up ? vector_json(close_up->centre) : Json()},
                        {"extent", close_up.value_or(portrait.framing).extent},
                        {"clip", take != takes.end() && finding.rule.starts_with("take/")
                                     ? Json(std::ssize(asset.clips) + (take - takes.begin()))
                                     : Json()},
                        {"seconds", finding.seconds.value_or(0)}});
        const std::vector<float> weights = weights_showing(asset, portrait.rig, finding, portrait.aliases);
        for (std::size_t s = 0; s < weights.size(); ++s)
            if (weights[s] != 0) list.back()["weights"][std::to_string(s)] = weights[s];
    }
    return list;
}

std::string thumbnail_of(const Portrait& portrait) {
    constexpr std::uint32_t side_px = 160;
    constexpr int quality = 80;
    const FlatRig& rig = portrait.rig;
    return encode_base64(
        encode_jpeg(Renderer(rig).draw(rig.positions, portrait.paint,
                                       camera_for(portrait.framing, View::front), side_px, rig.normals),
                    quality, true));
}

void add_sounds(std::span<const PageSound> sounds, Json& clips) {
    // A page is one string, and browsers refuse much longer ones.
    constexpr std::uint64_t largest_bytes = 300'000'000;
    for (const PageSound& sound : sounds)
        naming_file(sound.file, [&] {
            if (!is_sound_file(sound.file)) fail("it is not a sound, such as WAV, FLAC, Ogg or MP3");
            const std::string name = sound.clip.empty() ? sound.file.stem().string() : sound.clip;
            auto clip = std::find_if(clips.begin(), clips.end(),
                                     [&](const Json& each) { return each["name"] == name; });
            if (clips.size() == 1 && sounds.size() == 1) clip = clips.begin();
            if (clip == clips.end()) fail("the rig has no clip called \"{}\" to play it with", name);
            const Bytes content = read_file(sound.file, largest_bytes);
            refuse_stand_ins(as_text(content));
            (*clip)["sound"] = {{"base64", encode_base64(content)}, {"start", sound.start_s}};
        });
}

void fill_in(std::string& page, std::string_view slot, std::string_view content) {
    page.replace(page.find(slot), slot.size(), content);
}

} // namespace

std::string page_head() {
    std::string head(page_html.substr(0, page_html.find("<body>")));
    fill_in(head, "{{style}}", page_style);
    return head;
}

RigPage rig_page(const Asset& given, const Portrait& portrait, std::span<const Finding> findings,
                 const Audit& audit, const PageOptions& options) {
    const Asset& asset = *portrait.asset;
    constexpr std::array sections{"findings", "audit", "landmarks"};
    Pack pack;
    Json data{{"title", options.title},
              {"path", options.path},
              {"index", gltf::percent_encoded(options.index)},
              {"verdict", options.verdict.empty() ? tally_of(findings) : options.verdict},
              {"isRejected", options.is_rejected},
              {"isClay", options.is_clay},
              {"opensOn", sections[static_cast<std::size_t>(options.opens_on)]},
              {"findings", posed_findings(asset, portrait, with_missing_joined(findings), options.takes)},
              {"charts", charts_json(audit)}};
    add_geometry(asset, portrait, pack, data);
    data["shapes"] = shapes_json(asset, portrait, pack);
    add_clips(asset, portrait, options.takes, pack, data);
    add_sounds(options.sounds, data["clips"]);
    data["landmarks"] = landmarks_json(options.landmarks);
    data["donor"] = options.donor != nullptr
                        ? donor_json(*options.donor, options.donor_hints, asset, portrait, pack)
                        : Json();
    data["wrinkles"] =
        options.wrinkles ? wrinkles_json(given, options.hints, *options.wrinkles, pack) : Json();
    data["packed"] = std::exchange(pack, {}).text();

    // With no "<" in the data, no name can end its element.
    std::string text;
    for (const std::string json = dump_json(std::exchange(data, {}));
         const std::string_view piece : split(json, '<'))
        text.append(text.empty() ? "" : "\\u003c").append(piece);
    std::string body(page_html.substr(page_html.find("<body>")));
    fill_in(body, "{{script}}", page_script);
    fill_in(body, "{{data}}", text);
    return {page_head() + body, options.index.empty() ? "" : thumbnail_of(portrait)};
}

} // namespace morphkit
