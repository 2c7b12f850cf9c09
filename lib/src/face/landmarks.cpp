#include "face/landmarks.hpp"

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "base/core/unicode.hpp"

namespace morphkit {
namespace {

constexpr int version = 1;
constexpr std::uint64_t largest_file_bytes = 1'000'000;

} // namespace

std::vector<std::string> landmark_names() {
    std::vector<std::string> names;
    for (const auto& four : outline_names) names.insert(names.end(), four.begin(), four.end());
    names.insert(names.end(), {"noseTip", "chin"});
    return names;
}

void check_landmarks(const Landmarks& landmarks) {
    const std::vector<std::string> names = landmark_names();
    for (const auto& [name, place] : landmarks) {
        if (std::ranges::count(names, name) == 0)
            fail("the landmark \"{}\" is unknown; the nearest is \"{}\"", printable(name),
                 nearest_match(name, names));
        if (!std::isfinite(length(place))) fail("the landmark \"{}\" is not a finite place", name);
    }
}

Landmarks read_landmarks(const fs::path& path) {
    return naming_file(path, [&] {
        const Json file = parse_json(decoded_text(read_file(path, largest_file_bytes)));
        if (!member(file, "version").is_number() || !member(file, "landmarks").is_object())
            fail(R"(a landmark file needs "version" and "landmarks"; retarget can write one)");
        if (file["version"] != version)
            fail("it has version {}, and this morphkit reads version {}", dump_json(file["version"]),
                 version);
        Landmarks landmarks;
        for (const auto& entry : file["landmarks"].items()) {
            const Json& place = entry.value();
            if (!place.is_array() || place.size() != 3 ||
                !std::all_of(place.begin(), place.end(), std::mem_fn(&Json::is_number)))
                fail("\"{}\" takes a place in metres, such as [0.03, 1.65, 0.08]", printable(entry.key()));
            landmarks[entry.key()] = {place[0], place[1], place[2]};
        }
        check_landmarks(landmarks);
        return landmarks;
    });
}

std::string landmarks_text(const Landmarks& landmarks) {
    std::vector<std::string> lines;
    for (const auto& [name, place] : landmarks)
        lines.push_back(fmt::format("    \"{}\": [{}, {}, {}]", name, place.x, place.y, place.z));
    return fmt::format("{{\n  \"version\": {},\n  \"landmarks\": {{\n{}\n  }}\n}}\n", version,
                       joined(lines, ",\n"));
}

} // namespace morphkit
