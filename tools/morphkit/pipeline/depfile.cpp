#include "pipeline/depfile.hpp"

#include <set>

namespace morphkit::cli {
namespace {

/// No escape for these means the same to Make and to every release of Ninja.
bool needs_link(std::string_view name) {
    return name.find_first_of(";|'\"&*?[]<>=%^`\\") != std::string_view::npos || name.starts_with('~') ||
           name.ends_with(')') || name.ends_with(':') ||
           std::ranges::any_of(name, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; });
}

std::string escaped(const fs::path& path) {
    std::string text;
    for (const char letter : path.lexically_normal().generic_string()) {
        if (letter == ' ' || letter == '#' || letter == ':') text += '\\';
        if (letter == '$') text += '$';
        text += letter;
    }
    return text;
}

/// A file that was not found cannot be listed, since that would mean "always rebuild". Its arrival changes
/// the nearest folder. So does writing an output there, so such a folder cannot be listed either.
std::set<fs::path> folders_to_watch(const FileResult& result, const std::set<fs::path>& written_to) {
    std::set<fs::path> folders;
    for (fs::path place : result.sought) {
        std::error_code ignored;
        while (place.has_relative_path() && !fs::is_directory(place, ignored)) place = place.parent_path();
        if (!place.empty() && !written_to.contains(resolved(place))) folders.insert(place);
    }
    return folders;
}

class LinkFolder {
public:
    explicit LinkFolder(fs::path folder) : folder_(std::move(folder)) {}

    fs::path listed_as(const fs::path& source) {
        if (!needs_link(source.lexically_normal().generic_string())) return source;
        fs::path link = folder_ / std::to_string(numbers_.try_emplace(source, numbers_.size()).first->second);
        std::error_code error;
        fs::create_directories(folder_, error);
        if (fs::is_symlink(link, error)) fs::remove(link, error);
        fs::create_symlink(fs::absolute(source), link, error);
        if (error || needs_link(link.generic_string()))
            fail(ErrorCode::write_failed,
                 "{}: a depfile cannot hold this name, and no link to it could be made as {}",
                 source.string(), link.string());
        return link;
    }

private:
    fs::path folder_;
    std::map<fs::path, std::size_t> numbers_;
};

} // namespace

void write_depfile(const fs::path& path, std::span<const FileResult> results) {
    std::set<fs::path> written_to{resolved(fs::absolute(path).parent_path())};
    for (const FileResult& result : results)
        if (!result.task.output.empty())
            written_to.insert(resolved(fs::absolute(result.task.output).parent_path()));
    LinkFolder links(fs::path(path) += ".links");
    std::string text;
    std::set<std::string> listed;
    for (const FileResult& result : results) {
        if (result.written.empty()) continue;
        // A target must have its own name.
        if (const std::string name = result.task.output.generic_string();
            name.find_first_of(";|\n\r") != std::string::npos)
            fail(ErrorCode::write_failed,
                 "{}: a depfile cannot name an output that has a line break, \";\" or \"|\" in its name",
                 name);
        std::vector<fs::path> sources = result.sources;
        if (result.config) sources.push_back(*result.config);
        std::ranges::copy(folders_to_watch(result, written_to), std::back_inserter(sources));
        text += escaped(result.task.output) + ":";
        for (const fs::path& source : sources)
            text += " " + *listed.insert(escaped(links.listed_as(source))).first;
        text += "\n";
    }
    for (const std::string& source : listed) text += source + ":\n";
    write_file(path, bytes_of(text));
}

} // namespace morphkit::cli
