// A batch together with the buffers that it writes.
#pragma once

#include "host/gpu.hpp"

namespace frusta::vulkan::host {

struct Job {
    /// Takes the capacity, the arrays and the pyramid from `inputs`, adds the other buffers, and fits the clusters if
    /// there are any.
    Job(const Gpu& device, const Culler& culler, Buffers inputs);

    /// Culls all the objects, and returns the milliseconds that it took on the device.
    double cull(Views views) const;
    double first_pass(Views views) const;
    double second_pass(Views views) const;
    double remember(Views views) const;
    /// The words of a list's entries, read back.
    std::vector<std::uint32_t> visible(std::uint32_t list = 0) const;

    const Gpu& gpu;
    std::uint32_t objects, words_in_entry;
    Buffer clusters, scratch, counts, history;
    std::vector<Buffer> lists, draws;
    Batch batch;
};

} // namespace frusta::vulkan::host
