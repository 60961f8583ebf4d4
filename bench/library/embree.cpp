#include "peers.hpp"

#include <embree3/rtcore.h>

namespace frusta::bench {
namespace {

struct Query {
    RTCIntersectContext context; // first, so that the callback finds the rest
    SlabTest test;
};

void get_bounds(const RTCBoundsFunctionArguments* arguments) {
    const auto [low, high] = static_cast<const Box*>(arguments->geometryUserPtr)[arguments->primID];
    *arguments->bounds_o = {low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
}

void intersect(const RTCIntersectFunctionNArguments* arguments) {
    const Box& box = static_cast<const Box*>(arguments->geometryUserPtr)[arguments->primID];
    SlabTest& test = reinterpret_cast<Query*>(arguments->context)->test;
    test.nearest = test.entry(&box.min.x, &box.max.x);
    reinterpret_cast<RTCRayHit*>(arguments->rayhit)->ray.tfar = test.nearest;
}

} // namespace

struct EmbreeScene::State {
    RTCDevice device = rtcNewDevice("frequency_level=simd512");
    RTCScene scene = rtcNewScene(device);
};

EmbreeScene::EmbreeScene(std::span<const Box> boxes) : state_(std::make_unique<State>()) {
    RTCGeometry geometry = rtcNewGeometry(state_->device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, static_cast<unsigned>(boxes.size()));
    rtcSetGeometryUserData(geometry, const_cast<Box*>(boxes.data()));
    rtcSetGeometryBoundsFunction(geometry, get_bounds, nullptr);
    rtcSetGeometryIntersectFunction(geometry, intersect);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(state_->scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcSetSceneBuildQuality(state_->scene, RTC_BUILD_QUALITY_HIGH);
    rtcCommitScene(state_->scene);
}

EmbreeScene::~EmbreeScene() {
    rtcReleaseScene(state_->scene);
    rtcReleaseDevice(state_->device);
}

float EmbreeScene::raycast(const Ray& ray) const {
    Query query = {{}, SlabTest(ray)};
    rtcInitIntersectContext(&query.context);
    const auto [origin, direction, limit] = ray;
    RTCRayHit hit = {
        {origin.x, origin.y, origin.z, 0, direction.x, direction.y, direction.z, 0, query.test.nearest, ~0U, 0, 0}, {}};
    rtcIntersect1(state_->scene, &query.context, &hit);
    return query.test.nearest;
}

} // namespace frusta::bench
