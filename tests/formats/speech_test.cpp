#include <doctest/doctest.h>

#include <fmt/format.h>

#include "io/takes/read_take.hpp"
#include "model/rig/take.hpp"
#include "morphkit/animate.hpp"
#include "support/fbx.hpp"
#include "support/files.hpp"

using namespace morphkit;
using test::contains;

namespace {

/// Such as "0 sil 0.1 PP".
std::string cues_in(const std::string& text) {
    const test::Scratch scratch;
    std::string listed;
    for (const VisemeCue& cue : read_take(scratch.write("speech.txt", text), {}).cues)
        listed += fmt::format("{}{:g} {}", listed.empty() ? "" : " ", cue.seconds, cue.viseme);
    return listed;
}

LoadedTakes takes_in(const std::string& text, const char* name = "take.csv") {
    const test::Scratch scratch;
    return read_takes(scratch.write(name, text));
}

std::string text_grid(const std::string& first, const std::string& second) {
    return "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n0\n0.5\n<exists>\n2\n"
           "\"IntervalTier\"\n\"words\"\n0\n0.5\n1\n0\n0.5\n\"ma\"\n"
           "\"IntervalTier\"\n\"phones\"\n0\n0.5\n3\n0\n0.1\n\"\"\n0.1\n0.25\n\"" +
           first + "\"\n0.25\n0.5\n\"" + second + "\"\n";
}

} // namespace

TEST_CASE("each speech service's file gives the same visemes for one syllable") {
    for (const std::string& text : std::vector<std::string>{
             R"({"time":0,"type":"word","start":0,"end":2,"value":"ma"}
                {"time":0,"type":"viseme","value":"sil"}
                {"time":100,"type":"viseme","value":"p"}
                {"time":250,"type":"viseme","value":"a"}
                {"time":500,"type":"viseme","value":"sil"})",
             "0.00\tX\n0.10\tA\n0.25\tD\n0.50\tX\n", "\"0,00\";\"X\"\n0,1;A\n0,25;D\n0,5;X\n",
             R"({"mouthCues":[{"start":0,"end":0.1,"value":"X"},{"start":0.1,"end":0.25,"value":"A"},
                              {"start":"0.25","end":"0.5","value":"D"}]})",
             R"([{"audioOffset":0,"visemeId":0},{"audioOffset":1000000,"visemeId":21},
                 {"audioOffset":2500000,"visemeId":2},{"audioOffset":5000000,"visemeId":0}])",
             R"([{"offset":0,"id":0},{"offset":100,"id":21},{"offset":250,"id":2},{"offset":500,"id":0}])",
             "start,end,phoneme\n0,0.1,sil\n0.1,0.25,M\n0.25,0.5,AA1\n", text_grid("M", "AA1"),
             text_grid("m", "ɑː")}) {
        CAPTURE(text);
        CHECK(cues_in(text) == "0 sil 0.1 PP 0.25 aa 0.5 sil");
    }
    CHECK(cues_in(text_grid("M", "AY1")) == "0 sil 0.1 PP 0.25 aa 0.4 I 0.5 sil");
}

TEST_CASE("a speech file that cannot be trusted is refused with the cause") {
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {R"({"time":0,"type":"word","value":"ma"})", "ask Polly for the type \"viseme\""},
             {"0.00\tX\n0.10\tQ\n", "\"Q\" at 0.1 s is no mouth shape of Rhubarb"},
             {R"([{"offset":0,"id":22}])", "no viseme id of Azure"},
             {"time,viseme\n0,sil\n100,PP\n250,aa\n500,sil\n", "probably milliseconds"},
             {text_grid("M", "AA").substr(0, 150), "cut short"},
             {R"([{"FrameIndex":0,"BlendShapes":[[0,1]]}])", "Azure's 55 numbers"}}) {
        const std::string& file = text;
        const std::string error = test::error_of([&] { cues_in(file); });
        CHECK_MESSAGE(contains(error, cause), error);
    }
}

TEST_CASE("drop-frame timecode skips two numbers at each minute, save every tenth") {
    const auto step_of = [](const std::string& from, const std::string& to) {
        return takes_in("Timecode,jawOpen\n" + from + ",0\n" + to + ",1\n").takes[0].times[1];
    };
    CHECK(step_of("00:00:59;29", "00:01:00;02") == doctest::Approx(1.001 / 30));
    CHECK(step_of("00:09:59;29", "00:10:00;00") == doctest::Approx(1.001 / 30));
}

TEST_CASE("angles too large for radians are degrees, with a warning") {
    const LoadedTakes loaded = takes_in("time,HeadYaw,HeadPitch\n0,0,0\n1,30,1\n");
    CHECK(find_curve(loaded.takes[0], "HeadYaw")->values[1] == doctest::Approx(0.5236));
    CHECK(find_curve(loaded.takes[0], "HeadPitch")->values[1] == doctest::Approx(0.01745).epsilon(1e-3));
    CHECK(loaded.notes.back().code == "take/degrees");
}

TEST_CASE("MetaHuman's controls, as properties of a root joint in an FBX, become ARKit curves") {
    test::FbxText file;
    const std::vector<std::pair<std::string, double>> controls{{"CTRL_expressions_jawOpen", 0.5},
                                                               {"CTRL_expressions_browRaiseInL", 1},
                                                               {"CTRL_expressions_browRaiseInR", 0.5},
                                                               {"CTRL_expressions_eyeLookLeftR", 1}};
    std::string properties;
    for (const auto& [name, peak] : controls)
        properties += "P: \"" + name + "\", \"Number\", \"\", \"A+U\",0\n";
    const int root = file.model("root", properties), layer = file.take("Talk", 0, 1);
    for (const auto& [name, peak] : controls) file.animate(layer, root, name, name, {{0, 0}, {1, peak}});
    const Take take = takes_in(file.text(), "take.fbx").takes.at(0);
    REQUIRE(take.curves.size() == 3);
    CHECK(find_curve(take, "jawOpen")->values.back() == 0.5F);
    CHECK(find_curve(take, "browInnerUp")->values.back() == 0.75F);
    CHECK(find_curve(take, "eyeLookInRight")->values.back() == 1);
}
