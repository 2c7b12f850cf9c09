#pragma once

#include <functional>
#include <map>
#include <optional>

#include "base/core/files.hpp"
#include "morphkit/io.hpp"

// Alembic's objects and properties in its Ogawa container, after Alembic's own AbcCoreOgawa/ReadUtil.cpp.
// Samples are read when asked for. All of this throws `Error`.
namespace morphkit::alembic {

/// Gives the bytes of a range that lies inside the file. Threads may call it at the same time.
using ReadAt = std::function<Bytes(std::uint64_t offset, std::size_t size)>;

struct Property {
    std::string name, metadata;
    std::uint64_t group = 0;
    bool is_array = false;
    std::uint32_t type = 0, sample_count = 0, first_change = 0, last_change = 0, sampling = 0;
    std::vector<Property> members; ///< Of a compound.

    /// Null if there is none.
    const Property* find(std::string_view member) const;
    bool changes() const { return last_change > 0; }
};

struct Object {
    std::string name;
    int parent = none;
    Property properties;
};

class Archive {
public:
    Archive(ReadAt read, std::uint64_t size, const Limits& limits);

    /// Parents first.
    const std::vector<Object>& objects() const { return objects_; }

    double time_of(const Property& property, std::size_t sample) const;

    /// The numbers of a sample, whatever their stored type.
    std::vector<double> sample(const Property& property, std::size_t index) const;

private:
    struct Sampling {
        double cycle_seconds = 0;
        std::vector<double> times;
    };

    Bytes bytes_at(std::uint64_t offset, std::uint64_t size) const;
    std::uint64_t child_count(std::uint64_t group) const;
    std::uint64_t child(std::uint64_t group, std::uint64_t index) const;
    Bytes data(std::uint64_t entry) const;
    Bytes header_data(std::uint64_t entry);
    void read_members(Property& compound, std::size_t depth);
    void read_object(std::uint64_t group, Object object, std::size_t depth);

    ReadAt read_;
    std::uint64_t size_, spent_ = 0;
    Limits limits_;
    std::vector<std::string> metadata_{""};
    std::vector<Sampling> samplings_;
    std::vector<Object> objects_;
};

} // namespace morphkit::alembic
