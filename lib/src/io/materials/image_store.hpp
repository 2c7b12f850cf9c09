#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "io/images/png.hpp"
#include "io/materials/materials.hpp"
#include "io/materials/texture_files.hpp"

namespace morphkit {

/// Turns the textures of one model into the images of its asset, each once. A "source" is the index of a
/// texture's bytes here, an "image" an index into the asset; either is `none` after a loss note.
class ImageStore {
public:
    /// Unless the options say to convert images, each is checked and added as it was found.
    ImageStore(TextureFiles& files, const ReadOptions& options, Loaded& loaded);

    int source_of(const std::optional<SourceTexture>& texture);

    int image_of(int source);
    /// The colour, or white, with the alpha of the opacity map; or its brightness, if that has no alpha.
    int image_with_opacity(int colour, int opacity);
    /// Roughness in green and metalness in blue. Either may be `none`.
    int image_of_metal(int roughness, int metallic, bool is_gloss);

    /// Whether the texels are tangent-space normals, as far as can be told.
    bool is_normal_map(int source);

private:
    struct Source {
        std::string name;
        Bytes bytes;
        bool is_unreadable = false;
    };
    enum class Recipe { plain, opacity, metal, gloss };

    int add_source(std::string name, Bytes bytes);
    void leave_out(Source& source, std::string_view cause);
    Bitmap decoded(int source);
    int add_image(std::tuple<Recipe, int, int> key, int named_after, std::string_view mime_type, Bytes bytes);

    TextureFiles& files_;
    const ReadOptions& options_;
    Loaded& loaded_;
    std::vector<Source> sources_;
    std::map<std::string, int> source_of_path_;
    std::map<std::tuple<Recipe, int, int>, int> images_;
};

} // namespace morphkit
