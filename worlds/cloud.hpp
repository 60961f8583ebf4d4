// Boxes spread evenly through a cube about the origin, and cameras that keep a chosen share of any world.
#pragma once

#include <frusta/frustum.hpp>
#include <frusta/shapes.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace frusta::worlds {

/// In no order. They are about 1 across and 4 apart.
std::vector<Box> cloud(std::size_t objects, std::uint64_t seed = 1);

/// Orders boxes so that neighbours in the array are neighbours in space, as in most real scenes.
void cluster(std::vector<Box>& boxes);

/// The same along X and Z only, so that each `run` of boxes covers one patch of ground.
void cluster_on_the_ground(std::vector<Box>& boxes, std::size_t run);

/// The sphere around each box.
std::vector<Sphere> spheres_around(std::span<const Box> boxes);

/// Sets the camera's far distance so that it keeps about this share of the boxes.
Camera keeping(double share, std::span<const Box> boxes, Camera camera);

/// A camera of 60 degrees and 16:9 for a cloud, along no axis. It stands in the middle if it can see enough from there.
Camera cloud_camera(double share, std::span<const Box> cloud);

} // namespace frusta::worlds
