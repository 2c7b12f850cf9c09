#include "io/units.hpp"

#include <array>

#include "base/core/fail.hpp"
#include "base/core/numbers.hpp"
#include "base/core/text.hpp"

namespace morphkit {
namespace {

struct Unit {
    std::string_view symbol, name;
    double metres;
    /// How much worse than a perfect fit this unit counts from the start, for being rare. As a factor in
    /// size.
    double handicap;
};

constexpr std::array<Unit, 6> units{{{"m", "metres", 1, 1},
                                     {"cm", "centimetres", 0.01, 1},
                                     {"mm", "millimetres", 0.001, 1},
                                     {"dm", "decimetres", 0.1, 1.3},
                                     {"in", "inches", 0.0254, 1.8},
                                     {"ft", "feet", 0.3048, 3}}};

constexpr double head_metres = 0.27;
constexpr double figure_metres = 1.7;
/// A head with its neck is up to twice as long as its least side; a figure four to seven times.
constexpr double least_figure_slenderness = 3;

} // namespace

double parse_unit(std::string_view text) {
    for (const Unit& unit : units)
        if (lower_case(text) == unit.symbol || lower_case(text) == unit.name) return unit.metres;
    double metres = 0;
    const char* end = text.data() + text.size();
    if (parse_double(text.data(), end, metres).ptr != end || !(metres > 0) || !std::isfinite(metres))
        fail("\"{}\" is not a unit; give m, dm, cm, mm, in, ft or a number of metres", printable(text));
    return metres;
}

double choose_unit(const Bounds& bounds, const ReadOptions& options, std::vector<Note>& notes,
                   std::string_view text) {
    if (options.metres_per_unit) return *options.metres_per_unit;
    if (text.substr(0, 80).find(metres_comment) != std::string_view::npos) return 1;
    const Vec3 size = bounds.size();
    const double longest = std::max({size.x, size.y, size.z});
    if (!(longest > 0)) return 1;
    const bool is_figure = longest > least_figure_slenderness * std::min({size.x, size.y, size.z});
    const auto misfit = [&](const Unit& unit) {
        return std::abs(std::log(longest * unit.metres / (is_figure ? figure_metres : head_metres))) +
               std::log(unit.handicap);
    };
    const Unit& best = *std::ranges::min_element(units, {}, misfit);
    notes.push_back({Note::Kind::info, "units/guessed",
                     fmt::format("the file states no unit; guessed {}, which make the {} {:.0f} mm long "
                                 "(ReadOptions::metres_per_unit overrides)",
                                 best.name, is_figure ? "figure" : "head", 1000 * longest * best.metres)});
    return best.metres;
}

} // namespace morphkit
