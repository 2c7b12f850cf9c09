#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "io/fbx/records.hpp"

namespace morphkit::fbx {

struct Object;

/// A connection, seen from one end.
struct Link {
    const Object* object = nullptr;
    std::string_view property; ///< Of the owner. Empty where the connection is to the whole object.
};

/// An entry of the Objects section, with its connections in file order.
struct Object {
    std::string_view kind;    ///< "Model", "Geometry", "Deformer"...
    std::string_view subtype; ///< "Mesh", "LimbNode", "Cluster"...
    std::string name;         ///< UTF-8, without the class.
    const Record* record = nullptr;
    const Record* defaults = nullptr; ///< The properties of its kind's template.
    std::vector<Link> members;
    std::vector<Link> owners;

    const Record& operator[](std::string_view child) const { return (*record)[child]; }

    /// The property's "P" record, whose values start at `first_property_value`; or an empty record.
    const Record& own_property(std::string_view property) const;
    const Record& property(std::string_view property) const;
    double number(std::string_view property, double fallback = 0) const;
    /// A property with one number gives it three times.
    Vec3d vector(std::string_view property, Vec3d fallback = {}) const;

    /// The members of one kind, each once. An empty subtype matches any.
    std::vector<const Object*> members_of(std::string_view kind, std::string_view subtype = {}) const;
    const Object* first_member(std::string_view kind) const;
};

inline constexpr std::size_t first_property_value = 4;

/// A parsed file. It refers to the file's bytes, which must outlive it.
class Document {
public:
    Document(ByteView bytes, const Limits& limits);

    const Record& operator[](std::string_view section) const { return file_.root[section]; }
    const std::deque<Object>& objects() const { return objects_; }
    const Object& settings() const { return settings_; }
    int version() const { return file_.version; }
    bool is_binary() const { return file_.is_binary; }
    /// By the start of the name of the program that wrote it, such as "Blender" or "Maya".
    bool is_from(std::string_view program) const;
    Object scene_info() const { return {.record = &file_.root["FBXHeaderExtension"]["SceneInfo"]}; }
    Budget& budget() const { return budget_; }

    template <typename T>
    std::vector<T> array(const Record& record) const {
        return read_array<T>(record, budget_);
    }

    /// A string of the file as UTF-8, with the escapes of ASCII files undone.
    std::string decoded(std::string_view text) const;

private:
    mutable Budget budget_;
    std::string text_; ///< Of a text file, unless its own bytes will do.
    RecordFile file_;
    std::deque<Object> objects_;
    Object settings_;
};

} // namespace morphkit::fbx
