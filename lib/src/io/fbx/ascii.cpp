#include <algorithm>

#include "base/core/fail.hpp"
#include "io/fbx/records.hpp"

namespace morphkit::fbx {
namespace {

bool is_word_letter(char c) {
    return static_cast<unsigned char>(c) > ' ' && c != ':' && c != ',' && c != '{' && c != '}' && c != '"' &&
           c != ';';
}

class AsciiParser {
public:
    AsciiParser(std::string_view text, Budget& budget) : text_(text), budget_(budget) {}

    RecordFile parse() {
        RecordFile file;
        while (skip_space()) {
            add_record(file.root, 1);
            // Checked at once, since the syntax of older versions differs further on.
            const Record& version = file.root.children.back()["FBXVersion"];
            if (!version.exists()) continue;
            check_version(version.integer());
            file.version = static_cast<int>(version.integer());
        }
        if (file.version == 0) fail("this is not an FBX file: it has no header that gives a version");
        return file;
    }

private:
    [[noreturn]] void fail_at(std::string_view expected) const {
        if (at_ >= text_.size()) fail("the FBX file is cut short: it ends where {} should follow", expected);
        fail("the FBX file is damaged: expected {} on line {}", expected,
             1 + std::count(text_.begin(), text_.begin() + static_cast<std::ptrdiff_t>(at_), '\n'));
    }

    /// Passes over comments too. Returns whether anything is left.
    bool skip_space() {
        while (at_ < text_.size()) {
            if (text_[at_] == ';')
                at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
            else if (static_cast<unsigned char>(text_[at_]) <= ' ')
                ++at_;
            else
                return true;
        }
        return false;
    }

    bool accept(char sign) {
        if (!skip_space() || text_[at_] != sign) return false;
        ++at_;
        return true;
    }

    std::string_view word() {
        const std::size_t first = at_;
        while (at_ < text_.size() && is_word_letter(text_[at_])) ++at_;
        return text_.substr(first, at_ - first);
    }

    std::string_view text_up_to(char sign, std::string_view what) {
        const std::size_t first = at_;
        at_ = std::min(text_.find(sign, at_), text_.size());
        if (at_ == text_.size()) fail_at(what);
        return text_.substr(first, at_++ - first);
    }

    /// `*3 { a: 1,2,3 }`, after the star. The numbers are read when they are asked for.
    Value array() {
        Value array;
        const std::string_view count = word();
        if (parse_number(count.data(), count.data() + count.size(), array) == count.data() || !accept('{'))
            fail_at("an array");
        array.kind = Value::Kind::text_array;
        if (accept('a') && !accept(':')) fail_at("an array");
        array.data = text_up_to('}', "the end of an array");
        return array;
    }

    /// Returns false where the next record, or a brace, comes instead.
    bool add_value(Record& record) {
        if (accept('"')) {
            record.values.push_back({.kind = Value::Kind::text, .data = text_up_to('"', "a closing quote")});
        } else if (accept('*')) {
            record.values.push_back(array());
        } else {
            const std::size_t first = at_;
            const std::string_view token = word();
            if (token.empty() || (at_ < text_.size() && text_[at_] == ':')) {
                at_ = first;
                return false;
            }
            Value value;
            const char* end = token.data() + token.size();
            if (parse_number(token.data(), end, value) != end)
                value = {.kind = Value::Kind::text, .data = token};
            record.values.push_back(value);
        }
        budget_.take(1, sizeof(Value));
        return true;
    }

    void add_record(Record& parent, std::uint64_t depth) {
        check_limit(depth, budget_.limits().nesting, "levels of FBX records", "nesting");
        budget_.take(1, sizeof(Record));
        Record& record = parent.children.emplace_back(Record{word()});
        if (record.name.empty() || !accept(':')) fail_at("a name and a colon");
        accept(','); // Embedded files start with one.
        while (add_value(record) && accept(',')) {
        }
        if (!accept('{')) return;
        while (!accept('}')) add_record(record, depth + 1);
    }

    std::string_view text_;
    Budget& budget_;
    std::size_t at_ = 0;
};

} // namespace

RecordFile parse_ascii(std::string_view text, Budget& budget) {
    return AsciiParser(text, budget).parse();
}

} // namespace morphkit::fbx
