#include "io/alembic/ogawa.hpp"

#include <cmath>
#include <cstring>
#include <utility>

#include "base/core/fail.hpp"
#include <algorithm>

namespace morphkit::alembic {
namespace {

constexpr std::uint64_t is_data = 1ULL << 63U;
constexpr std::size_t hash_bytes = 16;
constexpr std::uint32_t inline_metadata = 255;

[[noreturn]] void fail_broken() {
    fail("the Alembic file is cut short or damaged");
}

class Cursor {
public:
    explicit Cursor(Bytes bytes) : bytes_(std::move(bytes)) {}

    std::size_t left() const { return bytes_.size() - at_; }

    std::string text(std::size_t size) {
        if (size > left()) fail_broken();
        return std::string(as_text(bytes_).substr(std::exchange(at_, at_ + size), size));
    }

    template <typename T>
    T number(std::size_t size = sizeof(T)) {
        if (size > left()) fail_broken();
        T value{};
        std::memcpy(&value, &bytes_[std::exchange(at_, at_ + size)], size);
        return value;
    }

    template <typename T>
    std::vector<double> numbers() {
        std::vector<double> values(left() / sizeof(T));
        for (double& value : values) value = static_cast<double>(number<T>());
        return values;
    }

private:
    Bytes bytes_;
    std::size_t at_ = 0;
};

} // namespace

const Property* Property::find(std::string_view member) const {
    const auto found = std::ranges::find(members, member, &Property::name);
    return found == members.end() ? nullptr : &*found;
}

Archive::Archive(ReadAt read, std::uint64_t size, const Limits& limits)
    : read_(std::move(read)), size_(size), limits_(limits) {
    Cursor header(bytes_at(0, 16));
    const std::string magic = header.text(5);
    if (magic.starts_with("\x89HDF"))
        fail("this is Alembic in its old HDF5 form; convert it with: abcconvert -toOgawa");
    if (magic != "Ogawa") fail("it does not start as an Alembic file does");
    if (header.number<std::uint8_t>() != 0xFF) fail("the Alembic file was never finished; export it again");
    header.text(2);
    const auto root = header.number<std::uint64_t>();
    for (Cursor samplings(header_data(child(root, 4))); samplings.left() > 0;) {
        samplings.number<std::uint32_t>();
        Sampling& sampling = samplings_.emplace_back(Sampling{samplings.number<double>()});
        for (auto count = samplings.number<std::uint32_t>(); count > 0; --count)
            sampling.times.push_back(samplings.number<double>());
        if (sampling.times.empty()) fail_broken();
    }
    for (Cursor table(header_data(child(root, 5))); table.left() > 0;)
        metadata_.push_back(table.text(table.number<std::uint8_t>()));
    read_object(child(root, 2), {}, 1);
}

Bytes Archive::bytes_at(std::uint64_t offset, std::uint64_t size) const {
    if (offset > size_ || size > size_ - offset) fail_broken();
    check_limit(size, limits_.decoded_bytes / sizeof(double), "bytes in one sample", "decoded_bytes");
    return read_(offset, size);
}

std::uint64_t Archive::child_count(std::uint64_t group) const {
    return group == 0 ? 0 : Cursor(bytes_at(group, 8)).number<std::uint64_t>();
}

std::uint64_t Archive::child(std::uint64_t group, std::uint64_t index) const {
    if (index >= child_count(group) || index > size_) fail_broken();
    return Cursor(bytes_at(group + 8 + 8 * index, 8)).number<std::uint64_t>();
}

Bytes Archive::data(std::uint64_t entry) const {
    if (entry < is_data) fail_broken();
    const std::uint64_t offset = entry - is_data;
    return offset == 0 ? Bytes{} : bytes_at(offset + 8, Cursor(bytes_at(offset, 8)).number<std::uint64_t>());
}

/// Groups may be shared, or may form a loop, so all that headers take is counted.
Bytes Archive::header_data(std::uint64_t entry) {
    constexpr std::uint64_t memory_per_byte = 64;
    Bytes bytes = data(entry);
    check_limit(spent_ += memory_per_byte * (bytes.size() + sizeof(Object)), limits_.decoded_bytes,
                "decoded bytes", "decoded_bytes");
    return bytes;
}

void Archive::read_members(Property& compound, std::size_t depth) {
    check_limit(depth, limits_.nesting, "levels of nesting", "nesting");
    const std::uint64_t count = child_count(compound.group);
    if (count == 0) return;
    for (Cursor headers(header_data(child(compound.group, count - 1))); headers.left() > 0;) {
        constexpr std::uint32_t has_sampling = 0x100, has_changes = 0x200, is_constant = 0x800;
        const auto info = headers.number<std::uint32_t>();
        const std::uint32_t kind = info & 3U, metadata = info >> 20U & 0xFFU;
        const auto next = [&] { return headers.number<std::uint32_t>(1U << std::min(info >> 2U & 3U, 2U)); };
        Property member{.group = child(compound.group, compound.members.size()),
                        .is_array = kind > 1,
                        .type = info >> 4U & 15U};
        if (kind != 0) {
            member.sample_count = next();
            const bool is_stated = (info & has_changes) != 0,
                       is_still = (info & is_constant) != 0 || member.sample_count == 0;
            member.first_change = is_stated ? next() : is_still ? 0 : 1;
            member.last_change = is_stated ? next() : is_still ? 0 : member.sample_count - 1;
            member.sampling = (info & has_sampling) != 0 ? next() : 0;
            check_limit(member.sample_count, limits_.frames, "frames", "frames");
        }
        member.name = headers.text(next());
        member.metadata = metadata == inline_metadata   ? headers.text(next())
                          : metadata < metadata_.size() ? metadata_[metadata]
                                                        : "";
        if (kind == 0) read_members(member, depth + 1);
        compound.members.push_back(std::move(member));
    }
}

void Archive::read_object(std::uint64_t group, Object object, std::size_t depth) {
    check_limit(depth, limits_.nesting, "levels of nesting", "nesting");
    const auto index = static_cast<int>(objects_.size());
    const std::uint64_t count = child_count(group);
    if (count < 2) return;
    object.properties.group = child(group, 0);
    read_members(object.properties, depth);
    objects_.push_back(std::move(object));
    Cursor headers(header_data(child(group, count - 1)));
    for (std::uint64_t place = 1; headers.left() > 2 * hash_bytes; ++place) {
        std::string name = headers.text(headers.number<std::uint32_t>());
        if (headers.number<std::uint8_t>() == inline_metadata) headers.text(headers.number<std::uint32_t>());
        read_object(child(group, place), {std::move(name), index}, depth + 1);
    }
}

double Archive::time_of(const Property& property, std::size_t sample) const {
    if (property.sampling >= samplings_.size()) return static_cast<double>(sample);
    const auto& [cycle_seconds, times] = samplings_[property.sampling];
    const std::size_t cycles = sample / times.size();
    return times[sample % times.size()] + (cycles > 0 ? cycle_seconds * static_cast<double>(cycles) : 0);
}

std::vector<double> Archive::sample(const Property& property, std::size_t index) const {
    if (property.sample_count == 0) return {};
    // Samples before the first change and after the last are not stored.
    const std::size_t clamped = std::min<std::size_t>(index, property.last_change),
                      stored = clamped < property.first_change || !property.changes()
                                   ? 0
                                   : clamped - property.first_change + 1;
    Cursor values(data(child(property.group, property.is_array ? 2 * stored : stored)));
    values.text(std::min(hash_bytes, values.left()));
    switch (property.type) {
    case 0:
    case 1: return values.numbers<std::uint8_t>();
    case 5: return values.numbers<std::uint32_t>();
    case 6: return values.numbers<std::int32_t>();
    case 10: return values.numbers<float>();
    case 11: return values.numbers<double>();
    default: fail("the Alembic property \"{}\" has a type that a mesh does not use", property.name);
    }
}

} // namespace morphkit::alembic
