#include "io/fbx/materials.hpp"

#include <algorithm>
#include <array>

#include "base/core/base64.hpp"
#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "io/fbx/shader.hpp"

namespace morphkit::fbx {
namespace {

std::string_view file_name_in(const Object& object) {
    return object["Filename"].exists() ? object["Filename"].text() : object["FileName"].text();
}

/// The first texture with a file, at or under a layered or procedural one.
const Object* first_bitmap(const Object& texture, int levels_left = 4) {
    if (texture.kind != "Texture" && texture.kind != "LayeredTexture") return nullptr;
    if (!file_name_in(texture).empty() || !texture["RelativeFilename"].text().empty() ||
        texture.first_member("Video") != nullptr)
        return &texture;
    constexpr std::size_t most_inputs = 16;
    for (std::size_t i = 0; levels_left > 0 && i < std::min(texture.members.size(), most_inputs); ++i)
        if (const Object* found = first_bitmap(*texture.members[i].object, levels_left - 1)) return found;
    return nullptr;
}

} // namespace

ByteView MaterialReader::content_of(const Object& video) {
    const auto has_content = [](const Object& object) {
        return std::ranges::any_of(object["Content"].values,
                                   [](const Value& part) { return !part.data.empty(); });
    };
    // A file that several textures use is embedded with only one of them.
    const Object* holder = &video;
    for (const Object& other : document_.objects())
        if (!has_content(*holder) && other.kind == "Video" && !file_name_in(video).empty() &&
            file_name_in(other) == file_name_in(video))
            holder = &other;
    if (!has_content(*holder)) return {};
    if (document_.is_binary()) return bytes_of((*holder)["Content"].text());
    Bytes& bytes = unpacked_.emplace_back();
    for (const Value& part : (*holder)["Content"].values) {
        document_.budget().take(part.data.size(), 1);
        const Bytes piece = decode_base64(part.data);
        bytes.insert(bytes.end(), piece.begin(), piece.end());
    }
    return bytes;
}

std::optional<SourceTexture> MaterialReader::read_texture(const Object& object,
                                                          std::span<const std::string_view> uv_sets) {
    SourceTexture texture;
    const Object* video = object.first_member("Video");
    for (const Object* source : {&object, video}) {
        if (source == nullptr) continue;
        for (const std::string_view path : {(*source)["RelativeFilename"].text(), file_name_in(*source)})
            if (!path.empty() && path != ".") texture.paths.push_back(document_.decoded(path));
    }
    if (video != nullptr) texture.embedded = content_of(*video);
    if (texture.paths.empty() && texture.embedded.empty()) return std::nullopt;

    const auto uv_set = std::ranges::find(uv_sets, object.property("UVSet").text(first_property_value));
    if (uv_set != uv_sets.end()) texture.uv_set = static_cast<int>(uv_set - uv_sets.begin());
    texture.clamps = {object.number("WrapModeU") == 1, object.number("WrapModeV") == 1};
    place_texture(texture, object.vector("Translation"), object.vector("Scaling", {1, 1, 1}),
                  object.vector("Rotation").z / degrees_per_radian);
    return texture;
}

int MaterialReader::index_of(const Object& object, std::span<const std::string_view> uv_sets,
                             std::vector<Note>& notes) {
    const auto known = std::ranges::find(objects_, &object);
    if (known != objects_.end()) return static_cast<int>(known - objects_.begin());

    const Shader shader(object, document_);
    SourceMaterial material = shader.plain_values();
    std::vector<std::string>& lost = material.unplaced_maps;
    for (const auto& [member, property] : object.members) {
        if (member->kind != "Texture" && member->kind != "LayeredTexture") continue;
        if (shader.ignores(property)) continue;
        const MapSlot map = shader.slot_of(property);
        const Object* bitmap = first_bitmap(*member);
        const std::string name = printable(document_.decoded(property));
        if (map == nullptr || bitmap == nullptr)
            lost.push_back(bitmap == nullptr ? name + " (procedural)" : name);
        else if (bitmap != member && member->members.size() > 1)
            lost.push_back(name + " (all layers but one)");
        if (map != nullptr && bitmap != nullptr && !(material.*map))
            material.*map = read_texture(*bitmap, uv_sets);
    }
    shader.adjust_maps(material);
    if (material.normal_map && shader.flips_normals())
        notes.push_back(
            {Note::Kind::loss, "material/texture",
             fmt::format(
                 "material \"{}\": its normal map is used without the flip of red or green that it asks for",
                 printable(object.name))});
    objects_.push_back(&object);
    materials_.push_back(std::move(material));
    return static_cast<int>(objects_.size() - 1);
}

int MaterialReader::index_of_plain() {
    const auto index = static_cast<std::size_t>(std::ranges::find(objects_, nullptr) - objects_.begin());
    if (index == objects_.size()) {
        objects_.push_back(nullptr);
        materials_.push_back({.name = "Default", .colour = {0.8, 0.8, 0.8}});
    }
    return static_cast<int>(index);
}

} // namespace morphkit::fbx
