#include "worlds/cloud.hpp"

#include "worlds/random.hpp"

#include <frusta/cull.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace frusta::worlds {
namespace {

double half_side(std::size_t objects) { return 2 * std::cbrt(static_cast<double>(objects)); }

// Halves the boxes along each axis in turn, at a multiple of `unit`, until a part has `most`.
void halve(std::span<Box> boxes, std::span<float Vec3::*const> axes, std::size_t unit, std::size_t most,
           std::size_t depth = 0) {
    if (boxes.size() <= most) return;
    const std::size_t half = (boxes.size() / 2 + unit / 2) / unit * unit;
    const auto axis = axes[depth % axes.size()];
    std::nth_element(boxes.data(), boxes.data() + half, boxes.data() + boxes.size(),
                     [axis](const Box& a, const Box& b) { return a.min.*axis < b.min.*axis; });
    halve(boxes.first(half), axes, unit, most, depth + 1);
    halve(boxes.subspan(half), axes, unit, most, depth + 1);
}

} // namespace

std::vector<Box> cloud(std::size_t objects, std::uint64_t seed) {
    Random random(seed);
    const auto point = [&random](double low, double high) {
        const auto any = [&] { return static_cast<float>(random.uniform(low, high)); };
        return Vec3{any(), any(), any()};
    };
    const double reach = half_side(objects);
    std::vector<Box> boxes(objects);
    for (Box& box : boxes) {
        const Vec3 corner = point(-reach, reach);
        const Vec3 size = point(0.5, 1.5);
        box = {corner, {corner.x + size.x, corner.y + size.y, corner.z + size.z}};
    }
    return boxes;
}

void cluster(std::vector<Box>& boxes) { halve(boxes, std::array{&Vec3::x, &Vec3::y, &Vec3::z}, 1, 32); }

void cluster_on_the_ground(std::vector<Box>& boxes, std::size_t run) {
    halve(boxes, std::array{&Vec3::x, &Vec3::z}, run, run);
}

std::vector<Sphere> spheres_around(std::span<const Box> boxes) {
    std::vector<Sphere> spheres;
    spheres.reserve(boxes.size());
    for (const auto& [low, high] : boxes)
        spheres.push_back({{(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2},
                           std::hypot(high.x - low.x, high.y - low.y, high.z - low.z) / 2});
    return spheres;
}

Camera keeping(double share, std::span<const Box> boxes, Camera camera) {
    const std::size_t step = boxes.size() / 100000 + 1;
    const Strided<Box> sample(boxes.data(), boxes.size() / step, step * sizeof(Box));
    IndexList kept;
    double too_near = camera.near_distance;
    double far_enough = 1e6 * camera.near_distance;
    for (int round = 0; round < 20; ++round) {
        camera.far_distance = std::sqrt(too_near * far_enough);
        cull(Frustum::from_camera(camera), sample, kept);
        (static_cast<double>(kept.size()) < share * static_cast<double>(sample.count) ? too_near : far_enough) =
            camera.far_distance;
    }
    return camera;
}

Camera cloud_camera(double share, std::span<const Box> cloud) {
    const double back = share > 0.11 ? -2.6 * half_side(cloud.size()) : 0;
    const DVec3 direction = {0.48, 0.36, -0.8};
    return keeping(share, cloud,
                   {.position = {back * direction.x, back * direction.y, back * direction.z},
                    .direction = direction,
                    .vertical_fov = std::numbers::pi / 3,
                    .aspect = 16.0 / 9,
                    .near_distance = 0.5});
}

} // namespace frusta::worlds
