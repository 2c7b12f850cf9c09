#include "report/page.hpp"

#include <algorithm>

#include <zlib.h>

#include "audit/audit.hpp"
#include "core/base64.hpp"
#include "core/fail.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "formats/gltf/uri.hpp"
#include "report/findings.hpp"
#include "report/handles.hpp"
#include "report/page_clips.hpp"
#include "report/page_files.hpp"
#include "report/tiles.hpp"
#include "retarget/donor_shapes.hpp"
#include "retarget/landmarks.hpp"
#include "rig/curves.hpp"
#include "rig/shapes.hpp"
#include "rig/standard_names.hpp"

namespace morphkit {
namespace {

/// The page's arrays, end to end.
struct Pack {
    Bytes bytes;

    /// Returns the offset, and the count of `Number`s.
    template <typename Number, typename T>
    Json add(const std::vector<T>& values) {
        const std::size_t offset = bytes.size();
        const ByteView added = bytes_of(values);
        bytes.insert(bytes.end(), added.begin(), added.end());
        bytes.resize((bytes.size() + 3) / 4 * 4);
        return {offset, added.size() / sizeof(Number)};
    }

    std::string text() const {
        uLongf size = compressBound(bytes.size());
        Bytes deflated(size);
        if (compress2(deflated.data(), &size, bytes.data(), bytes.size(), Z_BEST_SPEED) != Z_OK)
            fail("the page's data could not be compressed");
        return encode_base64(ByteView(deflated).first(size));
    }
};

Json vector_json(Vec3 v) {
    return {short_number(v.x), short_number(v.y), short_number(v.z)};
}

void add_geometry(const Portrait& portrait, Pack& pack, Json& data) {
    const FlatRig& rig = portrait.rig;
    std::vector<std::uint32_t> triangles;
    std::vector<std::uint8_t> colours(4 * rig.positions.size());
    for (const bool is_opaque : {true, false}) {
        if (!is_opaque) data["opaqueCorners"] = triangles.size();
        for (std::size_t corner = 0; corner < rig.triangles.size(); ++corner) {
            const Colour& colour = portrait.paint.triangles[corner / 3];
            if ((colour.opacity == 1) != is_opaque) continue;
            const std::uint32_t vertex = triangles.emplace_back(rig.triangles[corner]);
            for (std::size_t k = 0; k < 4; ++k)
                colours[4 * vertex + k] = static_cast<std::uint8_t>(
                    std::lround(255 * (k < 3 ? std::pow(colour.rgb[k], 1 / 2.2F) : colour.opacity)));
        }
    }
    Welding welding = portrait.anatomy ? portrait.anatomy->welding : weld_by_position(rig.positions);
    part_at_creases(welding, rig.normals);
    const Framing& framing = portrait.framing;
    data.update({{"positions", pack.add<float>(rig.positions)},
                 {"colours", pack.add<std::uint8_t>(colours)},
                 {"points", pack.add<std::uint32_t>(welding.point_of)},
                 {"triangles", pack.add<std::uint32_t>(triangles)},
                 {"framing",
                  {{"centre", vector_json(framing.centre)},
                   {"extent", framing.extent},
                   {"up", vector_json(framing.up)},
                   {"forward", vector_json(framing.forward)}}}});
}

Json deltas_json(const Shape& shape, Pack& pack) {
    const float scale = largest_delta(shape) / 32767;
    std::vector<std::uint32_t> steps;
    std::vector<std::int16_t> deltas;
    for (std::uint32_t i = 0, last = 0; i < shape.vertices.size(); ++i) {
        if (shape.positions[i] == Vec3{} || scale == 0) continue;
        steps.push_back(shape.vertices[i] - last);
        last = shape.vertices[i];
        for (std::size_t k = 0; k < 3; ++k)
            deltas.push_back(static_cast<std::int16_t>(std::lround(shape.positions[i][k] / scale)));
    }
    return {{"scale", scale},
            {"steps", pack.add<std::uint32_t>(steps)},
            {"deltas", pack.add<std::int16_t>(deltas)}};
}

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
    Portrait beside = portrait_of(donor, hints);
    const auto frame_of = [](const Framing& framing) {
        return FaceFrame{framing.centre, cross(framing.up, framing.forward), framing.up, framing.forward,
                         framing.extent};
    };
    const FaceFrame from = frame_of(beside.framing), to = frame_of(portrait.framing);
    const std::vector<DonorShape> theirs = donor_shapes(donor, whole_asset_face(donor, hints));
    const std::vector<NameMatch> matches = match_shapes(asset, portrait.rig, portrait.aliases);
    Json data{{"shapes", Json::array()}, {"drivers", {0, 0}}, {"shares", {0, 0}}};
    for (std::size_t s = 0; s < matches.size(); ++s) {
        const auto source = std::ranges::find_if(theirs, [&](const DonorShape& shape) {
            return shape.standard != nullptr ? shape.standard == matches[s].shape
                                             : shape.name == portrait.rig.shapes[s].name;
        });
        Shape shape = source != theirs.end() ? source->deltas : Shape{};
        for (Vec3& delta : shape.positions) delta = to.vector_to_world(from.vector_to_face(delta));
        data["shapes"].push_back(deltas_json(shape, pack));
    }
    for (Vec3& position : beside.rig.positions) position = to.to_world(from.to_face(position));
    add_geometry(beside, pack, data);
    return data;
}

Json landmarks_json(const Landmarks& landmarks) {
    Json list = Json::array();
    for (const std::string& name : landmark_names())
        list.push_back(
            {{"name", name}, {"place", landmarks.contains(name) ? vector_json(landmarks.at(name)) : Json()}});
    return list;
}

void add_clips(const Asset& asset, const FlatRig& rig, Pack& pack, Json& data) {
    const SampledClips sampled = sample_clips(asset, rig);
    data.update({{"drivers", pack.add<std::uint16_t>(sampled.drivers)},
                 {"shares", pack.add<float>(sampled.shares)},
                 {"clips", Json::array()}});
    for (std::size_t c = 0; c < asset.clips.size(); ++c) {
        const Clip& clip = asset.clips[c];
        data["clips"].push_back({{"name", clip.name.empty() ? fmt::format("clip {}", c) : clip.name},
                                 {"seconds", duration(clip)},
                                 {"frames", sampled.clips[c].frames},
                                 {"weights", pack.add<float>(sampled.clips[c].weights)},
                                 {"matrices", pack.add<float>(sampled.clips[c].matrices)}});
    }
}

Json posed_findings(const Asset& asset, const Portrait& portrait, std::span<const Finding> findings) {
    Json list = Json::array();
    for (const Finding& finding : findings) {
        const std::vector<float> weights = weights_showing(asset, portrait.rig, finding, portrait.aliases);
        std::vector<std::size_t> shapes;
        for (std::size_t s = 0; s < weights.size(); ++s)
            if (weights[s] != 0) shapes.push_back(s);
        list.push_back({{"rule", finding.rule},
                        {"severity", name_of(finding.severity)},
                        {"message", finding.message},
                        {"remedy", finding.remedy},
                        {"shapes", shapes},
                        {"place", finding.place ? vector_json(*finding.place) : Json()}});
    }
    return list;
}

Json charts_json(const Audit& audit) {
    using Bars = std::vector<std::pair<std::string, std::uint64_t>>;
    Json charts = Json::array();
    const auto add_chart = [&](const std::string& title, Bars bars) {
        constexpr std::size_t most_bars = 10;
        std::ranges::stable_sort(bars, std::greater<>(), &Bars::value_type::second);
        bars.resize(std::min(bars.size(), most_bars));
        Json list = Json::array();
        for (const auto& [label, bytes] : bars)
            list.push_back({{"label", label}, {"value", bytes}, {"text", format_bytes(bytes)}});
        if (!bars.empty()) charts.push_back({{"title", title}, {"bars", list}});
    };
    Bars kinds, meshes, shapes, gpu{{"textures", audit.texture_bytes}};
    for (const auto& [kind, weight] : audit.kinds)
        std::ranges::replace(kinds.emplace_back(name_of(kind), weight.bytes).first, '_', ' ');
    for (const MeshAudit& mesh : audit.meshes) meshes.emplace_back(mesh.name, mesh.weight.bytes);
    for (const ShapeAudit& shape : audit.shapes) shapes.emplace_back(shape.name, shape.weight.bytes);
    for (const Engine& engine : modelled_engines())
        gpu.emplace_back(fmt::format("{}{}", engine.name, engine.is_estimate ? " (estimate)" : ""),
                         audit.gpu_bytes.at(engine.id));
    add_chart(fmt::format("{}: {}", audit.is_converted ? "As a plain GLB" : "The file",
                          format_bytes(audit.gltf.bytes)),
              kinds);
    add_chart("Heaviest meshes", meshes);
    add_chart("Heaviest shapes", shapes);
    add_chart("Morph memory on the GPU", gpu);
    return charts;
}

void fill_in(std::string& page, std::string_view slot, std::string_view content) {
    page.replace(page.find(slot), slot.size(), content);
}

} // namespace

