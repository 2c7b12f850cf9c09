#include "model/rig/extensions.hpp"

#include "base/core/json.hpp"
#include "base/core/text.hpp"

namespace morphkit {

bool is_storage_extension(std::string_view name) {
    return name == ext_meshopt || name == khr_meshopt || name == khr_draco || name == khr_quantization ||
           name == morphkit_predictive;
}

bool is_known_extension(std::string_view name) {
    static const std::vector<std::string> known{"KHR_materials_*",
                                                "KHR_texture_*",
                                                "EXT_texture_*",
                                                "MSFT_texture_dds",
                                                "KHR_lights_punctual",
                                                "KHR_xmp_json_ld",
                                                "KHR_node_visibility",
                                                khr_animation_pointer,
                                                ext_instancing,
                                                "VRM",
                                                "VRMC_*"};
    return is_storage_extension(name) || matches_any_glob(name, known);
}

void declare_extension(Asset& asset, const std::string& name, ExtensionUse use) {
    Json root = parse_kept(asset.kept);
    for (const auto& [key, least] :
         {std::pair{"extensionsUsed", ExtensionUse::used}, {"extensionsRequired", ExtensionUse::required}}) {
        auto names = root.value(key, std::vector<std::string>());
        std::erase(names, name);
        if (use >= least) names.push_back(name);
        root[key] = names;
        if (names.empty()) root.erase(key);
    }
    asset.kept = dump_kept(root);
}

std::vector<std::string> used_extensions(const Asset& asset) {
    return parse_kept(asset.kept).value("extensionsUsed", std::vector<std::string>());
}

} // namespace morphkit
