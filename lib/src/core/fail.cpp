#include "core/fail.hpp"

namespace morphkit {

void check_limit(std::uint64_t count, std::uint64_t limit, std::string_view what, std::string_view setting) {
    if (count <= limit) return;
    fail("{} {} are over the limit of {}{}", count, what, limit,
         setting.empty() ? "" : fmt::format("; --limit {}=N raises it", setting));
}

} // namespace morphkit
