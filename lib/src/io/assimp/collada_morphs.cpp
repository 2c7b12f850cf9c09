#include "io/assimp/collada_morphs.hpp"

#include <algorithm>
#include <sstream>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include <boost/algorithm/string/replace.hpp>

namespace morphkit::imported {
namespace {

constexpr auto absent = std::string_view::npos;

/// The elements with one tag, each from its "<" to the end of its closing tag. They must not nest.
std::vector<std::string_view> elements(std::string_view xml, const std::string& tag) {
    std::vector<std::string_view> found;
    const std::string closing = "</" + tag + ">";
    for (std::size_t at = 0; (at = xml.find("<" + tag, at)) != absent;) {
        const std::size_t end = xml.find(closing, at);
        if (end == absent) break;
        found.push_back(xml.substr(at, end + closing.size() - at));
        at = end;
    }
    return found;
}

std::string attribute(std::string_view element, const std::string& name) {
    element = element.substr(0, element.find('>'));
    const std::size_t at = element.find(" " + name + "="), quote = at + name.size() + 2;
    if (at == absent || quote >= element.size()) return {};
    const std::string_view rest = element.substr(quote + 1);
    return std::string(rest.substr(0, rest.find(element[quote])));
}

template <typename Word>
std::vector<Word> words_in(std::string_view xml, const std::string& tag) {
    std::vector<Word> words;
    for (const std::string_view element : elements(xml, tag)) {
        const std::size_t first = element.find('>') + 1;
        std::istringstream text(std::string(element.substr(first, element.rfind('<') - first)));
        for (Word word; text >> word;) words.push_back(word);
    }
    return words;
}

} // namespace

Morphs extract_morphs(std::string& dae) {
    std::map<std::string, std::string> name_of_geometry;
    for (const std::string_view geometry : elements(dae, "geometry"))
        name_of_geometry[attribute(geometry, "id")] = attribute(geometry, "name");

    Morphs morphs;
    std::vector<std::pair<std::string, std::string>> edits;
    std::string nodes;
    for (const std::string_view controller : elements(dae, "controller"))
        for (const std::string_view element : elements(controller, "morph")) {
            const std::string base = attribute(element, "source");
            if (!base.starts_with('#')) fail("a morph controller names no base mesh in this file");
            Morph& morph = morphs[base.substr(1)];
            morph.holds_deltas = attribute(element, "method") == "RELATIVE";
            const std::vector<std::string> ids = words_in<std::string>(element, "IDREF_array");
            const std::vector<float> weights = words_in<float>(element, "float_array");
            for (std::size_t t = 0; t < ids.size(); ++t) {
                const std::string& name = name_of_geometry[ids[t]];
                morph.targets.push_back(
                    {valid_utf8(name.empty() ? ids[t] : name), t < weights.size() ? weights[t] : 0});
                morph.geometry_ids.push_back(ids[t]);
                nodes +=
                    fmt::format(R"(<node id="{0}{1}" name="{0}{1}"><instance_geometry url="#{1}"/></node>)",
                                target_node_prefix, ids[t]);
            }
            edits.emplace_back(controller, "");
            for (const char* quote : {"\"", "'"})
                edits.emplace_back("#" + attribute(controller, "id") + quote, base + quote);
        }
    if (!nodes.empty()) edits.emplace_back("</visual_scene>", nodes + "</visual_scene>");
    for (const auto& [from, to] : edits) boost::replace_all(dae, from, to);
    return morphs;
}

} // namespace morphkit::imported
