#include "io/fbx_writer/tree.hpp"

#include <cstring>

#include <zlib.h>

#include "base/core/fail.hpp"

namespace morphkit::fbx_writer {
namespace {

using namespace std::string_view_literals;

constexpr std::uint32_t version = 7400;
constexpr std::size_t null_record_bytes = 13;

void append(Bytes& out, ByteView bytes) {
    out.insert(out.end(), bytes.begin(), bytes.end());
}

template <typename T>
void append_number(Bytes& out, T value) {
    append(out, {reinterpret_cast<const std::uint8_t*>(&value), sizeof value});
}

std::uint32_t as_size(std::size_t size) {
    if (size > 0xFFFFFFFF) fail(ErrorCode::output_too_large, "it would pass the 4 GB that FBX 7.4 holds");
    return static_cast<std::uint32_t>(size);
}

} // namespace

void Element::put(bool value) {
    values_.insert(values_.end(), {'C', static_cast<std::uint8_t>(value)});
}

void Element::put(std::int32_t value) {
    values_.push_back('I');
    append_number(values_, value);
}

void Element::put(std::int64_t value) {
    values_.push_back('L');
    append_number(values_, value);
}

void Element::put(float value) {
    values_.push_back('F');
    append_number(values_, value);
}

void Element::put(double value) {
    values_.push_back('D');
    append_number(values_, value);
}

void Element::put(std::string_view text) {
    values_.push_back('S');
    append_number(values_, as_size(text.size()));
    append(values_, bytes_of(text));
}

void Element::put(const Bytes& raw) {
    values_.push_back('R');
    append_number(values_, as_size(raw.size()));
    append(values_, raw);
}

void Element::put(const Mat4& matrix) {
    put(std::vector(matrix.values.begin(), matrix.values.end()));
}

void Element::put_array(char type, std::size_t count, ByteView bytes) {
    constexpr std::size_t worth_deflating = 128;
    Bytes packed(compressBound(as_size(bytes.size())));
    uLongf size = packed.size();
    const bool is_deflated = bytes.size() > worth_deflating && compress2(packed.data(), &size, bytes.data(),
                                                                         bytes.size(), Z_BEST_SPEED) == Z_OK;
    if (is_deflated) bytes = ByteView(packed).first(size);
    values_.push_back(type);
    for (const std::size_t field : {count, std::size_t{is_deflated}, bytes.size()})
        append_number(values_, as_size(field));
    append(values_, bytes);
}

void Element::write(Bytes& out) const {
    const std::size_t start = out.size();
    for (const std::uint32_t field : {0U, value_count_, as_size(values_.size())}) append_number(out, field);
    out.push_back(static_cast<std::uint8_t>(name_.size()));
    append(out, bytes_of(name_));
    append(out, values_);
    for (const Element& child : children_) child.write(out);
    // The SDK passes over a take or a layer that has no list of children, even an empty one.
    if (!children_.empty() || value_count_ == 0 || name_.starts_with("Animation"))
        out.resize(out.size() + null_record_bytes);
    const std::uint32_t end = as_size(out.size());
    std::memcpy(&out[start], &end, sizeof end);
}

Bytes Element::file() const {
    Bytes out;
    append(out, bytes_of("Kaydara FBX Binary  \0\x1A\0"sv));
    append_number(out, version);
    for (const Element& child : children_) child.write(out);
    out.resize(out.size() + null_record_bytes);
    // The SDK holds this code against the file's id and its time of creation.
    append(out, bytes_of("\xFA\xBC\xAB\x09\xD0\xC8\xD4\x66\xB1\x76\xFB\x83\x1C\xF7\x26\x7E\0\0\0\0"sv));
    out.resize(out.size() / 16 * 16 + 16);
    append_number(out, version);
    out.resize(out.size() + 120);
    append(out, bytes_of("\xF8\x5A\x8C\x6A\xDE\xF5\xD9\x7E\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B"sv));
    return out;
}

} // namespace morphkit::fbx_writer
