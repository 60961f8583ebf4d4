// Draws boxes with a depth pass and then a colour pass. Where surfaces tie, the order of drawing changes no pixel.
// Nothing here is about culling.
#pragma once

#include "host/image.hpp"

#include <array>
#include <optional>

namespace frusta::vulkan::host {

class BoxRenderer {
public:
    /// Two levels of detail: the second has no underside.
    static constexpr std::array<Mesh, 2> meshes = {{{36, 0, 0}, {30, 0, 8}}};

    struct Target {
        VkExtent2D size;
        VkCompareOp compare = VK_COMPARE_OP_GREATER_OR_EQUAL;
        VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
        VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
        std::optional<VkViewport> viewport = {};
    };

    /// Indirect draws that fill their buffer, and the indices of the boxes that their instances are.
    struct Draws {
        Range commands, instances;
    };

    BoxRenderer(Gpu& gpu, const Target& target, const Range& boxes);

    const Image& depth() const { return depth_; }

    /// These are each a render pass, which waits for all before it and is waited for by all after it.
    void clear(VkCommandBuffer commands) const;
    void draw_depth(VkCommandBuffer commands, const std::array<float, 16>& view_projection, const Draws& draws) const;
    void draw_colors(VkCommandBuffer commands, const std::array<float, 16>& view_projection, const Draws& draws) const;

    /// RGBA, once the commands have run. It is 0 where nothing was drawn.
    std::vector<std::uint32_t> pixels() const;

private:
    void make_pass();
    void bind_boxes(const Range& boxes);
    VkPipeline make_pipeline(bool colors);
    void begin(VkCommandBuffer commands) const;
    void draw(VkCommandBuffer commands, VkPipeline pipeline, const std::array<float, 16>& view_projection,
              const Draws& draws) const;

    Gpu& gpu_;
    Target target_;
    Buffer indices_;
    Image color_, depth_;
    VkRenderPass pass_ = VK_NULL_HANDLE;
    VkFramebuffer framebuffer_ = VK_NULL_HANDLE;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    VkPipeline depth_pipeline_ = VK_NULL_HANDLE, color_pipeline_ = VK_NULL_HANDLE;
};

} // namespace frusta::vulkan::host
