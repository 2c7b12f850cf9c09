#include "morphkit/retarget.hpp"

#include <set>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "face/landmarks.hpp"
#include "model/generator/head.hpp"
#include "model/names/selection.hpp"
#include "model/rig/face_shapes.hpp"
#include "model/rig/shapes.hpp"
#include "model/vrm/bind_shapes.hpp"
#include "ops/retarget/complete/complete.hpp"
#include "ops/retarget/install.hpp"
#include "ops/retarget/stand_upright.hpp"
#include "ops/retarget/transfer.hpp"
#include "ops/retarget/verdict.hpp"

namespace morphkit {
namespace {

/// One LOD of the head.
struct Level {
    std::vector<int> nodes;
    FaceHints hints;
    std::optional<Anatomy> anatomy; ///< Once it is found, and for as long as the mesh stays as it is.
    std::vector<GraftedLidVertex> grafted_lids;
};

/// The head, as it stands before it gets any shape.
struct Subject {
    Asset asset;
    std::vector<Level> levels; ///< The most detailed first.
    PairingOptions pairing;
    std::array<bool, 2> is_eye_shut{};
    std::set<std::string> given; ///< The shapes that earlier donors gave.
    std::optional<SearchedFace> searched;

    Face face_of(const Level& level) const {
        Face face = face_of_nodes(asset, level.nodes, level.hints);
        face.anatomy = level.anatomy;
        return face;
    }

