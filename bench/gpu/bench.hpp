#pragma once

#include "host/gpu.hpp"

#include <functional>
#include <vector>

namespace frusta::vulkan::host {

// The median milliseconds that each job returns. They take turns, so that all meet the same clocks.
std::vector<double> race(const Gpu& gpu, const std::vector<std::function<double()>>& jobs);

void time_spheres(Gpu& gpu, std::size_t objects);
void time_pyramid(Gpu& gpu);

} // namespace frusta::vulkan::host
