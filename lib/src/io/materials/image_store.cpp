#include "io/materials/image_store.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "io/images/decode.hpp"
#include "io/images/image_info.hpp"

namespace morphkit {
namespace {

constexpr std::size_t green = 1, blue = 2, alpha = 3;

bool has_alpha(const Bitmap& bitmap) {
    constexpr int least_opaque = 240; // Paint programs leave traces just under 255.
    for (std::size_t at = alpha; at < bitmap.rgba.size(); at += 4)
        if (bitmap.rgba[at] < least_opaque) return true;
    return false;
}

/// Takes the nearest pixel where the sizes differ. An empty bitmap gives white.
void copy_channel(const Bitmap& from, std::size_t from_channel, Bitmap& to, std::size_t to_channel) {
    for (std::size_t y = 0; y < to.height; ++y)
        for (std::size_t x = 0; x < to.width; ++x) {
            const std::size_t pixel = y * from.height / to.height * from.width + x * from.width / to.width;
            to.rgba[4 * (y * to.width + x) + to_channel] =
                from.rgba.empty() ? 255 : from.rgba[4 * pixel + from_channel];
        }
}

Bitmap large_enough_for(const Bitmap& a, const Bitmap& b) {
    const Bitmap& larger = a.rgba.size() >= b.rgba.size() ? a : b;
    return blank_bitmap(larger.width, larger.height);
}

} // namespace

ImageStore::ImageStore(TextureFiles& files, const ReadOptions& options, Loaded& loaded)
    : files_(files), options_(options), loaded_(loaded) {}

void ImageStore::leave_out(Source& source, std::string_view cause) {
    source.is_unreadable = true;
    loaded_.notes.push_back(
        {Note::Kind::loss, "texture/unreadable",
         fmt::format("the texture \"{}\" was left out: {}", printable(source.name), cause)});
}

int ImageStore::add_source(std::string name, Bytes bytes) {
    Source& source = sources_.emplace_back(Source{std::move(name), std::move(bytes)});
    // Any other is about to be decoded.
    if (!options_.convert_images || image_info(source.bytes))
        if (const std::string cause = image_damage(source.bytes); !cause.empty()) leave_out(source, cause);
    return static_cast<int>(sources_.size() - 1);
}

int ImageStore::source_of(const std::optional<SourceTexture>& texture) {
    if (!texture) return none;
    const std::string given = texture->paths.empty() ? "image" : texture->paths.front();
    if (!texture->embedded.empty()) {
        const auto same = std::ranges::find_if(sources_, [&](const Source& source) {
            return as_text(source.bytes) == as_text(texture->embedded);
        });
        if (same != sources_.end()) return static_cast<int>(same - sources_.begin());
        return add_source(file_name_of(given), {texture->embedded.begin(), texture->embedded.end()});
    }
    std::optional<fs::path> file;
    for (const std::string& path : texture->paths)
        if (!file) file = files_.find(path);
    const auto [entry, is_new] =
        source_of_path_.try_emplace(file ? file->lexically_normal().string() : given, none);
    if (!is_new) return entry->second;
    if (!file) {
        loaded_.notes.push_back(
            {Note::Kind::loss, "texture/missing",
             fmt::format(
                 "the texture \"{}\" was not found; ReadOptions::texture_folders names a folder to search",
                 printable(file_name_of(given)))});
        return none;
    }
    try {
        entry->second =
            add_source(valid_utf8(file->filename().string()), read_file(*file, options_.limits.file_bytes));
        loaded_.sources.push_back(*file);
    } catch (const Error& error) {
        // The note goes into pages, which name no folder.
        const std::string cause = error.what();
        loaded_.notes.push_back({Note::Kind::loss, "texture/missing",
                                 cause.substr(cause.starts_with(file->string())
                                                  ? file->string().size() - file->filename().string().size()
                                                  : 0)});
    }
    return entry->second;
}

Bitmap ImageStore::decoded(int source) {
    if (source == none || sources_[source].is_unreadable) return {};
    try {
        return decode_image(sources_[source].bytes);
    } catch (const Error& error) {
        leave_out(sources_[source], error.what());
        return {};
    }
}

bool ImageStore::is_normal_map(int source) {
    if (!options_.convert_images) return true;
    const Bitmap bitmap = decoded(source);
    // Most normals point nearly straight out, which is light blue. Heights are grey.
    constexpr int least_blue_lead = 48;
    std::size_t blue_texels = 0, black_texels = 0;
    for (std::size_t at = 0; at < bitmap.rgba.size(); at += 4) {
        blue_texels +=
            bitmap.rgba[at + blue] > std::max(bitmap.rgba[at], bitmap.rgba[at + green]) + least_blue_lead;
        black_texels += bitmap.rgba[at + blue] == 0;
    }
    return bitmap.rgba.empty() || 2 * blue_texels > bitmap.rgba.size() / 4 - black_texels;
}

int ImageStore::add_image(std::tuple<Recipe, int, int> key, int named_after, std::string_view mime_type,
                          Bytes bytes) {
    std::vector<Image>& images = loaded_.asset.images;
    images.push_back(
        {fs::path(sources_[named_after].name).stem().string(), std::string(mime_type), std::move(bytes)});
    return images_[key] = static_cast<int>(images.size() - 1);
}

int ImageStore::image_of(int source) {
    if (source == none || sources_[source].is_unreadable) return none;
    const std::tuple key(Recipe::plain, source, none);
    if (images_.contains(key)) return images_[key];
    const std::optional<ImageInfo> info = image_info(sources_[source].bytes);
    if (info && (info->mime_type == "image/png" || info->mime_type == "image/jpeg"))
        return add_image(key, source, info->mime_type, sources_[source].bytes);
    if (!options_.convert_images) return add_image(key, source, "", sources_[source].bytes);
    const Bitmap bitmap = decoded(source);
    return bitmap.rgba.empty() ? none : add_image(key, source, "image/png", encode_png(bitmap));
}

int ImageStore::image_with_opacity(int colour, int opacity) {
    if (opacity == none || opacity == colour) return image_of(colour);
    if (!options_.convert_images) return image_of(colour == none ? opacity : colour);
    const std::tuple key(Recipe::opacity, colour, opacity);
    if (images_.contains(key)) return images_[key];
    const Bitmap mask = decoded(opacity);
    if (mask.rgba.empty()) return image_of(colour);
    const Bitmap paint = decoded(colour);
    Bitmap both = large_enough_for(paint, mask);
    for (std::size_t channel = 0; channel < alpha; ++channel) copy_channel(paint, channel, both, channel);
    copy_channel(mask, has_alpha(mask) ? alpha : green, both, alpha);
    return add_image(key, colour == none ? opacity : colour, "image/png", encode_png(both));
}

int ImageStore::image_of_metal(int roughness, int metallic, bool is_gloss) {
    is_gloss = is_gloss && roughness != none;
    // One file for both is already packed.
    if ((roughness == metallic && !is_gloss) || !options_.convert_images)
        return image_of(roughness == none ? metallic : roughness);
    const std::tuple key(is_gloss ? Recipe::gloss : Recipe::metal, roughness, metallic);
    if (images_.contains(key)) return images_[key];
    const Bitmap rough = decoded(roughness), metal = decoded(metallic);
    if ((roughness != none && rough.rgba.empty()) || (metallic != none && metal.rgba.empty())) return none;
    Bitmap both = large_enough_for(rough, metal);
    copy_channel(rough, green, both, green);
    for (std::size_t at = green; is_gloss && at < both.rgba.size(); at += 4)
        both.rgba[at] = 255 - both.rgba[at];
    copy_channel(metal, blue, both, blue);
    copy_channel({}, alpha, both, alpha);
    return add_image(key, roughness == none ? metallic : roughness, "image/png", encode_png(both));
}

} // namespace morphkit
