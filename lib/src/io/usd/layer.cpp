#include <algorithm>
#include <functional>

#include "io/usd/stage.hpp"

namespace morphkit::usd {

std::string Names::add(std::string_view wanted, std::string_view fallback) {
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    const auto is_plain = [&](char letter) {
        return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
    };
    std::string stem(std::ranges::any_of(wanted, is_plain) ? wanted : fallback);
    std::ranges::replace_if(stem, std::not_fn(is_plain), '_');
    if (is_digit(stem[0])) stem.insert(0, "_");
    std::string name = stem;
    for (int repeat = 2; !taken_.insert(name).second; ++repeat) name = fmt::format("{}_{}", stem, repeat);
    return name;
}

void Layer::open_prim(std::string_view type, std::string_view name, std::string_view schemas) {
    line("def {} \"{}\"{}", type, name,
         schemas.empty() ? "" : fmt::format(" (prepend apiSchemas = [{}])", schemas));
    open("");
}

void Layer::open(std::string_view heading) {
    line("{}{{", heading);
    ++depth_;
}

void Layer::close() {
    --depth_;
    line("}}");
}

std::string text_of(Vec3 vector) {
    // Six digits place a point within five micrometres, in about two thirds of the text.
    return fmt::format("({:.6g}, {:.6g}, {:.6g})", vector.x, vector.y, vector.z);
}

std::string text_of(const Mat4& matrix) {
    // USD's rows are glTF's columns.
    std::string text = "(";
    for (std::size_t c = 0; c < 4; ++c)
        text += fmt::format("({:.9g}, {:.9g}, {:.9g}, {}){}", matrix(0, c), matrix(1, c), matrix(2, c), c / 3,
                            c < 3 ? ", " : ")");
    return text;
}

} // namespace morphkit::usd
