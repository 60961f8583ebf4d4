// A batch together with the buffers that it writes.
#pragma once

#include "host/gpu.hpp"

namespace frusta::vulkan::host {

struct Job {
    /// Takes the capacity and the arrays from `inputs`, adds the other buffers, and fits the clusters if there are any.
    Job(const Gpu& device, const Culler& culler, Buffers inputs);

    /// Culls all the objects, and returns the milliseconds that it took on the device.
    double cull(Views views) const;
    /// The indices that a view kept, read back.
    std::vector<std::uint32_t> visible(std::uint32_t view = 0) const;

    const Gpu& gpu;
    std::uint32_t objects;
    Buffer clusters, scratch, counts;
    std::vector<Buffer> lists;
    Batch batch;
};

} // namespace frusta::vulkan::host
