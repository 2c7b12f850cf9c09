#include "face/propose/sighting.hpp"

#include "base/core/parallel.hpp"
#include "base/geometry/normals.hpp"
#include "base/geometry/statistics.hpp"
#include "draw/renderer.hpp"
#include "face/measure/front_view.hpp"
#include "face/propose/face_model.hpp"
#include "face/propose/find_frame.hpp"

namespace morphkit {
namespace {

/// MediaPipe's numbers for the upper and the lower edge of each opening, toward +X.
const std::array<std::array<std::vector<int>, 2>, 3> edge_landmarks{{
    {{{362, 398, 384, 385, 386, 387, 388, 466, 263}, {362, 382, 381, 380, 374, 373, 390, 249, 263}}},
    {{{33, 246, 161, 160, 159, 158, 157, 173, 133}, {33, 7, 163, 144, 145, 153, 154, 155, 133}}},
    {{{61, 191, 80, 81, 82, 13, 312, 311, 310, 415, 291},
      {61, 95, 88, 178, 87, 14, 317, 402, 318, 324, 291}}},
}};
constexpr int forehead_landmark = 10, chin_landmark = 152;

/// The model was trained on pictures this much wider than the face.
constexpr float crop_margin = 1.5F;
/// In eye distances: how near the surface must be to a landmark's depth to bear it out.
constexpr float depth_tolerance = 0.12F;
/// Further out the model's mask and a head part ways, as hair, ears and a jaw differ.
constexpr Bounds inner_face{{-0.8F, -1.5F, -4}, {0.8F, 0.35F, 4}};
/// Scans and realistic models agree by 0.74 or more, and scatter by 0.025 or less.
constexpr float sure_agreement = 0.7F, steady_scatter = 0.035F;

/// World-space landmarks, at the depths that the model gives them around the camera's centre.
using Marks = std::vector<Vec3>;

Vec3 centre_of(const Marks& marks, std::size_t opening) {
    const auto& [upper, lower] = edge_landmarks[opening];
    return (marks[upper[upper.size() / 2]] + marks[lower[lower.size() / 2]]) / 2;
}

Vec3 in_world(const Camera& camera, Vec3 seen) {
    return (camera.right * seen.x + camera.up * seen.y + camera.toward_viewer * seen.z) * camera.extent;
}

Camera camera_on(const FaceFrame& frame, Vec3 centre, float extent) {
    return {centre, extent, frame.left, frame.up, frame.forward};
}

class Observer {
public:
    Observer(const FlatRig& rig, const Paint& paint)
        : rig_(rig), paint_(paint), renderer_(rig), surface_(rig.positions, rig.triangles),
          size_(length(bounds_of(rig.positions).size())), normals_(rig.normals) {
        if (std::ranges::count(normals_, Vec3{}) > 0)
            normals_ = smooth_normals(rig.positions, rig.triangles, weld_by_position(rig.positions));
        std::ranges::replace(normals_, Vec3{}, Vec3{0, 0, 1});
    }

    /// A camera that frames the face in this one's picture.
    std::optional<std::pair<float, Camera>> detect(Camera camera) const {
        const auto found =
            detect_face(renderer_.draw(rig_.positions, paint_, camera, detector_side_px, normals_));
        if (!found) return std::nullopt;
        camera.centre += in_world(camera, found->centre);
        camera.right = normalized(in_world(camera, found->leftward));
        camera.up = cross(camera.toward_viewer, camera.right);
        camera.extent *= crop_margin * found->size;
        return std::pair(found->logit, camera);
    }

