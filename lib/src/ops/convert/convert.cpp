#include "morphkit/convert.hpp"

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "io/materials/alpha_modes.hpp"
#include "model/rig/in_betweens.hpp"
#include "model/rig/mesh_normals.hpp"
#include "model/rig/rename.hpp"
#include "model/rig/restructure.hpp"

namespace morphkit {

std::vector<Note> apply_conversion(Asset& asset, const ConvertOptions& options) {
    std::vector<Note> notes = restructure(asset, {.keep = options.shapes}, options.hints.aliases);
    if (options.drop_in_betweens)
        for (const auto& [mesh, name, error_mm] : drop_in_betweens(asset))
            notes.push_back(
                {Note::Kind::loss, "shapes/in-between",
                 fmt::format("mesh \"{}\": without the in-between \"{}\", vertices stray by up to {:.2f} mm",
                             printable(mesh), printable(name), error_mm)});
    if (options.rename_to_arkit) {
        const auto changes = rename_to_arkit(asset, options.hints.aliases);
        if (!changes.empty())
            notes.push_back(
                {Note::Kind::info, "shapes/renamed",
                 fmt::format("{} renamed, such as \"{}\" to \"{}\"", counted(changes.size(), "shape"),
                             printable(changes.begin()->first), changes.begin()->second)});
    }
    for (const auto& [glob, mode] : options.alpha_modes) {
        bool has_match = false;
        for (Material& material : asset.materials) {
            if (!matches_glob(material.name, glob)) continue;
            set_alpha_mode(material, mode);
            has_match = true;
        }
        if (!has_match)
            notes.push_back(
                {Note::Kind::warning, "flags/no-effect",
                 fmt::format("ConvertOptions::alpha_modes: no material is named \"{}\"", printable(glob))});
    }
    for (Mesh& mesh : asset.meshes) {
        if (options.morph_normals == MorphNormals::recompute) recompute_normal_deltas(mesh);
        if (options.morph_normals == MorphNormals::remove) remove_normal_deltas(mesh);
    }
    return notes;
}

} // namespace morphkit
