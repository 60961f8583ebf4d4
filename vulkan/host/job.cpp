#include "host/job.hpp"

namespace frusta::vulkan::host {

Job::Job(const Gpu& device, const Culler& culler, Buffers inputs) : gpu(device), objects(inputs.capacity) {
    check(culler.status());
    const Options& options = culler.options();
    const VkDeviceSize entry = options.entries == Entries::draws ? sizeof(VkDrawIndexedIndirectCommand) : 4;
    for (std::uint32_t view = 0; view < options.views; ++view) lists.push_back(gpu.buffer(objects * entry));
    const std::vector<Range> list_ranges(lists.begin(), lists.end());
    inputs.lists = list_ranges;
    inputs.clusters = clusters = gpu.buffer(options.clusters ? cluster_bytes(objects) : 0);
    inputs.scratch = scratch = gpu.buffer(scratch_bytes(objects, options.views));
    inputs.counts = counts = gpu.buffer(options.views * sizeof(Count));
    batch = Batch(culler, inputs);
    check(batch.status());
    if (options.clusters) gpu.run([&](VkCommandBuffer commands) { check(batch.record_fit(commands, objects)); });
}

double Job::cull(Views views) const {
    return gpu.milliseconds([&](VkCommandBuffer commands) { check(batch.record_cull(commands, views, objects)); });
}

std::vector<std::uint32_t> Job::visible(std::uint32_t view) const {
    return gpu.download<std::uint32_t>(lists[view], gpu.download<Count>(counts, view + 1)[view].written);
}

} // namespace frusta::vulkan::host
