// A command buffer, with the few calls that the passes make.
#pragma once

#include "functions.hpp"

namespace frusta::vulkan::detail {

struct Commands {
    const Functions& vk;
    VkCommandBuffer buffer;
    VkPipelineLayout layout;

    void use(VkPipeline pipeline) const { vk.CmdBindPipeline(buffer, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline); }

    void use_set(std::uint32_t index, VkDescriptorSet set) const {
        vk.CmdBindDescriptorSets(buffer, VK_PIPELINE_BIND_POINT_COMPUTE, layout, index, 1, &set, 0, nullptr);
    }

    template <class Constants>
    void dispatch(const Constants& constants, std::uint32_t across, std::uint32_t down = 1) const {
        vk.CmdPushConstants(buffer, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof constants, &constants);
        vk.CmdDispatch(buffer, across, down, 1);
    }

    template <class Value>
    void write(const Range& range, VkDeviceSize offset, const Value& value) const {
        vk.CmdUpdateBuffer(buffer, range.buffer, range.offset + offset, sizeof value, &value);
    }

    // Each of these orders what follows after the earlier commands of frusta's.
    void before_transfer() const {
        barrier(compute | transfer, any_write, transfer, VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT);
    }
    void after_transfer() const {
        barrier(compute | transfer, any_write, compute, VK_ACCESS_UNIFORM_READ_BIT | any_use);
    }
    void await_compute() const { barrier(compute, VK_ACCESS_SHADER_WRITE_BIT, compute, any_use); }

private:
    static constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    static constexpr VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
    static constexpr VkAccessFlags any_write = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
    static constexpr VkAccessFlags any_use = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;

    void barrier(VkPipelineStageFlags from, VkAccessFlags written, VkPipelineStageFlags to, VkAccessFlags used) const {
        const VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, written, used};
        vk.CmdPipelineBarrier(buffer, from, to, 0, 1, &memory, 0, nullptr, 0, nullptr);
    }
};

} // namespace frusta::vulkan::detail
