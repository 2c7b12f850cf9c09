#pragma once

#include "morphkit/io.hpp"
#include "morphkit/validate.hpp"

// Trades shapes for joints, and joints for shapes.
namespace morphkit::bones {

/// Distances in world space. They cover every vertex of each vertex set that has shapes, and vertices that
/// are split at a seam count once.
struct Errors {
    std::string name; ///< Of the shape or the clip.
    double mean_mm = 0;
    double max_mm = 0;
};

/// What shows between lids or lips that should meet.
struct GapChange {
    std::string name; ///< "eyeBlinkLeft", "eyeBlinkRight" or "mouthClose", which is played with jawOpen.
    double before_mm = 0;
    double after_mm = 0;
};

struct BonesResult {
    Asset asset;
    std::vector<std::string> joints; ///< Those that were added.
    std::size_t correctives = 0;     ///< Shapes that the joints needed beside them.
    std::vector<Errors> shapes;      ///< One for each shape that was traded or made.
    std::vector<Errors> clips;       ///< One for each clip that was rewritten, over its frames.
    std::vector<GapChange> gaps;
    std::vector<Note> notes;
};

/// Over all the shapes. The name is that of the worst.
Errors overall_errors(const BonesResult& traded);

struct JointOptions {
    std::size_t count = 40; ///< Joints to fit, beside those for the jaw and the eyes.
    std::size_t influences = 4;
    bool makes_jaw = false;
    bool makes_eyes = false;
    /// What the joints miss by more than this stays as a shape.
    std::optional<double> correctives_mm;
    /// How much more a miss counts where lids or lips meet.
    double contact_weight = 0;
    FaceHints hints;
};

/// Replaces shapes by joints and by a clip for each, and bakes weight curves to those joints.
BonesResult shapes_to_joints(Asset asset, const JointOptions& options);

/// A moment of a clip that goes into a shape, or that shows a joint at its worst.
struct ClipMoment {
    std::string name; ///< Of the shape or the joint.
    std::string clip;
    std::optional<double> seconds;
};

/// A turn of a joint about a world axis, which goes into a shape.
struct JointTurn {
    std::string shape;
    std::string joint;
    Vec3d axis;
    double degrees = 0;
};

/// With nothing named, what `shapes_to_joints` did is undone. On any other rig, the clips that are named as
/// standard shapes are baked, and the joints of the eyes and the jaw.
struct BakeOptions {
    std::vector<ClipMoment> poses; ///< Without a time, the clip's end.
    std::vector<JointTurn> turns;
    /// Joints whose lost volume a corrective restores. Without a clip or a time, it is made where the joint
    /// turns furthest.
    std::vector<ClipMoment> volumes;
    FaceHints hints;
};

BonesResult joints_to_shapes(Asset asset, const BakeOptions& options);

/// How far `jointed` under its clip `baked` is from `shaped`, its form with shapes, under `clip`.
Errors clip_errors(const Asset& jointed, const Clip& baked, const Asset& shaped, const Clip& clip);

} // namespace morphkit::bones
