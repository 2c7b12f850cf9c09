#include "report/flag_names.hpp"

#include <cctype>

namespace morphkit {

std::span<const FlagName> flag_names() {
    static constexpr FlagName names[]{
        {"AnimateOptions::closes_lips", "morphkit animate --close-lips"},
        {"BakeOptions::poses", "--pose"},
        {"BakeOptions::turns", "--turn"},
        {"BakeOptions::volumes", "--volume"},
        {"Baseline::write", "--write-baseline"},
        {"Budgets::draw_calls", "--max-draw-calls"},
        {"Budgets::file_bytes", "--max-size"},
        {"Budgets::gpu_bytes", "--max-gpu"},
        {"Budgets::gpu_total_bytes", "--max-gpu-total"},
        {"Budgets::targets", "--max-targets"},
        {"Budgets::texture_size", "--max-texture-size"},
        {"Budgets::triangles", "--max-triangles"},
        {"CompressOptions::engine", "--engine"},
        {"CompressOptions::max_size_bytes", "--max-size"},
        {"CompressOptions::simplify_ratio", "--simplify"},
        {"ConvertOptions::alpha_modes", "--alpha"},
        {"Delivery::names", "--file-names"},
        {"Delivery::required", "--require-file"},
        {"FaceHints::aliases", "[aliases] in morphkit.toml"},
        {"FaceHints::anatomy", "[anatomy] in morphkit.toml"},
        {"FixOptions::adds_visemes", "morphkit fix --visemes"},
        {"FixOptions::is_unsafe", "morphkit fix --unsafe"},
        {"IsolationLimits::memory_bytes", "--max-memory"},
        {"IsolationLimits::seconds", "--timeout"},
        {"Limits::decoded_bytes", "--limit decoded-size=N"},
        {"Limits::file_bytes", "--limit file-size=N"},
        {"Limits::frames", "--limit frames=N"},
        {"Limits::nesting", "--limit nesting=N"},
        {"Limits::targets", "--limit targets=N"},
        {"Limits::vertices", "--limit vertices=N"},
        {"ReadOptions::include", "--include"},
        {"ReadOptions::metres_per_unit", "--unit"},
        {"ReadOptions::neutral", "--neutral"},
        {"ReadOptions::root", "--root"},
        {"ReadOptions::texture_folders", "--texture-dir"},
        {"Restructuring::drop_empty", "--drop-empty"},
        {"Restructuring::drop_normals", "--morph-normals none"},
        {"Restructuring::keep", "--shapes"},
        {"Restructuring::split_still", "--split-still"},
        {"RetargetOptions::missing_only", "morphkit retarget --missing"},
        {"TakeEdits::mapping", "animate --map"},
        {"TextureFormat::automatic", "--textures auto"},
        {"TextureFormat::ktx2", "--textures ktx2"},
        {"TextureOptions::max_size", "--texture-size"},
        {"ValidateOptions::engine", "--engine"},
        {"ValidateOptions::is_topology_alike", "--like-topology"},
        {"ValidateOptions::like", "--like"},
        {"ValidateOptions::profile", "--profile"},
        {"ValidateOptions::takes", "--take"},
        {"VrmOptions::bones", "[vrm-bones] in morphkit.toml"},
        {"WriteOptions::engine", "--engine"},
        {"compress()", "morphkit compress"},
        {"fix()", "morphkit fix"},
        {"joints_to_shapes()", "--bake"},
        {"validate()", "morphkit validate"},
    };
    return names;
}

std::string with_flag_names(std::string_view message) {
    std::string text(message);
    if (text.find("::") == std::string::npos && text.find("()") == std::string::npos) return text;
    for (const auto& [option, flag] : flag_names())
        for (std::size_t at = 0; (at = text.find(option, at)) != std::string::npos; ++at) {
            // It may be the end of a longer word, such as a mesh named "prefix()".
            if (at > 0 && std::isalpha(static_cast<unsigned char>(text[at - 1])) != 0) continue;
            const bool has_value = text.compare(at + option.size(), 3, " = ") == 0;
            text.replace(at, option.size() + (has_value ? 2 : 0), flag);
        }
    return text;
}

void put_flag_names(Json& json) {
    if (json.is_string())
        json = with_flag_names(json.get_ref<const std::string&>());
    else if (json.is_structured())
        for (Json& each : json) put_flag_names(each);
}

} // namespace morphkit
