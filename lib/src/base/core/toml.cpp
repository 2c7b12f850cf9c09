#include "base/core/toml.hpp"

// toml++ asserts that a table's name is well formed before it checks that, and with NDEBUG has the compiler
// assume it.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(expr) static_assert(true)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include "base/core/fail.hpp"
#include "base/core/json.hpp"

namespace morphkit {
namespace {

Json to_json(const toml::node& node) {
    if (const toml::table* table = node.as_table()) {
        Json object = Json::object();
        for (const auto& [key, value] : *table) object[std::string(key.str())] = to_json(value);
        return object;
    }
    if (const toml::array* array = node.as_array()) {
        Json list = Json::array();
        for (const toml::node& value : *array) list.push_back(to_json(value));
        return list;
    }
    if (node.is_string()) return node.as_string()->get();
    if (node.is_boolean()) return node.as_boolean()->get();
    if (node.is_integer()) return node.as_integer()->get();
    if (node.is_floating_point()) return node.as_floating_point()->get();
    fail("line {}: no setting takes a date or a time", node.source().begin.line);
}

} // namespace

Json read_versioned_toml(const fs::path& path, int version) {
    return naming_file(path, [&] {
        const Bytes bytes = read_file(path);
        const std::string_view text = as_text(bytes);
        if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
            fail("the text is UTF-16; save it as UTF-8");
        Json config;
        try {
            config = to_json(toml::parse(text));
        } catch (const toml::parse_error& error) {
            fail("line {}: {}", error.source().begin.line, error.description());
        }
        if (member(config, "version").is_string()) fail("the version is a number, without quotes");
        if (config.contains("version") && config["version"] != version)
            fail("it has version {}, and this morphkit reads version {}", config["version"].dump(), version);
        config.erase("version");
        return config;
    });
}

} // namespace morphkit
