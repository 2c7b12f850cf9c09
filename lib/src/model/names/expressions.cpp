#include "model/names/expressions.hpp"

namespace morphkit {

std::span<const Expression> typical_expressions() {
    static const std::vector<Expression> expressions{
        {"laugh",
         {{"mouthSmile*", 1},
          {"jawOpen", 0.4F},
          {"cheekSquint*", 0.7F},
          {"eyeSquint*", 0.6F},
          {"mouthUpperUp*", 0.5F},
          {"mouthDimple*", 0.3F}}},
        {"surprise",
         {{"jawOpen", 0.7F},
          {"eyeWide*", 1},
          {"browInnerUp", 1},
          {"browOuterUp*", 1},
          {"mouthFunnel", 0.3F}}},
        {"anger",
         {{"browDown*", 1},
          {"noseSneer*", 0.8F},
          {"eyeSquint*", 0.7F},
          {"mouthUpperUp*", 0.6F},
          {"mouthLowerDown*", 0.6F},
          {"jawForward", 0.3F}}},
        {"sadness",
         {{"browInnerUp", 1},
          {"mouthFrown*", 0.9F},
          {"mouthShrugLower", 0.6F},
          {"eyeLookDown*", 0.5F},
          {"eyeBlink*", 0.3F}}},
        {"fear",
         {{"mouthStretch*", 0.9F},
          {"jawOpen", 0.3F},
          {"eyeWide*", 0.8F},
          {"browInnerUp", 0.8F},
          {"mouthLowerDown*", 0.5F}}},
        {"oo", {{"mouthPucker", 0.9F}, {"mouthFunnel", 0.5F}, {"jawOpen", 0.2F}}},
        {"chewing",
         {{"jawOpen", 0.6F},
          {"mouthClose", 0.6F},
          {"mouthPress*", 0.5F},
          {"jawLeft", 0.3F},
          {"mouthRoll*", 0.3F}}},
        {"wince",
         {{"eyeBlink*", 1},
          {"eyeSquint*", 0.8F},
          {"cheekSquint*", 0.8F},
          {"browDown*", 0.7F},
          {"noseSneer*", 0.5F}}},
    };
    return expressions;
}

} // namespace morphkit
