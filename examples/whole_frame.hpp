// The views of one frame: a camera, four shadow cascades and two lamps.
#pragma once

#include <frusta/frusta.hpp>

#include <oneapi/tbb/parallel_for.h>

#include <array>
#include <cstdint>

namespace example {

constexpr std::size_t view_count = 7;

inline std::array<frusta::View, view_count> views_of_frame(const frusta::Camera& camera) {
    const auto seen = frusta::Frustum::from_camera(camera);
    const frusta::DirectionalLight sun = {{0.4F, -1, 0.3F}};
    // Shadows of things under four pixels across would not be missed.
    const frusta::Rules shadows = {.viewport_height = 1080, .min_pixels = 4};
    const auto depth = static_cast<float>(camera.far_distance);
    const auto cascade = [&](float from, float to) {
        return frusta::View{seen.slice(from * depth, to * depth).shadow_casters(sun), shadows};
    };
    const frusta::Vec3 far_corner =
        seen.corner(frusta::Side::left, frusta::Side::bottom, frusta::Side::far_plane).value();
    const auto lamp = [&](float share) {
        const auto between = [share](double eye, float corner) {
            return static_cast<float>(eye + share * (corner - eye));
        };
        const frusta::Vec3 position = {between(camera.position.x, far_corner.x), 20,
                                       between(camera.position.z, far_corner.z)};
        return frusta::View{seen.shadow_casters(frusta::PointLight{position, 80}), shadows};
    };
    return {frusta::View{seen}, cascade(0, 0.1F), cascade(0.1F, 0.25F), cascade(0.25F, 0.5F), cascade(0.5F, 1),
            lamp(0.3F),         lamp(0.6F)};
}

// All that frusta needs to use a job system's threads.
constexpr auto on_tbb = [](std::uint32_t count, frusta::Task task) { tbb::parallel_for(0U, count, task); };

} // namespace example
