#include "model/names/families.hpp"

namespace morphkit {
namespace {

constexpr Synonym synonym_table[] = {
    // Character Creator 4
    {"browraiseinner", "browinnerup"},
    {"browraiseouter", "browouterup"},
    {"browdrop", "browdown"},
    {"cheekraise", "cheeksquint"},
    {"mouthrollinupper", "mouthrollupper"},
    {"mouthrollinlower", "mouthrolllower"},
    {"mouthupupper", "mouthupperup"},
    {"mouthdownlower", "mouthlowerdown"},
    {"eyeleftlookleft", "eyelookoutleft"},
    {"eyeleftlookright", "eyelookinleft"},
    {"eyeleftlookup", "eyelookupleft"},
    {"eyeleftlookdown", "eyelookdownleft"},
    {"eyerightlookleft", "eyelookinright"},
    {"eyerightlookright", "eyelookoutright"},
    {"eyerightlookup", "eyelookupright"},
    {"eyerightlookdown", "eyelookdownright"},
    // MetaHuman, and Character Creator 5, which follows it
    {"browraisein", "browinnerup"},
    {"eyewiden", "eyewide"},
    {"eyesquintinner", "eyesquint"},
    {"eyecheekraise", "cheeksquint"},
    {"eyelookleftleft", "eyelookoutleft"},
    {"eyelookrightleft", "eyelookinleft"},
    {"eyelookleftright", "eyelookinright"},
    {"eyelookrightright", "eyelookoutright"},
    {"nosewrinkle", "nosesneer"},
    {"cheekblow", "cheekpuff"},
    {"mouthcheekblow", "cheekpuff"},
    {"jawfwd", "jawforward"},
    {"jawchinraiselower", "mouthshruglower"},
    {"jawchinraiseupper", "mouthshrugupper"},
    {"mouthlipstogether", "mouthclose"},
    {"mouthlipspurse", "mouthpucker"},
    {"mouthlipspress", "mouthpress"},
    {"mouthcornerpull", "mouthsmile"},
    {"mouthcornerdepress", "mouthfrown"},
    {"mouthupperliprollin", "mouthrollupper"},
    {"mouthlowerliprollin", "mouthrolllower"},
    {"mouthupperlipraise", "mouthupperup"},
    {"mouthlowerlipdepress", "mouthlowerdown"},
    // Unified Expressions
    {"eyeclosed", "eyeblink"},
    {"browlowerer", "browdown"},
    {"mouthclosed", "mouthclose"},
    {"lipfunnel", "mouthfunnel"},
    {"lippucker", "mouthpucker"},
    {"lipsuckupper", "mouthrollupper"},
    {"lipsucklower", "mouthrolllower"},
    {"mouthraiserupper", "mouthshrugupper"},
    {"mouthraiserlower", "mouthshruglower"},
    // OpenXR, as Meta and Android XR have it
    {"eyesclosed", "eyeblink"},
    {"lidtightener", "eyesquint"},
    {"upperlidraiser", "eyewide"},
    {"eyeslookup", "eyelookup"},
    {"eyeslookdown", "eyelookdown"},
    {"eyeslookleftleft", "eyelookoutleft"},
    {"eyeslookrightleft", "eyelookinleft"},
    {"eyeslookleftright", "eyelookinright"},
    {"eyeslookrightright", "eyelookoutright"},
    {"innerbrowraiser", "browinnerup"},
    {"outerbrowraiser", "browouterup"},
    {"cheekraiser", "cheeksquint"},
    {"nosewrinkler", "nosesneer"},
    {"jawdrop", "jawopen"},
    {"jawthrust", "jawforward"},
    {"jawsideways", "jaw"},
    {"lipstoward", "mouthclose"},
    {"lipfunneler", "mouthfunnel"},
    {"lipcornerpuller", "mouthsmile"},
    {"lipcornerdepressor", "mouthfrown"},
    {"dimpler", "mouthdimple"},
    {"lipstretcher", "mouthstretch"},
    {"lippressor", "mouthpress"},
    {"chinraiserupper", "mouthshrugupper"},
    {"chinraiserlower", "mouthshruglower"},
    {"upperlipraiser", "mouthupperup"},
    {"lowerlipdepressor", "mouthlowerdown"},
    // SRanipal. Its Mouth_Ape_Shape is not mouthClose, since it drops the jaw too.
    {"eyeleftblink", "eyeblinkleft"},
    {"eyerightblink", "eyeblinkright"},
    {"eyeleftwide", "eyewideleft"},
    {"eyerightwide", "eyewideright"},
    {"eyeleftleft", "eyelookoutleft"},
    {"eyeleftright", "eyelookinleft"},
    {"eyeleftup", "eyelookupleft"},
    {"eyeleftdown", "eyelookdownleft"},
    {"eyerightleft", "eyelookinright"},
    {"eyerightright", "eyelookoutright"},
    {"eyerightup", "eyelookupright"},
    {"eyerightdown", "eyelookdownright"},
    {"mouthpout", "mouthpucker"},
    {"mouthsad", "mouthfrown"},
    {"mouthupperinside", "mouthrollupper"},
    {"mouthlowerinside", "mouthrolllower"},
    {"mouthloweroverlay", "mouthshruglower"},
    {"mouthupperoverturn", "mouthfunnel", true},
    {"mouthloweroverturn", "mouthfunnel", true},
    {"tonguelongstep1", "tongueout", true},
    {"tonguelongstep2", "tongueout", true},
    // VRM and VRChat
    {"blink", "eyeblink"},
    {"visemeee", "visemee"},
    // Oculus
    {"visemeih", "visemei"},
    {"visemeoh", "visemeo"},
    {"visemeou", "visemeu"},
    // Typed by riggers
    {"eyeblinking", "eyeblink"},
    {"eyesblink", "eyeblink"},
    {"eyeslookin", "eyelookin"},
    {"eyeslookout", "eyelookout"},
    {"browsdown", "browdown"},
    {"browsinnerup", "browinnerup"},
    {"browsouterup", "browouterup"},
};

constexpr std::string_view azure_table[] = {
    "viseme_sil", "",          "viseme_aa", "",          "viseme_E",  "",          "viseme_I",  "viseme_U",
    "viseme_O",   "",          "",          "",          "",          "viseme_RR", "viseme_nn", "viseme_SS",
    "viseme_CH",  "viseme_TH", "viseme_FF", "viseme_DD", "viseme_kk", "viseme_PP"};

} // namespace

std::span<const Synonym> synonyms() {
    return synonym_table;
}

std::span<const std::string_view> azure_visemes() {
    return azure_table;
}

} // namespace morphkit
