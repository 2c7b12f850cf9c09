#pragma once

#include <list>
#include <string>

#include "base/core/files.hpp"
#include "morphkit/math.hpp"

// The records of a binary FBX file, as they are built up.
namespace morphkit::fbx_writer {

using Id = std::int64_t;

/// A record. Autodesk's SDK minds the types of values, which are those of the arguments.
class Element {
public:
    explicit Element(std::string_view name = {}) : name_(name) {}

    /// Returns the new child.
    template <typename... Values>
    Element& add(std::string_view name, const Values&... values) {
        Element& child = children_.emplace_back(name);
        (child.put(values), ...);
        child.value_count_ = sizeof...(values);
        return child;
    }

    /// Adds to the record's Properties70.
    template <typename... Values>
    void property(std::string_view name, std::string_view type, std::string_view label,
                  std::string_view flags, const Values&... values) {
        if (properties_ == nullptr) properties_ = &add("Properties70");
        properties_->add("P", name, type, label, flags, values...);
    }

    /// One that a take can move.
    void vector_property(std::string_view name, std::string_view type, Vec3d value) {
        property(name, type, "", "A", value.x, value.y, value.z);
    }

    /// The whole file of version 7.4 that has this record's children. Throws `Error` if it passes 4 GB.
    Bytes file() const;

private:
    void put(bool value);
    void put(std::int32_t value);
    void put(std::int64_t value);
    void put(float value);
    void put(double value);
    void put(std::string_view text);
    void put(const char* text) { put(std::string_view(text)); }
    void put(const Bytes& raw);
    void put(const Mat4& matrix);
    void put(const std::vector<std::int32_t>& values) { put_array('i', values.size(), bytes_of(values)); }
    void put(const std::vector<std::int64_t>& values) { put_array('l', values.size(), bytes_of(values)); }
    void put(const std::vector<float>& values) { put_array('f', values.size(), bytes_of(values)); }
    void put(const std::vector<double>& values) { put_array('d', values.size(), bytes_of(values)); }
    void put_array(char type, std::size_t count, ByteView bytes);
    void write(Bytes& out) const;

    std::string name_;
    Bytes values_;
    std::uint32_t value_count_ = 0;
    std::list<Element> children_;
    Element* properties_ = nullptr;
};

} // namespace morphkit::fbx_writer
