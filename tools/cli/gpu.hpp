#pragma once

#include <frusta/frustum.hpp>

#include <cstddef>
#include <span>
#include <string>

namespace frusta::tools {

struct GpuCull {
    std::string device;
    std::size_t visible;
    double seconds;       ///< The median, by timestamp queries.
    double setup_seconds; ///< To open the device, compile the shaders and upload the boxes.
};

/// Throws where there is no device, or no Vulkan in this build.
GpuCull cull_on_gpu(std::span<const Box> boxes, const Frustum& frustum);

} // namespace frusta::tools
