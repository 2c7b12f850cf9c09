#pragma once

#include <span>
#include <string_view>

// What other makers call the standard shapes.
namespace morphkit {

/// Both are words run together in lower case, with "left", "right", "upper" and "lower" spelt out. A side
/// that follows carries over.
struct Synonym {
    std::string_view theirs, ours;
    bool is_piece = false; ///< Theirs is one of several that add up to ours.
};

std::span<const Synonym> synonyms();

/// The Oculus viseme for each of Azure Speech's 22 ids. Empty where another id stands for that viseme.
std::span<const std::string_view> azure_visemes();

} // namespace morphkit
