// All the culling of one frame: a camera with occlusion, the sun's cascades, lamps, instanced draws and a pick.
#pragma once

#include <frusta/frusta.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace example {

struct World {
    frusta::Scene scene;
    frusta::Occluders occluders;
    std::vector<std::uint32_t> meshes; // by id
    std::vector<std::uint8_t> levels;  // by id, kept between frames
    std::vector<frusta::PointLight> lamps;
    frusta::DirectionalLight sun;
};

// Kept between frames, so that a steady one allocates nothing.
struct Frame {
    frusta::Occlusion occlusion;
    frusta::DrawList draws;
    std::array<frusta::IndexList, 4> cascades;
    std::vector<frusta::DrawList> lamps;
    std::optional<frusta::Hit> picked;

    // The threads are optional.
    void cull(World& world, const frusta::Camera& camera, const frusta::Ray& pointer,
              const frusta::ParallelFor& threads = {}) {
        world.scene.optimize(threads);
        const auto view = frusta::Frustum::from_camera(camera);

        occlusion.draw(view, world.occluders);
        static constexpr std::array thresholds = {100.0F, 20.0F};
        const frusta::Rules seen = {
            .viewport_height = 1080, .lod = {thresholds, world.levels}, .occlusion = &occlusion};
        world.scene.cull(frusta::View{view, seen}, draws, threads);
        draws.group(world.meshes);

        // Shadows of things under four pixels across would not be missed.
        const frusta::Rules shadows = {.viewport_height = 1080, .min_pixels = 4};
        constexpr std::array ends = {0.0F, 30.0F, 100.0F, 300.0F, 1000.0F};
        for (std::size_t i = 0; i < cascades.size(); ++i)
            world.scene.cull(frusta::View{view.slice(ends[i], ends[i + 1]).shadow_casters(world.sun), shadows},
                             cascades[i]);

        lamps.resize(world.lamps.size());
        for (std::size_t i = 0; i < lamps.size(); ++i) world.scene.cull(view.cube_casters(world.lamps[i]), lamps[i]);

        picked = world.scene.raycast(pointer);
    }
};

} // namespace example
