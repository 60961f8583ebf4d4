// The generated city as the world of whole_frame.hpp.
#pragma once

#include "whole_frame.hpp"
#include "worlds/city.hpp"

namespace example {

// Its 64 lamps stand along the street that the camera on foot looks down.
inline World world_of(const frusta::worlds::City& city) {
    using Kind = frusta::worlds::City::Kind;
    World world;
    for (std::uint32_t id = 0; id < city.boxes.size(); ++id) {
        world.scene.add(city.boxes[id], id);
        world.meshes.push_back(static_cast<std::uint32_t>(city.kinds[id]));
        if (city.kinds[id] == Kind::house || city.kinds[id] == Kind::tower) world.occluders.add(city.boxes[id]);
    }
    world.levels.resize(city.boxes.size());
    const auto [position, direction] = std::pair(city.on_foot.position, city.on_foot.direction);
    for (int i = 0; i < 64; ++i)
        world.lamps.push_back({{static_cast<float>(position.x + 10 * i * direction.x), 6,
                                static_cast<float>(position.z + 10 * i * direction.z)},
                               25});
    world.sun = {{0.4F, -1, 0.3F}};
    return world;
}

// Through the middle of the screen, and a little down.
inline frusta::Ray pointer_of(const frusta::Camera& camera) {
    const auto in_float = [](frusta::DVec3 v) {
        return frusta::Vec3{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
    };
    return {in_float(camera.position), in_float({camera.direction.x, -0.05, camera.direction.z})};
}

} // namespace example