std::string rig_page(const Asset& asset, const Portrait& portrait, std::span<const Finding> findings,
                     const Audit& audit, const PageOptions& options) {
    Pack pack;
    Json data{{"title", options.title},
              {"verdict", tally_of(findings)},
              {"findings", posed_findings(asset, portrait, findings)},
              {"charts", charts_json(audit)}};
    add_geometry(portrait, pack, data);
    data["shapes"] = shapes_json(asset, portrait, pack);
    add_clips(asset, portrait.rig, pack, data);
    data["landmarks"] = landmarks_json(options.landmarks);
    data["donor"] = options.donor != nullptr
                        ? donor_json(*options.donor, options.donor_hints, asset, portrait, pack)
                        : Json();
    data["packed"] = pack.text();

    // With no "<" in the data, no name can end its element.
    std::string text;
    for (const char letter : dump_json(data)) letter == '<' ? text += "\\u003c" : text += letter;
    std::string page(page_html);
    fill_in(page, "{{style}}", page_style);
    fill_in(page, "{{script}}", page_script);
    fill_in(page, "{{data}}", text);
    return page;
}

std::string index_page(std::span<const IndexEntry> entries) {
    std::string rows;
    for (const IndexEntry& entry : entries) {
        const std::string title = xml_escaped(entry.title);
        rows +=
            fmt::format("<tr><td>{}</td><td>{}</td></tr>\n",
                        entry.file_name.empty() ? title
                                                : fmt::format("<a href=\"{}\">{}</a>",
                                                              gltf::percent_encoded(entry.file_name), title),
                        xml_escaped(entry.verdict));
    }
    std::string page(page_html.substr(0, page_html.find("<body>")));
    fill_in(page, "{{style}}", page_style);
    return page + "<body>\n<table id=\"index\">\n<tr><th>Rig</th><th>Result</th></tr>\n" + rows +
           "</table>\n</body>\n</html>\n";
}

} // namespace morphkit
