#include "base/core/json.hpp"
#include "base/core/parallel.hpp"
#include "face/wrinkles/wrinkle_set.hpp"
#include "model/rig/sliders.hpp"
#include "morphkit/pose.hpp"

namespace morphkit {
namespace {

constexpr int wrinkles_version = 1;

std::string image_name(std::string_view kind, std::size_t index) {
    return fmt::format("wrinkle_{}_{}.png", kind, index);
}

Json set_json(const WrinkleSet& set, const Face& face, const WrinkleBaker& baker) {
    const int material = baker.chart().material;
    Json json{{"version", wrinkles_version},
              {"material", material == none ? Json() : Json(face.asset->materials[material].name)},
              {"uv_set", baker.uv_set()},
              {"uv_tile", baker.chart().tile}};
    for (std::size_t m = 0; m < set.maps.size(); ++m) json["maps"].push_back(image_name("normal", m));
    const std::vector<std::string> names = shape_labels(face.rig);
    for (std::size_t r = 0; r < set.regions.size(); ++r) {
        Json drivers = Json::object();
        for (const auto& [shape, weight] : set.regions[r].drivers)
            drivers[names[shape]] = short_number(weight);
        json["regions"].push_back({{"name", set.regions[r].name},
                                   {"map", set.regions[r].map},
                                   {"mask", image_name("mask", r / WrinkleSet::masks_an_image)},
                                   {"channel", r % WrinkleSet::masks_an_image},
                                   {"drivers", drivers}});
    }
    return json;
}

} // namespace

WrittenWrinkles write_wrinkles(FileSet& files, const fs::path& folder, const Asset& asset,
                               const WrinkleOptions& options, const FaceHints& hints) {
    const Wrinkles wrinkles(asset, hints, options);
    const WrinkleBaker baker(wrinkles);
    const WrinkleSet set = wrinkle_set(wrinkles, baker);
    parallel_for(set.maps.size() + set.masks.size(), [&](std::size_t i) {
        if (i < set.maps.size())
            files.add(folder / image_name("normal", i), encode_png(set.maps[i]));
        else
            files.add(folder / image_name("mask", i - set.maps.size()),
                      encode_png(set.masks[i - set.maps.size()]));
    });
    files.add(folder / "wrinkles.json", bytes_of(dump_json(set_json(set, wrinkles.face(), baker), 2) + "\n"));
    const std::vector<SliderGroup> expressions = usual_expressions(wrinkles.face());
    const WrinkleError error = measure_set(set, wrinkles, baker, expressions);
    return {set.maps.size(), set.regions.size(), expressions.size(),
            error.error_deg, error.relief_deg,   baker.notes()};
}

} // namespace morphkit
