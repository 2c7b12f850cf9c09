#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/core/files.hpp"
#include "morphkit/io.hpp"

// The syntax of an FBX file: a tree of named records that hold values. Nothing is copied or inflated here,
// so a record refers to the file's bytes, which must outlive it.
namespace morphkit::fbx {

/// Counts the memory that a file makes the reader take, and refuses the file before it takes too much.
class Budget {
public:
    explicit Budget(const Limits& limits) : limits_(limits) {}

    void take(std::uint64_t count, std::uint64_t bytes_each);
    const Limits& limits() const { return limits_; }

private:
    Limits limits_;
    std::atomic<std::uint64_t> taken_ = 0;
};

struct Value {
    enum class Kind : std::uint8_t { number, text, plain_array, deflated_array, text_array };
    Kind kind = Kind::number;
    char element = 0; ///< Of a binary array: 'f', 'd', 'i', 'l', or 'b' for bytes.
    double real = 0;
    std::int64_t integer = 0; ///< For an array, its length.
    std::string_view data;
};

struct Record {
    std::string_view name;
    std::vector<Value> values;
    std::vector<Record> children;

    /// The first child of that name, or an empty record.
    const Record& operator[](std::string_view child) const;
    bool exists() const { return !name.empty(); }

    // A value that is absent, or of another kind, reads as zero or as no text.
    double real(std::size_t index = 0) const { return index < values.size() ? values[index].real : 0; }
    std::int64_t integer(std::size_t index = 0) const;
    std::string_view text(std::size_t index = 0) const;
};

struct RecordFile {
    Record root;
    int version = 0;
    bool is_binary = false;
};

bool has_binary_magic(ByteView bytes);
RecordFile parse_binary(ByteView bytes, Budget& budget);
RecordFile parse_ascii(std::string_view text, Budget& budget);

/// Throws for a version that this reader does not know, and says how to export another.
void check_version(std::int64_t version);

/// Reads a number as ASCII files spell it, and returns its end; or `first` if there is none.
const char* parse_number(const char* first, const char* last, Value& number);

/// The record's array, whatever its stored type, for T of double, float, int32_t or int64_t.
/// An absent record gives none.
template <typename T>
std::vector<T> read_array(const Record& record, Budget& budget);

} // namespace morphkit::fbx
