// A depth image that was drawn elsewhere, and its pyramid.
#pragma once

#include "host/image.hpp"

namespace frusta::vulkan::host {

struct UploadedDepth {
    UploadedDepth(const Gpu& device, const Culler& culler, VkExtent2D size)
        : gpu(device), image(gpu, VK_FORMAT_R32_SFLOAT, size, 0), memory(gpu.buffer(pyramid_bytes(size))),
          pyramid(culler, image.as_depth(), memory) {}

    /// Returns the milliseconds that building the pyramid took on the device.
    double replace(std::span<const float> depths, const DepthCamera& camera) const {
        image.upload(depths);
        return gpu.milliseconds([&](VkCommandBuffer commands) { check(pyramid.record_build(commands, camera)); });
    }

    const Gpu& gpu;
    Image image;
    Buffer memory;
    Pyramid pyramid;
};

} // namespace frusta::vulkan::host
