#include <doctest/doctest.h>

#include <algorithm>

#include "base/core/text.hpp"
#include "io/pronunciation/script.hpp"
#include "io/sound/decoder.hpp"
#include "io/takes/read_take.hpp"
#include "morphkit/animate.hpp"
#include "support/workspace.hpp"

using namespace morphkit;

namespace {

bool cannot_speak() {
    return speech_model_folder().empty() || !fs::exists("/usr/bin/espeak-ng");
}

std::string cues_in(const std::string& name, const std::string& text, std::optional<double> fps = {}) {
    const test::Scratch scratch;
    std::vector<std::string> cues;
    for (const VisemeCue& cue : read_take(scratch.write(name, text), fps).cues)
        cues.push_back(cue.viseme + "@" + std::to_string(std::lround(100 * cue.seconds)));
    return joined(cues, " ");
}

bool holds(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

} // namespace

TEST_CASE("timed words and characters, and the files of cartoon tools, become visemes") {
    const std::string pop = "PP@100 aa@110 PP@126 sil@136";
    CHECK(
        cues_in(
            "a.json",
            R"({"segments":[{"start":0,"end":2,"text":"Pop!","words":[{"word":" Pop!","start":1,"end":1.36}]}]})") ==
        pop);
    CHECK(cues_in("a.json", R"({"words":[{"text":"pop","start":1000,"end":1360}]})") == pop);
    CHECK(
        cues_in(
            "a.json",
            R"({"alignment":{"characters":["P","o","p","."],"character_start_times_seconds":[1,1.1,1.2,1.36],
                                "character_end_times_seconds":[1.1,1.2,1.36,2]}})") == pop);
    CHECK(cues_in("a.csv", "start,end,word\n1,1.36,pop\n") == pop);
    const std::string ma = "PP@0 aa@20 sil@50";
    CHECK(cues_in("a.dat", "MohoSwitch1\r\n1 MBP\r\n3 AI\r\n6 rest\r\n", 10) == ma);
    CHECK_THROWS_WITH(cues_in("a.dat", "MohoSwitch1\n1 MBP\n"), doctest::Contains("frame rate"));
    const std::string project =
        "lipsync version 1\na.wav\n10\n9\n1\n\tVoice 1\n\tma\n\t1\n\t\tma\n\t\t0\n\t\t4\n\t\t1\n"
        "\t\t\tma 0 4 2\n\t\t\t\t0 MBP\n";
    CHECK(cues_in("a.pgo", project + "\t\t\t\t2 AI\n") == ma);
    CHECK_THROWS_WITH(cues_in("a.pgo", project), doctest::Contains("cut short"));
    CHECK(cues_in("a.pg2", R"({"fps":10,"voices":[{"phrases":[{"words":[{"start_frame":0,"end_frame":4,
                               "phonemes":[{"text":"MBP","frame":0},{"text":"AI","frame":2}]}]}]}]})") == ma);
    CHECK(cues_in("a.xml", R"(<rhubarbResult><mouthCues><mouthCue start="0" end="0.2">A</mouthCue>
                              <mouthCue start="0.2" end="0.5">D</mouthCue></mouthCues></rhubarbResult>)") ==
          ma);
}

TEST_CASE("text is read as people type it" * doctest::skip(speech_model_folder().empty())) {
    const auto said = [](std::string_view text) {
        std::vector<std::string> phones;
        for (const ScriptWord& word : read_script(text).words)
            if (!word.is_optional) phones.push_back(word.pronunciations[0]);
        return joined(phones, " ");
    };
    CHECK(said("ANNA: “Don’t—[sighs] it’s the 21st café, in 1984!”") ==
          said("don't it's the twenty first cafe in nineteen eighty four"));
    CHECK(said("2,000,300") == said("two million three hundred"));
    CHECK(said("Blimborp") == "B L IH M B AO R P");
    CHECK(!read_script("Mein Bruder bringt heute Blumen, aber wir bleiben zuhause").is_english);
}

TEST_CASE("a voice shuts the lips on each p, b and m, and idle motion leaves the mouth alone" *
          doctest::skip(cannot_speak())) {
    const test::Workspace here;
    here.must("espeak-ng -v en-us -s 140 -w line.wav 'Pop the big blue balloon.' && head -c 20000 line.wav > "
              "cut.wav");
    const auto heard = [&](const SpeechOptions& speech) {
        return read_takes(here / "line.wav", {}, {}, {}, speech).takes.at(0);
    };
    const Take lively = heard({.text = "Pop the big blue balloon."}),
               plain = heard({.text = "Pop the big blue balloon.", .idles = false});
    const std::vector<float>& shut = find_curve(plain, "viseme_PP")->values;
    int closures = 0;
    for (std::size_t f = 0; f < shut.size(); ++f)
        closures += shut[f] > 0.99F && (f == 0 || shut[f - 1] <= 0.99F);
    CHECK(closures == 5);
    for (const Curve& curve : plain.curves) CHECK((*find_curve(lively, curve.name) == curve));
    CHECK(std::ranges::max(find_curve(lively, "eyeBlinkLeft")->values) == 1);
    CHECK_THROWS_WITH(heard({.text = "Where is the nearest station?"}), doctest::Contains("does not match"));
    CHECK_THROWS_WITH(read_takes(here / "cut.wav"), doctest::Contains("cut short"));
}

TEST_CASE("in a folder of lines a bad one fails alone, and only what changed is made again" *
          doctest::skip(cannot_speak())) {
    const test::Workspace here;
    here.must("mkdir lines && espeak-ng -v en-us -w lines/a.wav 'Blue map' && echo 'Blue map' > lines/a.txt "
              "&& echo junk > lines/b.wav");
    const std::string run =
        "morphkit animate head.glb lines -o takes --output-format csv > log || test $? = 2";
    here.must(run);
    CHECK(holds(here.text("takes/a.csv"), "jawOpen"));
    here.must(run);
    CHECK(holds(here.text("log"), "2 lines: 0 written, 1 up to date, 1 failed"));
    here.must("echo 'Blue map!' > lines/a.txt; " + run);
    CHECK(holds(here.text("log"), "1 written"));
}
