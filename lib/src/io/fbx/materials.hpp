#pragma once

#include <deque>
#include <span>
#include <vector>

#include "io/fbx/document.hpp"
#include "io/materials/materials.hpp"

namespace morphkit::fbx {

class MaterialReader {
public:
    explicit MaterialReader(const Document& document) : document_(document) {}

    /// The material's index among `materials()`, read at its first use. `uv_sets` are those of its mesh.
    int index_of(const Object& material, std::span<const std::string_view> uv_sets, std::vector<Note>& notes);

    /// For a mesh without a material. glTF's own default is metal, which is black in most viewers.
    int index_of_plain();

    /// Embedded images refer to the document and to this reader.
    const std::vector<SourceMaterial>& materials() const { return materials_; }

private:
    std::optional<SourceTexture> read_texture(const Object& texture,
                                              std::span<const std::string_view> uv_sets);
    ByteView content_of(const Object& video);

    const Document& document_;
    std::vector<const Object*> objects_;
    std::vector<SourceMaterial> materials_;
    std::deque<Bytes> unpacked_;
};

} // namespace morphkit::fbx