    /// The face of the first LOD then stands in for the search, and for the landmarks that guided it.
    void remember(const Anatomy& face, Retargeted& result) {
        if (pairing.known_face) return;
        pairing.known_face = proposal_from(face);
        result.landmarks = landmarks_of(face);
        // A file of these must lead to the same result again.
        for (const auto& [name, place] : levels[0].hints.landmarks) result.landmarks[name] = place;
        for (Level& level : levels) level.hints.landmarks.clear();
    }
};

Subject subject_of(const Asset& head, const RetargetOptions& options, Retargeted& result) {
    const std::vector<Face> faces = find_faces(head, options.hints, Search::never);
    Subject subject{.asset = *faces[0].asset, .pairing = {options.method}};
    if (faces[0].is_on_joints())
        result.notes.push_back(
            {Note::Kind::loss, "bones/undone",
             "the head's shapes were on joints, and are plain shapes now; run bones last"});
    std::vector<std::string> others;
    for (const Face& face : faces) {
        if (face.rig.triangles.empty()) fail("the head has no triangles");
        if (!subject.levels.empty() && face.lod_of != 0) {
            others.push_back(face.name);
            continue;
        }
        std::set<int> nodes;
        for (const FlatPart& part : face.rig.parts) nodes.insert(part.node);
        subject.levels.push_back({{nodes.begin(), nodes.end()}, face.hints});
    }
    if (!others.empty())
        result.notes.push_back(
            {Note::Kind::warning, "retarget/other-faces",
             fmt::format("the file holds other characters, which are left as they were: {}",
                         printable(joined(others)))});
    return subject;
}

void describe(const Pairing& pairing, Retargeted& result) {
    Retargeted report = report_of(pairing);
    report.notes.insert(report.notes.begin(), result.notes.begin(), result.notes.end());
    report.changes = std::move(result.changes);
    if (!result.landmarks.empty()) report.landmarks = std::move(result.landmarks);
    result = std::move(report);
}

/// Returns whether every LOD could be completed.
bool complete_levels(const Face& donor, Subject& subject, const RetargetOptions& options,
                     Retargeted& result) {
    for (Level& level : subject.levels) {
        const bool is_first = &level == &subject.levels.front();
        Face head = subject.face_of(level);
        Completed done{.refusal = place_face(head, FaceFinder(head), donor, subject.pairing)};
        if (head.anatomy) subject.remember(*head.anatomy, result);
        if (done.refusal.empty())
            done = complete_head(subject.asset, head.rig, *head.anatomy, options.open_eyes);
        if (!done.refusal.empty()) {
            result = refused(std::move(result), (is_first ? "" : "on a lower LOD, ") + done.refusal);
            return false;
        }
        for (auto node = std::ssize(subject.asset.nodes); node < std::ssize(done.asset.nodes); ++node)
            level.nodes.push_back(static_cast<int>(node));
        subject.asset = std::move(done.asset);
        if (done.changes.empty()) level.anatomy = std::move(head.anatomy);
        level.grafted_lids = std::move(done.lids);
        if (!is_first) continue;
        for (const auto& [name, place] : done.marks) subject.pairing.known_face->marks[name] = place;
        result.changes = done.changes;
        subject.is_eye_shut = done.is_eye_shut;
    }
    if (subject.is_eye_shut[0] || subject.is_eye_shut[1])
        result.notes.push_back({Note::Kind::warning, "retarget/shut-eyes",
                                "the head rests with an eye shut, so that eye gets no shapes"});
    return true;
}

/// Why these shapes would only stretch this head, or nothing.
std::string sealed_against(const Anatomy& head, std::span<const DonorShape> shapes) {
    if (!head.lips.is_open && find_shape(shapes, "jawOpen") != nullptr)
        return "the face's lips are one surface, so they could only stretch";
    if ((!head.eyes[0].lids.is_open && find_shape(shapes, "eyeBlinkLeft") != nullptr) ||
        (!head.eyes[1].lids.is_open && find_shape(shapes, "eyeBlinkRight") != nullptr))
        return "the face has no opening at an eye, so a blink could only drag it";
    return "";
}

float gain_of(const std::string& name, const RetargetOptions& options) {
    for (auto gain = options.gains.rbegin(); gain != options.gains.rend(); ++gain)
        if (selects(gain->first, name, find_standard(name))) return gain->second;
    return name == "mouthClose" ? gain_of("jawOpen", options) : 1;
}

/// `done_meshes` are those that a finer LOD shares with this one, and has rigged.
void rig_level(const Asset& donor, const Pairing& pairing, std::span<const DonorShape> chosen,
               const RetargetOptions& options, const std::set<int>& done_meshes, Asset head,
               Retargeted& result) {
    std::vector<DonorShape> own = pairing.head_shapes;
    const DonorShape* kept_jaw_open =
        find_shape(chosen, "jawOpen") == nullptr ? find_shape(own, "jawOpen") : nullptr;
    const Transfer transfer(pairing, options.corrections,
                            kept_jaw_open != nullptr ? &kept_jaw_open->deltas : nullptr);
    for (DonorShape& shape : own)
        std::erase_if(shape.targets, [&](auto target) { return done_meshes.contains(target.first); });
    const auto deltas_of = [&](const DonorShape& shape) {
        std::vector<Vec3> deltas = transfer(shape);
        const float gain = gain_of(shape.name, options);
        for (const FlatPart& part : pairing.head_rig.parts) {
            const float factor = done_meshes.contains(part.mesh) ? 0 : gain;
            for (Vec3& delta : std::span(deltas).subspan(part.first_vertex, part.vertex_count))
                delta *= factor;
        }
        return deltas;
    };
    install_shapes(donor, chosen, std::move(head), pairing.head_rig, own, options, deltas_of, result);
}

/// The new shapes that are as the search made them, and that move on the donor.
std::vector<std::string> shapes_to_judge(const Pairing& pairing, std::span<const DonorShape> chosen,
                                         const RetargetOptions& options) {
    constexpr float least_travel = 0.03F;
    const auto& [contact, eyes, jaw, lips, attachments, normals] = options.corrections;
    std::vector<std::string> names;
    for (const DonorShape& shape : chosen)
        if (contact && eyes && jaw && gain_of(shape.name, options) == 1 &&
            largest_delta(shape.deltas) > least_travel * pairing.donor->frame.eye_distance &&
            !(shape.is("jaw") && pairing.donor->jaw_joint != none &&
              length(delta_at(shape.deltas, *pairing.donor->chin)) <
                  least_travel * pairing.donor->frame.eye_distance))
            names.push_back(shape.name);
    return names;
}

/// One donor's shapes, on every LOD.
Retargeted give_shapes(const Face& donor, Subject& subject, const RetargetOptions& options, Retargeted result,
                       std::vector<std::string>& offered) {
    std::set<int> done_meshes;
    for (Level& level : subject.levels) {
        const bool is_first = &level == &subject.levels.front();
        Pairing pairing = pair_up(donor, subject.face_of(level), subject.pairing);
        pairing.grafted_lids = level.grafted_lids;
        level.anatomy = pairing.head;
        if (pairing.head) subject.remember(*pairing.head, result);
        if (is_first) describe(pairing, result);
        if (pairing.is_poor)
            return refused(std::move(result), (is_first ? "" : "on a lower LOD, ") + pairing.reason);
        for (const DonorShape& shape : pairing.donor_shapes) offered.push_back(shape.name);
        std::vector<DonorShape> chosen = chosen_shapes(pairing.donor_shapes, pairing.head_shapes, options);
        std::erase_if(chosen, [&](const DonorShape& shape) {
            const bool is_shut = shape.is("eye") && subject.is_eye_shut[eye_of(*shape.standard)];
            if (is_shut && is_first) result.left_out.push_back(shape.name);
            return is_shut || subject.given.contains(shape.name);
        });
        const bool was_searched =
            is_first && pairing.head &&
            (pairing.method == RetargetMethod::fit || pairing.method == RetargetMethod::uv);
        const std::string sealed = was_searched ? sealed_against(*pairing.head, chosen) : "";
        if (!sealed.empty()) return refused(std::move(result), sealed);

        Retargeted lower; // Its lists repeat those of the first.
        Retargeted& made = is_first ? result : lower;
        rig_level(*donor.asset, pairing, chosen, options, done_meshes,
                  is_first ? subject.asset : *result.asset, made);
        if (!is_first) result.asset = std::move(lower.asset);
        for (const FlatPart& part : pairing.head_rig.parts) done_meshes.insert(part.mesh);
        if (was_searched && !subject.searched) {
            subject.searched = {*pairing.head, shapes_to_judge(pairing, chosen, options)};
            Face rigged = face_of_nodes(*result.asset, level.nodes, level.hints);
            rigged.anatomy = pairing.head;
            const std::string ruin =
                options.corrections.lips ? exposed_by_expressions(rigged, subject.searched->shapes) : "";
            if (!ruin.empty()) return refused(std::move(result), ruin);
        }
        if (is_first && was_searched && !options.complete && !has_teeth(*pairing.head))
            result.notes.push_back({Note::Kind::info, "retarget/no-teeth",
                                    "the head has no teeth; completing it adds them, and a tongue"});
    }
    return result;
}

} // namespace

Retargeted retarget_from(std::span<const Asset> donors, const Asset& head, const RetargetOptions& options) {
    if (donors.empty()) fail("there is no donor");
    std::vector<std::string> globs = options.only, offered;
    for (const auto& [glob, factor] : options.gains) {
        if (!(factor > 0 && std::isfinite(factor)))
            fail("the gain of \"{}\" must be above zero", printable(glob));
        globs.push_back(glob);
    }
    Retargeted result;
    Subject subject = subject_of(head, options, result);
    for (const Asset& given : donors) {
        const Face donor = with_skin_measured(std::move(find_faces(given, options.donor_hints).front()));
        const bool is_first = &given == &donors.front();
        if (is_first && options.complete && !complete_levels(donor, subject, options, result)) return result;
        Retargeted step = give_shapes(donor, subject, options,
                                      is_first ? std::exchange(result, {}) : Retargeted{}, offered);
        if (!step.asset) return step;
        subject.given.insert(step.added.begin(), step.added.end());
        subject.given.insert(step.replaced.begin(), step.replaced.end());
        subject.asset = std::move(*step.asset);
        if (is_first) result = step;
        for (const auto list : {&Retargeted::added, &Retargeted::replaced, &Retargeted::left_out})
            for (const std::string& name : step.*list)
                if (std::ranges::count(result.*list, name) == 0) (result.*list).push_back(name);
    }
    check_shape_globs(offered, globs);
    std::erase_if(result.left_out, [&](const std::string& name) { return subject.given.contains(name); });
    if (is_vrm(subject.asset)) {
        const FaceShapes shapes = face_shapes(subject.asset, flatten(subject.asset), options.hints.aliases);
        bind_shapes(subject.asset, shapes, std::vector(subject.given.begin(), subject.given.end()));
        bind_presets(subject.asset, shapes);
    }
    if (subject.searched && !options.knows_axes_and_unit)
        stand_upright(subject.asset, subject.searched->anatomy.frame, result);
    result.asset = std::move(subject.asset);
    judge_result(donors, options, result, subject.searched);
    return result;
}

Retargeted retarget(const Asset& donor, const Asset& head, const RetargetOptions& options) {
    return retarget_from({&donor, 1}, head, options);
}

Asset built_in_donor() {
    constexpr double resolution = 2; // Fine enough for the folds of a smile.
    return sample::make_head({.resolution = resolution});
}

} // namespace morphkit