    /// Turns and crops toward the face until it is seen squarely.
    std::optional<Sighting> sight(Camera camera) const {
        constexpr int rounds = 3;
        FaceFrame frame;
        for (int round = 0; round < rounds; ++round) {
            std::optional<Marks> marks = look(camera);
            if (!marks) return std::nullopt;
            frame = frame_of(*marks, lay_on_surface(*marks, camera));
            Bounds box;
            for (const Vec3 mark : *marks) box.add(frame.to_face(mark));
            camera = camera_on(frame, frame.to_world(box.centre()),
                               crop_margin * std::max(box.size().x, box.size().y) * frame.eye_distance);
        }
        return settle(camera, frame);
    }

private:
    std::optional<Marks> look(const Camera& camera) const {
        FaceLandmarks found =
            find_landmarks(renderer_.draw(rig_.positions, paint_, camera, landmarker_side_px, normals_));
        if (!(found.logit > 0)) return std::nullopt;
        for (Vec3& point : found.points) point = camera.centre + in_world(camera, point);
        return found.points;
    }

    /// Moves the marks along the view to the surface, all by one amount. Returns how far each then lies
    /// behind it, in eye distances.
    std::vector<float> lay_on_surface(Marks& marks, const Camera& camera) const {
        std::vector<float> depths;
        for (const Vec3 mark : marks) {
            const auto hit = surface_.cast(mark + camera.toward_viewer * (2 * size_), -camera.toward_viewer);
            depths.push_back(hit ? 2 * size_ - hit->distance : -2 * size_);
        }
        const float shift = median(depths), eye_distance = length(centre_of(marks, 0) - centre_of(marks, 1));
        for (Vec3& mark : marks) mark += camera.toward_viewer * shift;
        for (float& depth : depths) depth = (depth - shift) / eye_distance;
        for (std::size_t i = 0; i < marks.size(); ++i)
            if (std::abs(depths[i]) < 2 * depth_tolerance)
                marks[i] += camera.toward_viewer * (depths[i] * eye_distance);
        return depths;
    }

    static FaceFrame frame_of(const Marks& marks, const std::vector<float>& depths) {
        constexpr std::array<std::pair<int, int>, 8> twins{
            {{263, 33}, {362, 133}, {386, 159}, {374, 145}, {291, 61}, {280, 50}, {334, 105}, {425, 205}}};
        Vec3 across;
        for (const auto& [left, right] : twins)
            if (std::abs(depths[left] - depths[right]) < 4 * depth_tolerance)
                across += marks[left] - marks[right];
        const Vec3 left = centre_of(marks, 0), right = centre_of(marks, 1);
        FaceFrame frame{(left + right) / 2, normalized(across + left - right)};
        frame.forward = normalized(cross(frame.left, marks[forehead_landmark] - marks[chin_landmark]));
        frame.up = cross(frame.forward, frame.left);
        frame.eye_distance = length(left - right);
        return squared_up(frame);
    }

    /// The mean of a few crops is steadier than one, and their spread shows a guess.
    std::optional<Sighting> settle(const Camera& camera, FaceFrame frame) const {
        constexpr std::array<std::pair<float, Vec3>, 4> crops{
            {{1, {}}, {0.9F, {0.02F, 0, 0}}, {1.1F, {-0.02F, 0.02F, 0}}, {1, {0, -0.03F, 0}}}};
        std::array<std::optional<Marks>, crops.size()> looks;
        parallel_for(crops.size(), [&](std::size_t i) {
            Camera crop = camera;
            crop.centre += in_world(camera, crops[i].second);
            crop.extent *= crops[i].first;
            looks[i] = look(crop);
        });
        if (std::ranges::any_of(looks, std::logical_not{})) return std::nullopt;
        Marks mean(looks[0]->size());
        for (const auto& marks : looks)
            for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += (*marks)[i] / crops.size();
        Sighting seen;
        for (const auto& marks : looks)
            for (std::size_t opening = 0; opening < 3; ++opening) {
                const Vec3 off = frame.vector_to_face(centre_of(*marks, opening) - centre_of(mean, opening));
                seen.scatter = std::max(seen.scatter, std::hypot(off.x, off.y));
            }
        const std::vector<float> depths = lay_on_surface(mean, camera);
        frame.origin = (centre_of(mean, 0) + centre_of(mean, 1)) / 2;
        frame.eye_distance = dot(centre_of(mean, 0) - centre_of(mean, 1), frame.left);
        if (!(frame.eye_distance > 0)) return std::nullopt;
        float inner_count = 0;
        for (std::size_t i = 0; i < mean.size(); ++i) {
            if (!inner_face.contains(frame.to_face(mean[i]))) continue;
            ++inner_count;
            seen.agreement += std::abs(depths[i]) < depth_tolerance ? 1 : 0;
        }
        seen.agreement /= inner_count;
        for (std::size_t opening = 0; opening < 3; ++opening) {
            const auto& [upper, lower] = edge_landmarks[opening];
            for (const int i : upper) seen.openings[opening].upper.push_back(frame.to_face(mean[i]));
            for (const int i : lower) seen.openings[opening].lower.push_back(frame.to_face(mean[i]));
        }
        seen.placement = {frame, {0, seen.openings[2].centre().y, seen.openings[2].centre().z}};
        return seen;
    }

