#include "io/assimp/collada_morphs.hpp"

#include <iterator>
#include <sstream>

#include <pugixml.hpp>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"

namespace morphkit::imported {
namespace {

template <typename Word>
std::vector<Word> words_in(const pugi::xml_node& morph, const char* path) {
    std::istringstream text(morph.select_node(path).node().child_value());
    return {std::istream_iterator<Word>(text), {}};
}

/// Assimp recurses through the nodes, and so does XPath.
struct NestingCheck : pugi::xml_tree_walker {
    std::uint64_t deepest = 0;
    bool for_each(pugi::xml_node& /*node*/) override {
        deepest = std::max<std::uint64_t>(deepest, depth());
        return true;
    }
};

} // namespace

Collada prepare_collada(std::string_view text, std::uint64_t nesting_limit) {
    pugi::xml_document document;
    if (const auto result =
            document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
        !result)
        fail("the XML is damaged or cut short at byte {}: {}", result.offset, result.description());
    NestingCheck nesting;
    document.traverse(nesting);
    check_limit(nesting.deepest, nesting_limit, "levels of XML", "nesting");

    Collada collada;
    std::map<std::string, std::string> name_of_geometry, base_of_controller;
    for (const pugi::xpath_node& found : document.select_nodes("//geometry"))
        name_of_geometry[found.node().attribute("id").value()] = found.node().attribute("name").value();
    for (const pugi::xpath_node& found : document.select_nodes("/*/library_controllers/controller[morph]")) {
        const pugi::xml_node controller = found.node(), element = controller.child("morph");
        const std::string base = element.attribute("source").value();
        if (!base.starts_with('#')) fail("a morph controller names no base mesh in this file");
        Morph& morph = collada.morphs[base.substr(1)];
        morph.holds_deltas = std::string_view(element.attribute("method").value()) == "RELATIVE";
        const std::vector<std::string> ids =
            words_in<std::string>(element, "source/IDREF_array | source/Name_array");
        const std::vector<float> weights = words_in<float>(element, "source/float_array");
        for (std::size_t t = 0; t < ids.size(); ++t) {
            const std::string &name = name_of_geometry[ids[t]], id = std::string(target_node_prefix) + ids[t];
            morph.targets.push_back(
                {valid_utf8(name.empty() ? ids[t] : name), t < weights.size() ? weights[t] : 0});
            morph.geometry_ids.push_back(ids[t]);
            for (pugi::xml_node scene :
                 document.document_element().child("library_visual_scenes").children("visual_scene")) {
                pugi::xml_node node = scene.append_child("node");
                for (const char* key : {"id", "name"}) node.append_attribute(key) = id.c_str();
                node.append_child("instance_geometry").append_attribute("url") = ("#" + ids[t]).c_str();
            }
        }
        base_of_controller[std::string("#") + controller.attribute("id").value()] = base;
        controller.parent().remove_child(controller);
    }
    for (const pugi::xpath_node& found : document.select_nodes("//instance_controller/@url | //skin/@source"))
        if (const auto base = base_of_controller.find(found.attribute().value());
            base != base_of_controller.end())
            found.attribute() = base->second.c_str();
    for (const pugi::xpath_node& found : document.select_nodes("//node[extra/technique/visibility = 0]/@id"))
        collada.hidden_nodes.insert(valid_utf8(found.attribute().value()));
    // The target of a transform's curve is "node/transform".
    collada.animates_shapes = !document.select_node("//channel[not(contains(@target, '/'))]").node().empty();
    std::ostringstream edited;
    document.save(edited, "", pugi::format_raw);
    collada.text = edited.str();
    return collada;
}

} // namespace morphkit::imported
