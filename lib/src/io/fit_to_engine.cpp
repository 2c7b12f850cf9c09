#include "io/fit_to_engine.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "io/engines.hpp"
#include "io/images/decode.hpp"
#include "model/rig/deviation.hpp"
#include "model/rig/extensions.hpp"
#include "model/rig/pose.hpp"

namespace morphkit {
namespace {

/// Returns the greatest share of a vertex's weight that was dropped.
float keep_strongest(VertexSet& set, std::uint32_t count) {
    std::vector<std::uint16_t> joints;
    std::vector<float> weights;
    std::vector<std::pair<float, std::uint16_t>> row(set.influences);
    float most_dropped = 0;
    for (std::size_t first = 0; first < set.weights.size(); first += row.size()) {
        for (std::size_t k = 0; k < row.size(); ++k) row[k] = {set.weights[first + k], set.joints[first + k]};
        std::ranges::stable_sort(row, std::greater{}, [](const auto& each) { return each.first; });
        float kept = 0, dropped = 0;
        for (std::size_t k = 0; k < row.size(); ++k) (k < count ? kept : dropped) += row[k].first;
        if (kept > 0) most_dropped = std::max(most_dropped, dropped / (kept + dropped));
        for (std::size_t k = 0; k < count; ++k) {
            weights.push_back(kept > 0 && count < row.size() ? row[k].first / kept : row[k].first);
            joints.push_back(row[k].second);
        }
    }
    set.influences = count;
    set.joints = std::move(joints);
    set.weights = std::move(weights);
    return most_dropped;
}

float keep_strongest(Asset& asset, std::uint32_t count) {
    float most_dropped = 0;
    for (Mesh& mesh : asset.meshes)
        for (VertexSet& set : mesh.vertex_sets)
            if (set.influences > 4)
                most_dropped = std::max(most_dropped, keep_strongest(set, std::min(count, set.influences)));
    return most_dropped;
}

} // namespace

std::uint32_t most_skin_weights(const Asset& asset) {
    std::ptrdiff_t most = 0;
    for (const Mesh& mesh : asset.meshes)
        for (const VertexSet& set : mesh.vertex_sets)
            for (std::size_t first = 0; first < set.weights.size(); first += set.influences)
                most = std::max(most, std::ranges::count_if(std::span(&set.weights[first], set.influences),
                                                            [](float weight) { return weight > 0; }));
    return static_cast<std::uint32_t>(most);
}

std::vector<Note> limit_skin_weights(Asset& asset, const std::string& engine) {
    const Engine& loader = engine_named(engine.empty() ? "three" : engine);
    const std::uint32_t most = most_skin_weights(asset);
    keep_strongest(asset, std::max((most + 3) / 4 * 4, 4U));
    if (most <= loader.skin_weights) return {};
    Asset limited = asset;
    const float dropped = keep_strongest(limited, loader.skin_weights);
    const double error_mm =
        std::max(deviation_of(limited, asset).position_mm.max, clip_deviation_mm(limited, asset).value_or(0));
    const std::string message = fmt::format("vertices have up to {} skin weights, and {} reads {}: it misses "
                                            "up to {:.1f}% of a vertex's weight, and {:.2f} mm {}",
                                            most, loader.name, loader.skin_weights, 100 * dropped, error_mm,
                                            asset.clips.empty() ? "at rest" : "at rest or in a clip");
    if (engine.empty())
        return {{Note::Kind::warning, "skin/weights", message + "; all are kept, since no engine is named"}};
    asset = std::move(limited);
    return {{Note::Kind::loss, "skin/weights", message}};
}

std::vector<Note> fit_to_engine(Asset& asset, const std::string& engine) {
    std::vector<Note> notes = limit_skin_weights(asset, engine);
    const Engine& loader = engine_named(engine.empty() ? "core" : engine);
    for (Image& image : asset.images) {
        if (loader.reads_jpeg || image.mime_type != "image/jpeg" || image.bytes.empty()) continue;
        image.bytes = encode_png(decode_image(image.bytes));
        image.mime_type = "image/png";
    }
    if (loader.keeps_default_weights) return notes;
    const Pose rest = default_pose(asset);
    std::set<std::string> names;
    for (const int node : drawn_nodes(asset))
        for (std::size_t t = 0; t < rest.weights[node].size(); ++t)
            if (rest.weights[node][t] != 0)
                names.insert(asset.meshes[asset.nodes[node].mesh].targets[t].name);
    if (!names.empty())
        notes.push_back(
            {Note::Kind::loss, "shapes/default-weights",
             fmt::format(
                 "{} starts every shape at zero, and so drops the default weights of {}, such as \"{}\"",
                 loader.name, counted(names.size(), "shape"), printable(*names.begin()))});
    return notes;
}

void replace_webp(Asset& asset) {
    Json root = parse_kept(asset.kept);
    if (!member(root, "textures").is_array()) return;
    bool has_fallbacks = false;
    for (Json& texture : root["textures"]) {
        const Json source = member(member(member(texture, "extensions"), ext_webp), "source");
        if (!source.is_number_unsigned() || source >= asset.images.size()) continue;
        Image& image = asset.images[source.get<std::size_t>()];
        if (image.bytes.empty()) return; // It is a link to a file that is not there.
        has_fallbacks = has_fallbacks || texture.contains("source");
        if (texture.contains("source")) continue;
        if (image.mime_type != "image/png") image.bytes = encode_png(decode_image(image.bytes));
        image.mime_type = "image/png";
        texture["source"] = source;
        texture["extensions"].erase(ext_webp);
        if (texture["extensions"].empty()) texture.erase("extensions");
    }
    asset.kept = dump_kept(root);
    declare_extension(asset, ext_webp, has_fallbacks ? ExtensionUse::used : ExtensionUse::unused);
}

} // namespace morphkit
