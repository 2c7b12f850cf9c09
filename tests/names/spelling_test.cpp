#include <doctest/doctest.h>

#include <algorithm>

#include "model/names/spelling.hpp"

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

TEST_CASE("other makers' names are known, with their halves and quarters") {
    using enum Spelling;
    for (const auto& [theirs, ours, spelling] : std::vector<std::tuple<std::string, std::string, Spelling>>{
             {"Genesis9__facs_bs_JawOpen", "jawOpen", respelt},
             {"head_lod0_mesh__mouth_cornerPull_left", "mouthSmileLeft", synonym},
             {"Eye_Look_Left_R", "eyeLookInRight", synonym},
             {"Mouth_Lips_Together_DL", "mouthClose", piece},
             {"Jaw_Chin_Raise_UR", "mouthShrugUpper", piece},
             {"EYES_LOOK_LEFT_L", "eyeLookOutLeft", synonym},
             {"lipSuckRB", "mouthRollLower", piece},
             {"lipFunnelerLT", "mouthFunnel", piece},
             {"chinRaiserB", "mouthShrugLower", synonym},
             {"jawSidewaysRight", "jawRight", synonym},
             {"Eye_Left_Right", "eyeLookInLeft", synonym},
             {"Mouth_Upper_Left", "mouthLeft", piece},
             {"Tongue_LongStep2", "tongueOut", piece},
             {"ft/JawOpen", "jawOpen", respelt},
             {"vrc.v_ee", "viseme_E", synonym},
             {"blink_L", "eyeBlinkLeft", synonym},
             {"blink_upper_right", "eyeBlinkRight", piece}}) {
        const NameMatch match = match_name(theirs);
        const std::string name = theirs;
        CAPTURE(name);
        REQUIRE(match.shape != nullptr);
        CHECK(std::string(match.shape->name) == ours);
        CHECK(match.spelling == spelling);
    }
    for (const char* other :
         {"Mouth_Ape_Shape", "Mouth_Down_L", "blink", "head_lod0_mesh__Jopen_Mfunnel__mouth_funnel_UL"})
        CHECK_MESSAGE(!match_name(other).is_known(), other);
}

TEST_CASE("numbers are Azure's visemes only if they count to 21") {
    std::vector<std::string> names;
    for (int id = 0; id <= 21; ++id) names.push_back(std::to_string(id));
    CHECK(match_names(names).at(21).shape == find_standard("viseme_PP"));
    names.emplace_back("22");
    CHECK(match_names(names).at(21).shape == nullptr);
}
