#pragma once

#include <deque>
#include <set>

#include "face/face.hpp"
#include "face/measure/expectations.hpp"
#include "face/measure/motion.hpp"
#include "face/proportions.hpp"
#include "model/names/profiles.hpp"
#include "model/rig/take.hpp"
#include "morphkit/validate.hpp"
#include "ops/validate/normal_measures.hpp"

namespace morphkit {

/// Stands for a shape that no standard has.
struct OwnName {
    std::string text;
    StandardShape shape;
};

/// A face, with all that is worked out once for every rule. Its shapes are without their shared offset.
struct Inspection : Face {
    Profile profile;
    /// Those of the profile's own shapes that the rig has. Their `standard` points into `own_standards`.
    std::vector<FaceShape> own_shapes;
    std::shared_ptr<const std::deque<OwnName>> own_standards;
    std::vector<Action> actions;             ///< One for each standard shape, if there is an anatomy.
    std::vector<NormalMisses> normal_misses; ///< Likewise.
    double eye_distance_mm = 0;              ///< Guessed from the shapes' sizes if there is none.

    /// If there is an anatomy: the left eyeball, the right one, and the teeth, each against what should cover
    /// it.
    std::array<std::optional<ExposureGauge>, 3> gauges;
    std::vector<std::string> image_damage; ///< For each image. Empty for one that is whole.

    std::vector<Take> takes; ///< Performances to play, with standard names.
    std::vector<Note> read_notes;
    const Inspection* most_detailed = nullptr; ///< For a lower LOD.

    const ExposureGauge& eye_gauge(std::size_t eye) const { return *gauges[eye]; }
    const ExposureGauge& teeth_gauge() const { return *gauges[2]; }
    const Action& action(const FaceShape& shape) const { return actions[&shape - shapes.all.data()]; }
};

/// Throws `Error` for an unknown profile, rule or shape. `inspect` does this first.
void check_options(const ValidateOptions& options);

/// One for each face. They point at the asset and at each other.
std::vector<Inspection> inspect(const Asset& asset, const ValidateOptions& options);

class Check;

struct Rule {
    /// Rules run stage by stage, and a shape that fails before `effects` is not judged again.
    enum class Stage {
        names,
        life,
        spikes,
        copies,
        sides,
        sealing,
        directions,
        opening,
        effects,
        side_effects,
        combinations
    };

    enum class Unit {
        no_limit,
        eye_distances, ///< The default scales with the head. The user's limit and all reports are in mm.
        ratio,
        percent,
        degrees,
    };

    std::string_view id;
    Severity severity;
    Stage stage;
    void (*run)(Check&); ///< Null for a rule about the whole file, which needs no face.
    std::string_view summary;
    std::string_view explanation;
    std::string_view remedy;
    Unit unit = Unit::no_limit;
    double limit = 0;
    bool needs_anatomy = true;

    bool needs_take() const { return id.starts_with("take/"); }
};

/// By id.
std::span<const Rule> all_rules();

/// Throws `Error`, with the nearest id, if there is no such rule.
const Rule& find_rule(const std::string& id);

/// The rules that an id, a family such as "eye", or a glob names. Throws `Error` if it names none.
std::vector<const Rule*> rules_matching(const std::string& pattern);

/// One rule's run on one rig.
class Check {
public:
    Check(const Inspection& inspection, const Rule& rule, const RuleSettings& settings,
          Validation& validation);

    const Inspection& face;

    const Anatomy& anatomy() const { return *face.anatomy; }

    /// In the unit of the rule's reports.
    double limit() const { return limit_; }
    double to_mm(double eye_distances) const { return eye_distances * face.eye_distance_mm; }

    /// Whether the profile asks for the shape, the rig has it, and no earlier stage has condemned it.
    bool can_judge(const FaceShape& shape) const;
    std::vector<const FaceShape*> shapes_to_judge() const;
    /// The same with the profile's own shapes, for a rule that needs no meaning.
    std::vector<const FaceShape*> all_shapes_to_judge() const;

    /// The same for a shape that the rule cannot do without, and which must move. If not, it notes a skip.
    const FaceShape* need(std::string_view name);

    bool has_found(std::string_view rule) const;
    bool has_found(std::string_view rule, const FaceShape& shape) const;

    /// The reference lasts until the next report.
    Finding& report(std::string message);
    Finding& report(const FaceShape& shape, std::string message);
    /// With a value in the rule's unit, and the vertex to look at.
    Finding& report(const FaceShape& shape, std::string message, double value, std::uint32_t vertex);
    Finding& report(const FaceShape& shape, std::string message, double value, Vec3 place);

    void set_value(Finding& finding, double value) const;
    void set_place(Finding& finding, const FaceShape& shape, std::uint32_t vertex) const;

    /// Reports what is no fault.
    Finding& inform(std::string message);

    void skip(std::string reason);

private:
    const Rule& rule_;
    Validation& validation_;
    double limit_;
    std::set<std::string> condemned_;
};

/// Gives a finding the depth, the place and the view, and ends its message with them.
void describe_exposure(const Check& check, const Exposure& seen, Finding& finding);

/// jawOpen, or viseme_aa under a profile without it.
const FaceShape& opening_shape(const Inspection& face);

// Each is defined in the file of its name.
std::vector<Rule> name_rules();
std::vector<Rule> rig_rules();
std::vector<Rule> shape_rules();
std::vector<Rule> surface_rules();
std::vector<Rule> contact_rules();
std::vector<Rule> follower_rules();
std::vector<Rule> take_rules();
std::vector<Rule> vrm_rules();
std::vector<Rule> normal_rules();
std::vector<Rule> crossing_rules();
std::vector<Rule> ruin_rules();
std::vector<Rule> exposure_rules();
std::vector<Rule> mesh_rules();
std::vector<Rule> delivery_rules();
std::vector<Rule> likeness_rules();

/// The findings of the rules about the whole file: budgets, the delivery's files, and likeness to an approved
/// rig.
std::vector<Finding> delivery_findings(const Asset& asset, const Profile& profile,
                                       const ValidateOptions& options);
std::vector<Finding> likeness_findings(const Asset& asset, const ValidateOptions& options);

/// A finding of that rule, with its severity and remedy.
Finding file_finding(const std::string& rule, std::string message);

/// Gives each finding the file's own name for its shape, and the advice that holds for this rig.
void address_findings(const Inspection& face, std::span<Finding> findings);

/// Runs the rules on one face.
Validation judge(const Inspection& inspection, const ValidateOptions& options);

/// One verdict for a file. What holds for only some of its faces says which.
Validation merge_verdicts(std::span<const Inspection> faces, std::span<const Validation> verdicts,
                          const ValidateOptions& options);

} // namespace morphkit
