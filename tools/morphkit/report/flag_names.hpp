#pragma once

#include <span>

#include "base/core/json.hpp"

// The library's messages name an option as its headers do. The program's user knows it as a flag.
namespace morphkit {

struct FlagName {
    std::string_view option, flag;
};

std::span<const FlagName> flag_names();

/// "use ValidateOptions::profile = speech" becomes "use --profile speech".
std::string with_flag_names(std::string_view message);

/// The same for every string in `json`.
void put_flag_names(Json& json);

} // namespace morphkit
