// All that depends on Embree, and on whether it is version 3 or 4.
#include "geometry/triangle_tree.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "core/fail.hpp"
#include "geometry/transform.hpp"

namespace morphkit {
namespace {

/// Embree aborts on coordinates near the end of the float range.
constexpr float largest_coordinate = 1e17F;

bool is_usable(Vec3 v) {
    return std::abs(v.x) < largest_coordinate && std::abs(v.y) < largest_coordinate &&
           std::abs(v.z) < largest_coordinate;
}

RTCDevice device() {
    // One instruction set, so that results do not depend on the processor. It lasts as long as the process.
    static RTCDevice shared = rtcNewDevice("max_isa=sse2");
    if (shared == nullptr) fail("the ray tracer could not start");
    return shared;
}

void intersect(RTCScene scene, RTCRayHit& query) {
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene, &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &query);
#endif
}

/// The weights of the corners at the triangle's closest point: inside it, or else on the nearest edge.
Vec3 closest_weights(Vec3d point, const std::array<Vec3d, 3>& corners) {
    const Vec3d normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    Vec3d weights;
    for (std::size_t k = 0; k < 3; ++k)
        weights[k] = dot(cross(corners[(k + 1) % 3] - point, corners[(k + 2) % 3] - point), normal);
    const double total = weights.x + weights.y + weights.z;
    if (total > 0 && std::min({weights.x, weights.y, weights.z}) >= 0) return to_float(weights / total);

    double least = std::numeric_limits<double>::max();
    for (std::size_t k = 0; k < 3; ++k) {
        const Vec3d edge = corners[(k + 1) % 3] - corners[k], arm = point - corners[k];
        const double share = dot(edge, edge) > 0 ? std::clamp(dot(arm, edge) / dot(edge, edge), 0.0, 1.0) : 0;
        const Vec3d away = arm - edge * share;
        if (dot(away, away) >= least) continue;
        least = dot(away, away);
        weights = {};
        weights[k] = 1 - share;
        weights[(k + 1) % 3] = share;
    }
    return to_float(weights);
}

} // namespace

struct TriangleTree::Scene {
    std::vector<std::uint32_t> triangles;
    std::vector<Vec3> corners; ///< Three for each triangle, and one of padding for Embree's wide loads.
    std::vector<std::uint32_t> in_order;
    std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> handle{rtcNewScene(device()), rtcReleaseScene};

    SurfaceHit hit(std::size_t triangle, Vec3 weights, float distance, Vec3 toward_query) const {
        const std::size_t i = 3 * triangle;
        const Vec3 normal = to_float(normalized(
            cross(to_double(corners[i + 1] - corners[i]), to_double(corners[i + 2] - corners[i]))));
        return {{{triangles[i], triangles[i + 1], triangles[i + 2]}, weights},
                distance,
                normal,
                dot(normal, toward_query) >= 0};
    }
};

TriangleTree::TriangleTree(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles) {
    const auto scene = std::make_shared<Scene>();
    scene->triangles.assign(triangles.begin(), triangles.end());
    scene->corners.reserve(triangles.size() + 1);
    for (const std::uint32_t vertex : triangles) scene->corners.push_back(positions[vertex]);
    scene->corners.emplace_back();
    scene->in_order.resize(triangles.size() + 1);
    std::iota(scene->in_order.begin(), scene->in_order.end(), 0U);

    // Trees are many and queries few, so a quick build matters more than a tight one.
    rtcSetSceneBuildQuality(scene->handle.get(), RTC_BUILD_QUALITY_LOW);
    rtcSetSceneFlags(scene->handle.get(), RTC_SCENE_FLAG_ROBUST);
    if (!triangles.empty()) {
        RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_LOW);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                   scene->corners.data(), 0, sizeof(Vec3), triangles.size());
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                   scene->in_order.data(), 0, 3 * sizeof(std::uint32_t),
                                   triangles.size() / 3);
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene->handle.get(), geometry);
        rtcReleaseGeometry(geometry);
    }
    rtcCommitScene(scene->handle.get());
    if (rtcGetDeviceError(device()) != RTC_ERROR_NONE)
        fail("the ray tracer could not take {} triangles", triangles.size() / 3);
    scene_ = scene;
}

std::optional<SurfaceHit> TriangleTree::cast(Vec3 origin, Vec3 direction, float reach) const {
    if (!is_usable(origin) || !is_usable(direction) || !(reach >= 0)) return std::nullopt;
    RTCRayHit query{};
    query.ray = {origin.x, origin.y, origin.z, 0, direction.x, direction.y, direction.z, 0, reach, ~0U, 0, 0};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    intersect(scene_->handle.get(), query);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
    return scene_->hit(query.hit.primID, {1 - query.hit.u - query.hit.v, query.hit.u, query.hit.v},
                       query.ray.tfar, -direction);
}

std::optional<SurfaceHit> TriangleTree::closest(Vec3 point, float reach) const {
    if (!is_usable(point) || !(reach >= 0)) return std::nullopt;
    struct Search {
        const Scene* scene;
        Vec3 point;
        float distance;
        std::uint32_t triangle = ~0U;
        Vec3 weights, place;
    } search{scene_.get(), point, std::min(reach, largest_coordinate)};

    const auto visit = [](RTCPointQueryFunctionArguments* arguments) {
        Search& best = *static_cast<Search*>(arguments->userPtr);
        const Vec3* c = &best.scene->corners[std::size_t{3} * arguments->primID];
        const Vec3 weights =
            closest_weights(to_double(best.point), {to_double(c[0]), to_double(c[1]), to_double(c[2])});
        const Vec3 place = c[0] * weights.x + c[1] * weights.y + c[2] * weights.z;
        const float distance = length(best.point - place);
        // The lowest triangle wins a tie, and the radius leaves room for it, whatever the order of visits.
        if (!(std::pair(distance, arguments->primID) < std::pair(best.distance, best.triangle))) return false;
        best = {best.scene, best.point, distance, arguments->primID, weights, place};
        arguments->query->radius = 1.001F * distance;
        return true;
    };
    RTCPointQuery query{point.x, point.y, point.z, 0, search.distance};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(scene_->handle.get(), &query, &context, visit, &search);
    if (search.triangle == ~0U) return std::nullopt;
    return scene_->hit(search.triangle, search.weights, search.distance, point - search.place);
}

} // namespace morphkit
