#include <doctest/doctest.h>

#include "io/takes/read_take.hpp"
#include "io/takes/text_table.hpp"
#include "morphkit/animate.hpp"
#include "support/files.hpp"

using namespace morphkit;
using test::contains;

namespace {

LoadedTake take_in(const std::string& text, const char* name = "take.csv", std::optional<double> fps = {}) {
    const test::Scratch scratch;
    return read_take(scratch.write(name, text), fps);
}

std::string utf16(const std::string& ascii) {
    std::string text = "\xFF\xFE";
    for (const char letter : ascii) text += {letter, '\0'};
    return text;
}

const std::vector<Curve> two_curves{{"jawOpen", {0.25F, 0.5F}}, {"mouthClose", {0, -1}}};

} // namespace

TEST_CASE("a table reads the same however a spreadsheet saved it") {
    const std::string plain = "time,jawOpen,mouthClose\n1,0.25,0\n1.5,0.5,-1\n";
    for (const std::string& text : std::vector<std::string>{
             plain, "\xEF\xBB\xBF" + plain, utf16(plain), utf16(plain).substr(2),
             "Take 3, final\n\n" + plain + ",,\n",
             "sep=;\r\nTIME;jawOpen;mouthClose\r\n1;0,25;0\r\n;;\r\n1,5;0,5;-1\r\n",
             "Time (ms)\tjawOpen\tmouthClose\r1000\t25%\t0\r1500\t5E-1\t\u22121\r",
             "\"time\",\"jawOpen\",\"mouthClose\",\n\"1\",\"0,25\", 0 ,\n\"1,5\",\"0,5\",-1,\n",
             ",timeCode,jawOpen,mouthClose\n0,1,0.25,0\n1,1.5,0.5,-1\n"}) {
        CAPTURE(text);
        const Take take = take_in(text).take;
        CHECK(take.times == std::vector{0.0, 0.5});
        CHECK(take.curves == two_curves);
    }
}

TEST_CASE("each form of JSON gives the same take") {
    for (
        const char* text :
        {R"({"exportFps":2,"facsNames":["jawOpen","mouthClose"],"weightMat":[[0.25,0],[0.5,-1]]})",
         R"([{"time":1,"blendshapes":{"jawOpen":0.25,"mouthClose":0}},{"time":1.5,"blendshapes":{"jawOpen":0.5,"mouthClose":-1}}])",
         R"({"names":["jawOpen","mouthClose"],"frames":[{"time":1,"weights":[0.25,0]},{"time":1.5,"weights":[0.5,-1]}]})",
         R"({"timestampMs":0,"faceBlendshapes":[{"categories":[{"categoryName":"jawOpen","score":0.25}]}]})"
         "\n"
         R"({"timestampMs":250,"faceBlendshapes":[]})"
         "\n"
         R"({"timestamp_ms":500,"face_blendshapes":[[{"category_name":"jawOpen","score":0.5},{"category_name":"mouthClose","score":-1}]]})"}) {
        CAPTURE(text);
        const Take take = take_in(text, "take.json").take;
        CHECK(take.times == std::vector{0.0, 0.5});
        CHECK(take.curves == two_curves);
    }
}

TEST_CASE("a list of frames that cannot be used is not dropped in silence") {
    const std::string start = R"({"fps":30,"names":["a","b"],"frames":[[1,0],[0,1]])";
    CHECK(take_in(start + "}").notes.empty());
    CHECK(contains(take_in(start + R"(,"head_pose":[[0,0,1],[0,1,0]]})").notes.at(0).message, "head_pose"));
}

TEST_CASE("a timecode's base is inferred, through skipped frames and midnight") {
    const std::string text =
        "Timecode,BlendShapeCount,JawOpen\n23:59:59:42.500,1,0\n23:59:59:44.500,1,0\n23:59:59:46.500,1,0\n"
        "23:59:59:58.500,1,0\n00:00:00:00.500,1,0\n00:00:00:30.000,1,1\n";
    const LoadedTake loaded = take_in(text);
    CHECK(contains(loaded.notes.at(0).message, "60 frames"));
    CHECK(loaded.take.curves.size() == 1);
    CHECK(loaded.take.times.back() == doctest::Approx(47.5 / 60));
    CHECK(take_in(text, "take.csv", 120).take.times.back() == doctest::Approx(107.5 / 120));
}

TEST_CASE("a take that cannot be read for certain is refused, with the row") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"time,a\n0,1\n\n1,oops\n", "row 4: a is \"oops\""},
        {"time,a,b\n0,1,1\n1,1\n", "row 3: b is empty"},
        {"time,a\n0,0\n0,5,0,25\n", "row 3 has 4 cells"},
        {"time,a\n1,0\n0,0\n", "row 3: its time is before"},
        {"# notes\ntime,a\n0,0\n#DIV/0!,1\n", "row 4: time is \"#DIV/0!\""},
        {"a,b\n1,2\n", "give its fps"},
        {"timecode,a\n00:00:00:01,0\n00:00:00:02,0\n", "give its fps"},
        {"time,a,A\n0,1,2\n", "two curves"},
        {"time,a\n0,0\n33,0\n66,0\n99,0\n132,0\n165,0\n198,0\n231,0\n264,0\n297,0\n", "milliseconds"},
        {R"({"fps":30,"names":["a"],"frames":[[1],[1,2]]})", "frame 1: it has 2 values for 1 names"},
        {"<html></html>", "HTML"}};
    for (const auto& entry : cases) {
        const std::string error = test::error_of([&] { take_in(entry.first); });
        CHECK_MESSAGE(contains(error, entry.second), error);
        CHECK(contains(error, "take.csv"));
    }
}

TEST_CASE("a written take reads back, whatever its names") {
    const test::Scratch scratch;
    const Take take{"t", {0, 0.5}, {{"=1+1,\"a\"", {0.25F, 1}}, {"まばたき", {0, -2}}}};
    scratch.write("t.csv", take_csv(take));
    CHECK(contains(test::read_text(scratch / "t.csv"), "\"'=1+1"));
    CHECK(read_take(scratch / "t.csv").take.curves == take.curves);
}

TEST_CASE("short rows under many headings are not padded, and their empty columns get one note") {
    std::string text = "time,jawOpen";
    for (int column = 0; column < 2000; ++column) text += ",c" + std::to_string(column);
    for (int row = 0; row < 50; ++row) text += "\n" + std::to_string(row) + ",1";
    CHECK(parse_table(text).rows.at(0).cells.size() == 2);
    const LoadedTake loaded = take_in(text);
    CHECK(loaded.take.curves.size() == 1);
    REQUIRE(loaded.notes.size() == 1);
    CHECK(contains(loaded.notes[0].message, "1999 more"));
}
