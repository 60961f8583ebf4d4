#include "host/job.hpp"

#include <algorithm>

namespace frusta::vulkan::host {

Job::Job(const Gpu& device, const Culler& culler, Buffers inputs) : gpu(device), objects(inputs.capacity) {
    check(culler.status());
    const Options& options = culler.options();
    words_in_entry = options.entries == Entries::draws ? 5 : options.meshlets ? 2 : 1;
    const std::uint32_t meshlets = inputs.meshlets.capacity;
    for (std::uint32_t list = 0; list < options.lists(); ++list) {
        lists.push_back(gpu.buffer(VkDeviceSize{4} * words_in_entry * (options.meshlets ? meshlets : objects)));
        if (options.entries == Entries::instances)
            draws.push_back(
                gpu.buffer(sizeof(VkDrawIndexedIndirectCommand) * inputs.mesh_count * std::max(options.levels, 1U)));
    }
    const std::vector<Range> list_ranges(lists.begin(), lists.end());
    const std::vector<Range> draw_ranges(draws.begin(), draws.end());
    inputs.lists = list_ranges;
    inputs.draws = draw_ranges;
    inputs.clusters = clusters = gpu.buffer(options.clusters ? cluster_bytes(objects) : 0);
    inputs.scratch = scratch = gpu.buffer(scratch_bytes(objects, options.views, meshlets));
    inputs.counts = counts = gpu.buffer(options.lists() * sizeof(Count));
    inputs.history = history =
        gpu.upload(std::vector<std::byte>(options.occlusion ? history_bytes(objects, meshlets) : 0));
    batch = Batch(culler, inputs);
    check(batch.status());
    if (options.clusters) gpu.run([&](VkCommandBuffer commands) { check(batch.record_fit(commands, objects)); });
}

double Job::cull(Views views) const {
    return gpu.milliseconds([&](VkCommandBuffer commands) { check(batch.record_cull(commands, views, objects)); });
}

double Job::first_pass(Views views) const {
    return gpu.milliseconds(
        [&](VkCommandBuffer commands) { check(batch.record_first_pass(commands, views, objects)); });
}

double Job::second_pass(Views views) const {
    return gpu.milliseconds(
        [&](VkCommandBuffer commands) { check(batch.record_second_pass(commands, views, objects)); });
}

double Job::remember(Views views) const {
    return gpu.milliseconds([&](VkCommandBuffer commands) { check(batch.record_history(commands, views, objects)); });
}

std::vector<std::uint32_t> Job::visible(std::uint32_t list) const {
    return gpu.download<std::uint32_t>(lists[list], std::size_t{words_in_entry} *
                                                        gpu.download<Count>(counts, list + 1)[list].written);
}

} // namespace frusta::vulkan::host
