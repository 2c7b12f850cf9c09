#include "report/solve_report.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/geometry/transform.hpp"

namespace morphkit {
namespace {

Json motion_json(const Mat4& matrix) {
    const Transform motion = decompose(matrix);
    const auto list = [](std::initializer_list<double> values) {
        Json numbers = Json::array();
        for (const double value : values) numbers.push_back(short_number(static_cast<float>(value)));
        return numbers;
    };
    const Vec3d t = motion.translation * mm_per_metre;
    return {{"translation_mm", list({t.x, t.y, t.z})},
            {"rotation", list({motion.rotation.x, motion.rotation.y, motion.rotation.z, motion.rotation.w})}};
}

} // namespace

std::string report_solve(const Solved& solved, bool lists_frames, Json& json) {
    double squares = 0, widest_deg = 0;
    for (std::size_t f = 0; f < solved.frames.size(); ++f) {
        const SolvedFrame& frame = solved.frames[f];
        squares += frame.residual_mm * frame.residual_mm;
        if (frame.jaw)
            widest_deg = std::max(widest_deg,
                                  2 * degrees_per_radian *
                                      std::acos(std::min(1.0, std::abs(decompose(*frame.jaw).rotation.w))));
        if (lists_frames)
            json["frames"].push_back({{"seconds", solved.take.times[f]},
                                      {"residual_mm", short_number(float(frame.residual_mm))},
                                      {"head", motion_json(frame.head)},
                                      {"jaw", frame.jaw ? motion_json(*frame.jaw) : Json()}});
    }
    const auto worst = std::ranges::max_element(solved.frames, {}, &SolvedFrame::residual_mm);
    const double rms_mm = std::sqrt(squares / static_cast<double>(solved.frames.size()));
    json.update({{"residual_mm", rms_mm}, {"worst_residual_mm", worst->residual_mm}});
    std::string text = fmt::format("  residual {:.3f} mm RMS; {:.3f} mm in the worst frame, {}\n", rms_mm,
                                   worst->residual_mm, worst - solved.frames.begin());
    if (worst->jaw)
        text += fmt::format(
            "  the jaw turns by up to {:.1f} degrees; --format json has its motion in each frame\n",
            widest_deg);
    return text;
}

} // namespace morphkit
