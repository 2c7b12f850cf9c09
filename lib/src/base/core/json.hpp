#pragma once

// A heavy header: include it from source files only.
#include <cstdint>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

namespace morphkit {

using Json = nlohmann::json;

/// Skips a BOM. Throws `Error` for bad syntax, and for values nested deeper than `nesting_limit`.
Json parse_json(std::string_view text, std::uint64_t nesting_limit = 200);

/// The object that a `kept` member holds, and back.
Json parse_kept(const std::string& kept);
std::string dump_kept(const Json& object);

/// Compact, or indented by `indent` spaces. Text that is not UTF-8 is repaired, not refused.
std::string dump_json(const Json& value, int indent = -1);

/// `object[key]`, or null if `object` is no object or lacks the key.
const Json& member(const Json& object, std::string_view key);

double number_or(const Json& value, double fallback);

/// The number at a JSON pointer, or `fallback`.
double number_at(const Json& json, const std::string& pointer, double fallback);

/// A float as the shortest decimal that reads back the same: 0.1, not 0.10000000149011612.
Json short_number(float value);

} // namespace morphkit
