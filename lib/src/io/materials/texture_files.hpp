#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/core/files.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

/// The last part of a path that may come from Windows.
std::string file_name_of(std::string_view reference);

bool has_image_extension(const fs::path& path);

/// Finds the files that a model names, which are seldom where its maker's machine had them.
/// It never finds one outside the model's folder, the root and the texture folders.
class TextureFiles {
public:
    /// Each place that is tried in vain, and each folder that is listed, is added to `sought` once.
    TextureFiles(const fs::path& model, const ReadOptions& options, std::vector<fs::path>& sought);

    /// Tries the path as given, then its ever shorter tails beside the model, then its name in the usual
    /// folders and under the texture folders; then the same with other image extensions. Ignores letter case.
    std::optional<fs::path> find(std::string_view reference);
    /// The same without trying other extensions.
    std::optional<fs::path> find_exactly(std::string_view given);

private:
    using Listing = std::multimap<std::string, fs::path>;

    void remember(const fs::path& place);
    std::optional<fs::path> descend(const fs::path& folder, std::span<const std::string_view> parts);
    std::optional<fs::path> child_of(const fs::path& folder, std::string_view name);
    const Listing& listing(const fs::path& folder, bool is_deep);
    bool may_read(const fs::path& file) const;

    fs::path model_;
    fs::path folder_;
    std::vector<fs::path> texture_folders_;
    std::vector<fs::path> allowed_;
    std::map<std::pair<fs::path, bool>, Listing> listings_;
    /// By folder and name. Each missing texture asks for the same few again and again.
    std::map<std::pair<fs::path::string_type, std::string>, std::optional<fs::path>> children_;
    std::vector<fs::path>& sought_;
    std::set<fs::path> remembered_;
};

} // namespace morphkit
