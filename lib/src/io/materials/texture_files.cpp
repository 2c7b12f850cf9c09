#include "io/materials/texture_files.hpp"

#include <algorithm>
#include <array>

#include "base/core/text.hpp"

namespace morphkit {
namespace {

constexpr std::array image_extensions{".png", ".tga", ".jpg", ".jpeg", ".bmp"};
constexpr std::array usual_folders{"textures", "texture", "tex", "maps", "images", "sourceimages"};

} // namespace

std::string file_name_of(std::string_view reference) {
    return std::string(reference.substr(reference.find_last_of("/\\") + 1));
}

bool has_image_extension(const fs::path& path) {
    return std::ranges::find(image_extensions, extension_of(path)) != image_extensions.end();
}

TextureFiles::TextureFiles(const fs::path& model, const ReadOptions& options, std::vector<fs::path>& sought)
    : model_(model), folder_(model.has_parent_path() ? model.parent_path() : "."),
      texture_folders_(options.texture_folders), allowed_(options.texture_folders), sought_(sought) {
    allowed_.push_back(folder_);
    if (!options.root.empty()) allowed_.push_back(options.root);
}

std::optional<fs::path> TextureFiles::find(std::string_view reference) {
    const std::string path(trimmed(reference));
    if (auto found = find_exactly(path)) return found;
    if (!fs::path(file_name_of(path)).has_extension()) return std::nullopt;
    for (const char* extension : image_extensions)
        if (auto found = find_exactly(fs::path(path).replace_extension(extension).string())) return found;
    return std::nullopt;
}

std::optional<fs::path> TextureFiles::find_exactly(std::string_view given) {
    std::string reference(given);
    std::ranges::replace(reference, '\\', '/');
    // On Windows, even a look at a share would contact its host.
    if (fs::path(reference).is_absolute() && !reference.starts_with("//")) {
        if (may_read(reference)) return reference;
        remember(reference);
    }
    const std::vector<std::string_view> parts = split(reference, '/');
    if (parts.empty()) return std::nullopt;
    for (std::size_t first = 0; first + 1 < parts.size(); ++first)
        if (auto found = descend(folder_, std::span(parts).subspan(first))) return found;

    const std::string_view name = parts.back();
    const std::string media_folder = model_.stem().string() + ".fbm";
    if (auto found = descend(folder_, std::array<std::string_view, 2>{media_folder, name})) return found;
    if (auto found = descend(folder_, std::array{name})) return found;
    for (const char* usual : usual_folders)
        if (auto found = descend(folder_, std::array<std::string_view, 2>{usual, name})) return found;
    for (const fs::path& folder : texture_folders_) {
        const auto [first, end] = listing(folder, true).equal_range(lower_case(name));
        for (auto entry = first; entry != end; ++entry)
            if (may_read(entry->second)) return entry->second;
    }
    return std::nullopt;
}

std::optional<fs::path> TextureFiles::descend(const fs::path& folder,
                                              std::span<const std::string_view> parts) {
    const fs::path* place = &folder;
    for (const std::string_view part : parts) {
        if (part.empty() || part == ".") continue;
        const auto [entry, is_new] = children_.try_emplace({place->native(), std::string(part)});
        if (is_new) entry->second = child_of(*place, part);
        if (!entry->second) return std::nullopt;
        place = &*entry->second;
    }
    return may_read(*place) ? std::optional(*place) : std::nullopt;
}

std::optional<fs::path> TextureFiles::child_of(const fs::path& folder, std::string_view name) {
    if (std::error_code ignored; fs::exists(folder / name, ignored)) return folder / name;
    const Listing& entries = listing(folder, false);
    if (const std::string lower = lower_case(name); entries.contains(lower))
        return entries.lower_bound(lower)->second;
    remember(folder / name);
    return std::nullopt;
}

const TextureFiles::Listing& TextureFiles::listing(const fs::path& folder, bool is_deep) {
    const auto [entry, is_new] = listings_.try_emplace({folder, is_deep});
    if (!is_new) return entry->second;
    remember(folder);
    std::vector<fs::path> paths;
    std::error_code error;
    for (fs::recursive_directory_iterator at(folder, fs::directory_options::skip_permission_denied, error),
         end;
         !error && at != end; at.increment(error)) {
        paths.push_back(at->path());
        if (std::error_code ignored; is_deep && at->is_directory(ignored)) remember(at->path());
        if (!is_deep) at.disable_recursion_pending();
    }
    std::ranges::sort(paths); // Among files of one name, the same wins on every run.
    for (const fs::path& path : paths) entry->second.emplace(lower_case(path.filename().string()), path);
    return entry->second;
}

void TextureFiles::remember(const fs::path& place) {
    const auto holds_place = [&](const fs::path& folder) { return is_inside(place, folder); };
    if (remembered_.insert(place).second && std::ranges::any_of(allowed_, holds_place))
        sought_.push_back(place);
}

bool TextureFiles::may_read(const fs::path& file) const {
    std::error_code ignored;
    return fs::is_regular_file(file, ignored) &&
           std::ranges::any_of(allowed_, [&](const fs::path& folder) { return is_inside(file, folder); });
}

} // namespace morphkit
