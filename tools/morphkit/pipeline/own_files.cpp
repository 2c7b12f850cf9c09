#include "pipeline/own_files.hpp"

#include <algorithm>

namespace morphkit::cli {
namespace {

/// What each writer puts in its files. A format that is not listed has no place for it.
const std::map<std::string, std::string_view> signatures{
    {".html", "<title>morphkit</title>"},
    {".md", "## morphkit validate\n"},
    {".glb", R"("generator":"morphkit )"},
    {".vrm", R"("generator":"morphkit )"},
    {".vrma", R"("generator":"morphkit )"},
    {".usda", R"(string creator = "morphkit )"},
    {".usdz", R"(string creator = "morphkit )"},
    {".gltf", R"("generator":"morphkit )"},
    {".fbx", std::string_view("CreatorS\x08\0\0\0morphkit", 20)},
    {".obj", "# unit: metre\n"}};

bool has_content(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) && !fs::is_empty(path, ignored);
}

bool is_signed(const fs::path& path) {
    const auto signature = signatures.find(extension_of(path));
    return signature != signatures.end() && has_content(path) &&
           as_text(read_file(path)).find(signature->second) != std::string_view::npos;
}

} // namespace

void check_replaceable(const fs::path& path, bool is_named) {
    const std::string extension = extension_of(path);
    const bool is_foreign = extension == ".bin" ? !fs::exists(fs::path(path).replace_extension(".gltf"))
                                                : signatures.contains(extension) &&
                                                      (!is_named || extension == ".html") && !is_signed(path);
    if (has_content(path) && is_foreign)
        fail(ErrorCode::path_clash,
             "{}: morphkit did not write this file, and will not replace it; move it, or write elsewhere",
             path.string());
}

void remove_own_page(const fs::path& path) {
    std::error_code ignored;
    if ((extension_of(path) == ".html" || extension_of(path) == ".md") && is_signed(path))
        fs::remove(path, ignored);
}

std::string shared_name(const Task& task) {
    const fs::path whole = (fs::absolute(task.input) / "").lexically_normal().parent_path();
    return (task.mirrored.empty() ? whole.filename() : task.mirrored).generic_string();
}

std::vector<std::string> folders_above(const fs::path& path) {
    std::vector<std::string> folders;
    if (path.empty()) return folders;
    for (fs::path folder : {resolved(path), fs::absolute(path), path})
        for (; folder.has_relative_path(); folder = folder.parent_path()) folders.push_back(folder.string());
    return folders;
}

std::string without_folders(std::string message, const Task& task) {
    for (const fs::path& path : {task.input, task.output, task.page, fs::current_path()})
        for (std::string folder : folders_above(path)) {
            folder += fs::path::preferred_separator;
            for (std::size_t at = 0; (at = message.find(folder, at)) != std::string::npos; ++at)
                if (at == 0 || message[at - 1] == ' ' || message[at - 1] == '"')
                    message.erase(at, folder.size());
        }
    return message;
}

} // namespace morphkit::cli
