// All that depends on Embree, and on whether it is version 3 or 4.
#include <numeric>
#include <vector>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "base/core/fail.hpp"
#include "base/geometry/bvh.hpp"

namespace morphkit {
namespace {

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

} // namespace

struct Bvh::Nodes {
    std::vector<std::uint32_t> in_order;
    std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene{rtcNewScene(device()), rtcReleaseScene};
};

Bvh::Bvh(std::span<const Vec3> corners) : nodes_(std::make_unique<Nodes>()) {
    const std::size_t count = corners.size() / 3;
    nodes_->in_order.resize(corners.size());
    std::iota(nodes_->in_order.begin(), nodes_->in_order.end(), 0U);

    // Trees are many and queries few, so a quick build matters more than a tight one.
    RTCScene scene = nodes_->scene.get();
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_LOW);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    if (count > 0) {
        RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_LOW);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, corners.data(), 0,
                                   sizeof(Vec3), 3 * count);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                   nodes_->in_order.data(), 0, 3 * sizeof(std::uint32_t), count);
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene, geometry);
        rtcReleaseGeometry(geometry);
    }
    rtcCommitScene(scene);
    if (rtcGetDeviceError(device()) != RTC_ERROR_NONE)
        fail("the ray tracer could not take {} triangles", count);
}

Bvh::~Bvh() = default;

std::optional<Bvh::RayHit> Bvh::cast(Vec3 origin, Vec3 direction, float reach) const {
    RTCRayHit query{};
    query.ray = {origin.x, origin.y, origin.z, 0, direction.x, direction.y, direction.z, 0, reach, ~0U, 0, 0};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    intersect(nodes_->scene.get(), query);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
    return RayHit{
        query.hit.primID, {1 - query.hit.u - query.hit.v, query.hit.u, query.hit.v}, query.ray.tfar};
}

void Bvh::visit_near(Vec3 point, float radius, const std::function<float(std::uint32_t)>& visit) const {
    const auto* visitor = &visit;
    const auto on_triangle = [](RTCPointQueryFunctionArguments* arguments) {
        const float next = (**static_cast<decltype(visitor)*>(arguments->userPtr))(arguments->primID);
        return std::exchange(arguments->query->radius, next) != next;
    };
    RTCPointQuery query{point.x, point.y, point.z, 0, radius};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(nodes_->scene.get(), &query, &context, on_triangle, &visitor);
}

} // namespace morphkit
