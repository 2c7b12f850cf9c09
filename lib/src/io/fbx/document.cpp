#include "io/fbx/document.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/core/unicode.hpp"

namespace morphkit::fbx {
namespace {

const Record absent;

const Record& find_property(const Record& properties, std::string_view name) {
    for (const Record& property : properties.children)
        if (property.text() == name) return property;
    return absent;
}

/// Binary files store "name\0\1Class", and ASCII files "Class::name".
std::string_view without_class(std::string_view name, bool is_binary) {
    if (is_binary) return name.substr(0, name.find(std::string_view("\0\1", 2)));
    const std::size_t colons = name.find("::");
    return colons == std::string_view::npos ? name : name.substr(colons + 2);
}

bool is_ascii(ByteView bytes) {
    std::uint64_t bits = 0;
    for (; bytes.size() >= sizeof bits; bytes = bytes.subspan(sizeof bits)) {
        std::uint64_t word = 0;
        std::memcpy(&word, bytes.data(), sizeof word);
        bits |= word;
    }
    for (const std::uint8_t byte : bytes) bits |= byte;
    return (bits & 0x8080808080808080) == 0;
}

} // namespace

const Record& Object::own_property(std::string_view property_name) const {
    return find_property((*record)["Properties70"], property_name);
}

const Record& Object::property(std::string_view property_name) const {
    const Record& own = own_property(property_name);
    return own.exists() || defaults == nullptr ? own : find_property(*defaults, property_name);
}

double Object::number(std::string_view property_name, double fallback) const {
    return vector(property_name, {fallback, 0, 0}).x;
}

Vec3d Object::vector(std::string_view property_name, Vec3d fallback) const {
    const Record& found = property(property_name);
    if (found.values.size() <= first_property_value) return fallback;
    const bool is_scalar = found.values.size() < first_property_value + 3;
    Vec3d value;
    for (std::size_t axis = 0; axis < 3; ++axis)
        value[axis] = found.real(first_property_value + (is_scalar ? 0 : axis));
    if (!std::isfinite(value.x + value.y + value.z))
        fail("the property \"{}\" of \"{}\" is not a finite number", printable(property_name),
             printable(name));
    return value;
}

std::vector<const Object*> Object::members_of(std::string_view member_kind,
                                              std::string_view member_subtype) const {
    std::vector<const Object*> found;
    std::unordered_set<const Object*> seen;
    for (const auto& [member, owner_property] : members)
        if (member->kind == member_kind && (member_subtype.empty() || member->subtype == member_subtype) &&
            seen.insert(member).second)
            found.push_back(member);
    return found;
}

const Object* Object::first_member(std::string_view member_kind) const {
    const auto found =
        std::ranges::find_if(members, [&](const Link& link) { return link.object->kind == member_kind; });
    return found == members.end() ? nullptr : found->object;
}

Document::Document(ByteView bytes, const Limits& limits)
    : budget_(limits), text_(has_binary_magic(bytes) || is_ascii(bytes) ? "" : decoded_text(bytes)),
      file_(has_binary_magic(bytes) ? parse_binary(bytes, budget_)
                                    : parse_ascii(text_.empty() ? as_text(bytes) : text_, budget_)) {
    for (const std::string_view section : {"Objects", "Connections"})
        if (file_.root[section].children.empty())
            fail("the FBX file is empty or cut short: it has no {}", section);
    settings_ = {.name = "GlobalSettings", .record = &file_.root["GlobalSettings"]};

    std::map<std::string_view, const Record*> templates;
    for (const Record& type : file_.root["Definitions"].children)
        templates[type.text()] = &type["PropertyTemplate"]["Properties70"];

    std::unordered_map<std::int64_t, Object*> by_id;
    for (const Record& record : file_.root["Objects"].children) {
        budget_.take(1, sizeof(Object));
        objects_.push_back({.kind = record.name,
                            .subtype = record.text(2),
                            .name = decoded(without_class(record.text(1), file_.is_binary)),
                            .record = &record,
                            .defaults = templates[record.name]});
        // Id 0 is the scene's root, which is no object.
        if (record.integer() != 0) by_id.emplace(record.integer(), &objects_.back());
    }

    for (const Record& connection : file_.root["Connections"].children) {
        // The forms that start at a property, "PO" and "PP", only wire up expressions and constraints.
        if (!connection.text().starts_with('O')) continue;
        const auto member = by_id.find(connection.integer(1)), owner = by_id.find(connection.integer(2));
        if (member == by_id.end() || owner == by_id.end()) continue;
        owner->second->members.push_back({member->second, connection.text(3)});
        member->second->owners.push_back({owner->second, connection.text(3)});
    }
}

bool Document::is_from(std::string_view program) const {
    return file_.root["Creator"].text().starts_with(program) ||
           file_.root["FBXHeaderExtension"]["Creator"].text().starts_with(program) ||
           scene_info()
               .own_property("LastSaved|ApplicationName")
               .text(first_property_value)
               .starts_with(program);
}

std::string Document::decoded(std::string_view text) const {
    std::string result = valid_utf8(text);
    if (file_.is_binary) return result;
    for (const auto& [escape, letter] : {std::pair{"&quot;", "\""}, {"&cr;", "\r"}, {"&lf;", "\n"}})
        for (std::size_t at = 0; (at = result.find(escape, at)) != std::string::npos;)
            result.replace(at, std::string_view(escape).size(), letter);
    return result;
}

} // namespace morphkit::fbx