    const FlatRig& rig_;
    const Paint& paint_;
    Renderer renderer_;
    TriangleTree surface_;
    float size_;
    std::vector<Vec3> normals_; ///< Whole, so that no picture need compute them.
};

/// From four sides: the whole rig, then ever less of its top, where the head of a body is.
std::vector<Camera> search_cameras(const FlatRig& rig, Vec3 up, Vec3 forward) {
    constexpr std::array shares{1.0F, 0.5F, 0.22F};
    constexpr float margin = 1.15F;
    std::vector<Camera> cameras;
    for (int side = 0; side < 4; ++side, forward = cross(up, forward)) {
        const FaceFrame view{{}, cross(up, forward), up, forward};
        Bounds all;
        for (const Vec3 position : rig.positions) all.add(view.to_face(position));
        for (const float share : shares) {
            const float height = share * all.size().y;
            Bounds top;
            for (const Vec3 position : rig.positions)
                if (const Vec3 at = view.to_face(position); at.y >= all.max.y - height / 2) top.add(at);
            if (!(height > 0 && std::isfinite(height))) continue;
            cameras.push_back(
                camera_on(view, view.to_world({top.centre().x, all.max.y - height / 2, top.centre().z}),
                          margin * height));
        }
    }
    return cameras;
}

} // namespace

bool Sighting::is_steady() const {
    return scatter < steady_scatter;
}

bool Sighting::is_sure() const {
    return is_steady() && agreement > sure_agreement;
}

std::optional<Sighting> sight_face(const FlatRig& rig, const Paint& paint,
                                   std::span<const Placement> proposals) {
    if (!has_face_model()) return std::nullopt;
    const Observer observer(rig, paint);
    std::optional<Sighting> best;
    const auto is_found_by = [&](const Camera& camera) {
        const std::optional<Sighting> seen = observer.sight(camera);
        if (seen && (!best || seen->is_sure() || seen->agreement > best->agreement)) best = seen;
        return best && best->is_sure();
    };
    for (const auto& [frame, mouth, is_size_estimated] : proposals) {
        constexpr float usual_crop = 4,
                        below_eyes = 0.35F; // In eye distances; as a share of the mouth's drop.
        if (is_found_by(camera_on(frame, frame.to_world({0, below_eyes * mouth.y, 0}),
                                  usual_crop * frame.eye_distance)))
            return best;
    }
    // glTF's axes, then those of a scan that was saved with Z up.
    for (const auto& [up, forward] : {std::pair(Vec3{0, 1, 0}, Vec3{0, 0, 1}), {{0, 0, 1}, {0, -1, 0}}}) {
        constexpr std::size_t most_tries = 2;
        const std::vector<Camera> cameras = search_cameras(rig, up, forward);
        std::vector<std::optional<std::pair<float, Camera>>> found(cameras.size());
        parallel_for(cameras.size(), [&](std::size_t i) { found[i] = observer.detect(cameras[i]); });
        std::ranges::stable_sort(found, std::greater{},
                                 [](const auto& each) { return each ? each->first : 0; });
        for (std::size_t i = 0; i < std::min(most_tries, found.size()) && found[i]; ++i)
            if (is_found_by(found[i]->second)) return best;
    }
    return best;
}

} // namespace morphkit
