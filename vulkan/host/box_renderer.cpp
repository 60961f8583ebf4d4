#include "host/box_renderer.hpp"

#include "frusta_vulkan_host_spirv.hpp"

namespace frusta::vulkan::host {
namespace {

constexpr VkFormat color_format = VK_FORMAT_R8G8B8A8_UNORM;

// As box.vert reads them. The underside comes last.
std::vector<std::uint32_t> box_indices() {
    std::vector<std::uint32_t> indices;
    for (const std::uint32_t axis : {0U, 2U, 1U}) {
        const std::uint32_t u = 1U << (axis + 1) % 3, v = 1U << (axis + 2) % 3;
        for (const std::uint32_t side : {1U << axis, 0U}) {
            for (const std::uint32_t corner : {0U, u, v, u, u | v, v}) indices.push_back(side | corner);
        }
    }
    return indices;
}

} // namespace

BoxRenderer::BoxRenderer(Gpu& gpu, const Target& target, const Range& boxes)
    : gpu_(gpu), target_(target), indices_(gpu.upload(box_indices())),
      color_(gpu, color_format, target.size, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, target.samples),
      depth_(gpu, target.depth_format, target.size, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, target.samples) {
    make_pass();
    bind_boxes(boxes);
    depth_pipeline_ = make_pipeline(false);
    color_pipeline_ = make_pipeline(true);
}

void BoxRenderer::make_pass() {
    const auto kept = [this](VkFormat format) {
        return VkAttachmentDescription{
            .format = format, .samples = target_.samples, .initialLayout = Image::layout, .finalLayout = Image::layout};
    };
    const VkAttachmentReference color = {0, Image::layout};
    const VkAttachmentReference depth = {1, Image::layout};
    const std::array attachments = {kept(color_format), kept(target_.depth_format)};
    const VkSubpassDescription subpass = {
        .colorAttachmentCount = 1, .pColorAttachments = &color, .pDepthStencilAttachment = &depth};
    constexpr VkPipelineStageFlags any = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                   drawing = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
    constexpr VkAccessFlags written = VK_ACCESS_MEMORY_WRITE_BIT, used = written | VK_ACCESS_MEMORY_READ_BIT;
    const std::array<VkSubpassDependency, 2> waits = {
        {{VK_SUBPASS_EXTERNAL, 0, any, drawing, written, used}, {0, VK_SUBPASS_EXTERNAL, drawing, any, written, used}}};
    pass_ = gpu_.create(
        vkCreateRenderPass, vkDestroyRenderPass,
        {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 2, attachments.data(), 1, &subpass, 2, waits.data()});
    const std::array views = {color_.view(), depth_.view()};
    framebuffer_ = gpu_.create(vkCreateFramebuffer, vkDestroyFramebuffer,
                               {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass_, 2, views.data(),
                                target_.size.width, target_.size.height, 1});
}

void BoxRenderer::bind_boxes(const Range& boxes) {
    const Gpu::BoundSet bound = gpu_.bind({{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, boxes}});
    set_ = bound.set;
    const VkPushConstantRange camera = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(std::array<float, 16>)};
    layout_ = gpu_.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                          {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &bound.layout, 1, &camera});
}

