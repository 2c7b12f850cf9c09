#include <doctest/doctest.h>

#include <algorithm>

#include "names/spelling.hpp"

using namespace morphkit;

namespace {

std::string meaning(const NameMatch& match) {
    return match.shape == nullptr ? "" : std::string(match.shape->name);
}

} // namespace

TEST_CASE("the standard has 52 shapes, 29 of them for speech, and each side has its mirror") {
    CHECK(arkit_shapes().size() == 52);
    CHECK(std::ranges::count_if(arkit_shapes(), is_speech) == 29);
    CHECK(viseme_shapes().size() == 15);
    CHECK(mirror_of(*find_standard("eyeLookInLeft")).name == "eyeLookInRight");
    CHECK(mirror_of(*find_standard("mouthRollLower")).name == "mouthRollLower");
}

TEST_CASE("every convention's spelling is known") {
    const std::vector<std::pair<std::string, std::string>> spellings{
        {"eyeBlink_L", "eyeBlinkLeft"},
        {"EyeBlinkLeft", "eyeBlinkLeft"},
        {"eyeBlink.R", "eyeBlinkRight"},
        {"blendShape1.jawOpen", "jawOpen"},
        {"shapes.eyeBlink_L", "eyeBlinkLeft"},
        {"jawOpen.jawOpen", "jawOpen"},
        {"ns:jawOpen", "jawOpen"},
        {"blendShape1.AK_09_EyeBlinkLeft", "eyeBlinkLeft"},
        {"A14_Eye_Blink_Left", "eyeBlinkLeft"},
        {"Eye_Blink_L", "eyeBlinkLeft"},
        {"Jaw_Open", "jawOpen"},
        {"Eye_R_Look_L", "eyeLookInRight"},
        {"BlendShape.JawOpen", "jawOpen"},
        {"EyeClosedLeft", "eyeBlinkLeft"},
        {"LipFunnel", "mouthFunnel"},
        {"facs_bs_JawOpen", "jawOpen"},
        {"facs_jnt_JawOpen", "jawOpen"},
        {"browDown_Left", "browDownLeft"},
        {"eyeBlinking_Left", "eyeBlinkLeft"},
        {"mouthClosed", "mouthClose"},
        {"teeth_jawOpen", "jawOpen"},
        {"JAWOPEN", "jawOpen"},
        {"browInnerUp_L", "browInnerUp"},
        {"Mouth_Funnel_Up_L", "mouthFunnel"},
        {"AA_VI_12_ih", "viseme_I"},
        {"vrc.v_aa", "viseme_aa"},
        {"PP", "viseme_PP"},
    };
    for (const auto& spelling : spellings) CHECK(meaning(match_name(spelling.first)) == spelling.second);
    CHECK(match_name("cheekPuff_R").spelling == Spelling::piece);
    CHECK(match_name("teeth_jawOpen").spelling == Spelling::part);
}

TEST_CASE("shapes of other sets are not taken for ARKit's") {
    const std::vector<std::string> names{"HB_08_TongueOut", "SR_20_Jaw_Left", "mouthSmile",
                                         "eyesClosed",      "_neutral",       ""};
    for (const NameMatch& match : match_names(names)) CHECK(meaning(match) == "");
}

TEST_CASE("the closest spelling keeps a shape, and a part adds to it") {
    const auto matches =
        match_names(std::vector<std::string>{"Jaw_Open", "jawOpen", "teeth_jawOpen", "jawOpn"});
    CHECK(meaning(matches[0]) == "");
    CHECK(matches[1].spelling == Spelling::exact);
    CHECK(matches[2].spelling == Spelling::part);
    CHECK(meaning(matches[3]) == "");
}

TEST_CASE("a typing mistake names the shape that was meant") {
    const NameMatch match = match_names(std::vector<std::string>{"mothFunnel"})[0];
    CHECK(meaning(match) == "mouthFunnel");
    CHECK(match.spelling == Spelling::near_miss);
}
