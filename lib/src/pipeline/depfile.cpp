#include "pipeline/depfile.hpp"

#include <set>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace morphkit {
namespace {

std::string escaped(const fs::path& path) {
    std::string text;
    for (const char letter : path.lexically_normal().string()) {
        if (letter == '\n' || letter == '\r')
            fail("{}: a depfile cannot hold a name with a line break", printable(path.string()));
        if (letter == ' ' || letter == '#' || letter == ':') text += '\\';
        if (letter == '$') text += '$';
        text += letter;
    }
    return text;
}

} // namespace

std::string depfile_text(std::span<const Dependencies> rules) {
    std::string text;
    std::set<std::string> sources;
    for (const auto& rule : rules) {
        text += escaped(rule.output) + ":";
        for (const fs::path& source : rule.sources) text += " " + *sources.insert(escaped(source)).first;
        text += "\n";
    }
    for (const std::string& source : sources) text += source + ":\n";
    return text;
}

} // namespace morphkit
