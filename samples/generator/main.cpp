// Usage: make_sample FOLDER [anime|muzzled] [textured] [scan] [PARAMETER=VALUE...]
#include <algorithm>
#include <map>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "generator/body.hpp"
#include "generator/faults.hpp"
#include "generator/paint.hpp"
#include "generator/scan.hpp"
#include "morphkit/io.hpp"

namespace morphkit::sample {
namespace {

void set_parameter(HeadParameters& parameters, const std::string& term) {
    const std::map<std::string_view, double*> factors{{"width", &parameters.width},
                                                      {"height", &parameters.height},
                                                      {"depth", &parameters.depth},
                                                      {"eye_distance", &parameters.eye_distance},
                                                      {"eye_size", &parameters.eye_size},
                                                      {"nose_length", &parameters.nose_length},
                                                      {"mouth_width", &parameters.mouth_width},
                                                      {"jaw_width", &parameters.jaw_width},
                                                      {"resolution", &parameters.resolution},
                                                      {"lower_face", &parameters.lower_face},
                                                      {"muzzle", &parameters.muzzle},
                                                      {"chin_travel", &parameters.chin_travel}};
    if (term == "anime" || term == "muzzled") {
        parameters = term == "anime" ? anime_head : muzzled_head;
        return;
    }
    const std::vector<std::string_view> sides = split(term, '=');
    if (sides.size() != 2 || !factors.contains(sides[0])) fail("\"{}\" sets no parameter of head.hpp", term);
    const double value = std::strtod(std::string(sides[1]).c_str(), nullptr);
    if (!(value >= 0.5 && value <= 16)) fail("\"{}\": a factor lies between 0.5 and 16", term);
    *factors.at(sides[0]) = value;
}

void write_samples(const std::vector<std::string>& arguments) {
    if (arguments.empty() || arguments[0].starts_with('-'))
        fail("usage: make_sample FOLDER [anime|muzzled] [textured] [scan] [PARAMETER=VALUE...]");
    HeadParameters parameters;
    for (std::size_t i = 1; i < arguments.size(); ++i)
        if (arguments[i] != "textured" && arguments[i] != "scan") set_parameter(parameters, arguments[i]);
    const std::filesystem::path folder = arguments[0];
    Asset head = make_head(parameters);
    if (std::ranges::find(arguments, "textured") != arguments.end()) add_textures(head);
    if (std::ranges::find(arguments, "scan") != arguments.end()) {
        constexpr double usual_columns = 100;
        write_asset(scanned(head, static_cast<std::uint32_t>(usual_columns * parameters.resolution)),
                    folder / "scan.glb");
        return;
    }
    write_asset(head, folder / "head.glb");
    // Most vertices of a shape are still, and this engine lets the file leave them out.
    write_asset(with_body(head), folder / "avatar.glb", {.engine = "three"});
    add_faults(head);
    write_asset(head, folder / "faulty.glb");
}

} // namespace
} // namespace morphkit::sample

int main(int count, char** arguments) {
    try {
        morphkit::sample::write_samples({arguments + 1, arguments + count});
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 2;
    }
}
