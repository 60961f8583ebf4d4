// Draws boxes into a picture. Nothing here is about culling.
#pragma once

#include "host/gpu.hpp"

#include <glm/mat4x4.hpp>

class Renderer {
public:
    using Gpu = frusta::vulkan::host::Gpu;
    using Buffer = frusta::vulkan::host::Buffer;

    static constexpr std::uint32_t width = 960, height = 540;
    static constexpr frusta::vulkan::Mesh box_mesh = {.index_count = 36, .first_index = 0, .vertex_offset = 0};

    explicit Renderer(Gpu& gpu);

    /// The caller's draws go between these two.
    void begin(VkCommandBuffer commands, const glm::mat4& view_projection, const Buffer& boxes) const;
    void end(VkCommandBuffer commands) const;

    /// RGBA, once the commands have run.
    std::vector<std::uint32_t> pixels() const;

private:
    VkImageView make_attachment(VkFormat format, VkImageUsageFlags usage, VkImageAspectFlags aspect, VkImage& image);
    void make_pass();
    void make_pipeline();

    Gpu& gpu_;
    Buffer indices_, picture_;
    VkImage color_ = VK_NULL_HANDLE, depth_ = VK_NULL_HANDLE;
    VkRenderPass pass_ = VK_NULL_HANDLE;
    VkFramebuffer framebuffer_ = VK_NULL_HANDLE;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    VkPipeline pipeline_ = VK_NULL_HANDLE;
};