VkPipeline BoxRenderer::make_pipeline(bool colors) {
    const std::array stages = {gpu_.shader(VK_SHADER_STAGE_VERTEX_BIT, spirv::box_vert()),
                               gpu_.shader(VK_SHADER_STAGE_FRAGMENT_BIT, spirv::box_frag())};
    const VkVertexInputBindingDescription list = {0, sizeof(std::uint32_t), VK_VERTEX_INPUT_RATE_INSTANCE};
    const VkVertexInputAttributeDescription object = {0, 0, VK_FORMAT_R32_UINT, 0};
    const VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 1, &list, 1, &object};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkRect2D whole = {{}, target_.size};
    const VkViewport viewport = target_.viewport.value_or(
        VkViewport{0, 0, static_cast<float>(whole.extent.width), static_cast<float>(whole.extent.height), 0, 1});
    const VkPipelineViewportStateCreateInfo viewports = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &whole};
    const VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = target_.samples};
    const VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = !colors,
        .depthCompareOp = colors ? VK_COMPARE_OP_EQUAL : target_.compare};
    const VkPipelineColorBlendAttachmentState greatest = {.blendEnable = VK_TRUE,
                                                          .colorBlendOp = VK_BLEND_OP_MAX,
                                                          .alphaBlendOp = VK_BLEND_OP_MAX,
                                                          .colorWriteMask = colors ? 0xfU : 0};
    const VkPipelineColorBlendStateCreateInfo blend = {.sType =
                                                           VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                       .attachmentCount = 1,
                                                       .pAttachments = &greatest};

    const VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               .stageCount = stages.size(),
                                               .pStages = stages.data(),
                                               .pVertexInputState = &input,
                                               .pInputAssemblyState = &assembly,
                                               .pViewportState = &viewports,
                                               .pRasterizationState = &rasterization,
                                               .pMultisampleState = &samples,
                                               .pDepthStencilState = &depth,
                                               .pColorBlendState = &blend,
                                               .layout = layout_,
                                               .renderPass = pass_};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(gpu_.handles().device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "compile the shaders");
    return gpu_.keep(pipeline, vkDestroyPipeline);
}

void BoxRenderer::begin(VkCommandBuffer commands) const {
    const VkRenderPassBeginInfo info = {
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass_, framebuffer_, {{}, target_.size}};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

void BoxRenderer::clear(VkCommandBuffer commands) const {
    const bool reversed = target_.compare == VK_COMPARE_OP_GREATER || target_.compare == VK_COMPARE_OP_GREATER_OR_EQUAL;
    const std::array<VkClearAttachment, 2> values = {
        {{VK_IMAGE_ASPECT_COLOR_BIT}, {VK_IMAGE_ASPECT_DEPTH_BIT, 0, {.depthStencil = {reversed ? 0.0F : 1.0F, 0}}}}};
    const VkClearRect whole = {{{}, target_.size}, 0, 1};
    begin(commands);
    vkCmdClearAttachments(commands, 2, values.data(), 1, &whole);
    vkCmdEndRenderPass(commands);
}

void BoxRenderer::draw(VkCommandBuffer commands, VkPipeline pipeline, const std::array<float, 16>& view_projection,
                       const Draws& draws) const {
    constexpr std::uint32_t stride = sizeof(VkDrawIndexedIndirectCommand);
    begin(commands);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &set_, 0, nullptr);
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof view_projection, &view_projection);
    vkCmdBindVertexBuffers(commands, 0, 1, &draws.instances.buffer, &draws.instances.offset);
    vkCmdBindIndexBuffer(commands, indices_.buffer, 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexedIndirect(commands, draws.commands.buffer, draws.commands.offset,
                             static_cast<std::uint32_t>(draws.commands.size / stride), stride);
    vkCmdEndRenderPass(commands);
}

void BoxRenderer::draw_depth(VkCommandBuffer commands, const std::array<float, 16>& view_projection,
                             const Draws& draws) const {
    draw(commands, depth_pipeline_, view_projection, draws);
}

void BoxRenderer::draw_colors(VkCommandBuffer commands, const std::array<float, 16>& view_projection,
                              const Draws& draws) const {
    draw(commands, color_pipeline_, view_projection, draws);
}

std::vector<std::uint32_t> BoxRenderer::pixels() const {
    if (target_.samples == VK_SAMPLE_COUNT_1_BIT) return color_.download();
    const Image resolved(gpu_, color_format, target_.size, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    const VkImageSubresourceLayers color = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageResolve all = {color, {}, color, {}, {target_.size.width, target_.size.height, 1}};
    gpu_.run([&](VkCommandBuffer commands) {
        vkCmdResolveImage(commands, color_.handle(), Image::layout, resolved.handle(), Image::layout, 1, &all);
    });
    return resolved.download();
}

} // namespace frusta::vulkan::host
