#include "renderer.hpp"

#include "example_vulkan_city_spirv.hpp"

#include <array>

using frusta::vulkan::host::check;

namespace {

constexpr VkFormat color_format = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
constexpr VkRect2D whole_picture = {{0, 0}, {Renderer::width, Renderer::height}};

// As box.vert reads them.
std::vector<std::uint32_t> box_indices() {
    std::vector<std::uint32_t> indices;
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
        const std::uint32_t u = 1U << (axis + 1) % 3, v = 1U << (axis + 2) % 3;
        for (const std::uint32_t side : {0U, 1U << axis}) {
            for (const std::uint32_t corner : {0U, u, v, u, u | v, v}) indices.push_back(axis << 3 | side | corner);
        }
    }
    return indices;
}

} // namespace

Renderer::Renderer(Gpu& gpu)
    : gpu_(gpu), indices_(gpu.upload(box_indices())), picture_(gpu.buffer(VkDeviceSize{4} * width * height)) {
    make_pass();
    make_pipeline();
}

VkImageView Renderer::make_attachment(VkFormat format, VkImageUsageFlags usage, VkImageAspectFlags aspect,
                                      VkImage& image) {
    image = gpu_.create(vkCreateImage, vkDestroyImage,
                        {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .imageType = VK_IMAGE_TYPE_2D,
                         .format = format,
                         .extent = {width, height, 1},
                         .mipLevels = 1,
                         .arrayLayers = 1,
                         .samples = VK_SAMPLE_COUNT_1_BIT,
                         .usage = usage});
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu_.handles().device, image, &needs);
    VkDeviceMemory memory = gpu_.keep(gpu_.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), vkFreeMemory);
    check(vkBindImageMemory(gpu_.handles().device, image, memory, 0), "bind an image");
    return gpu_.create(vkCreateImageView, vkDestroyImageView,
                       {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                        .image = image,
                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                        .format = format,
                        .subresourceRange = {aspect, 0, 1, 0, 1}});
}

void Renderer::make_pass() {
    const auto cleared = [](VkFormat format, VkImageLayout afterwards) {
        return VkAttachmentDescription{.format = format,
                                       .samples = VK_SAMPLE_COUNT_1_BIT,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                       .finalLayout = afterwards};
    };
    const VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference depth = {1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    const std::array attachments = {cleared(color_format, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL),
                                    cleared(depth_format, depth.layout)};
    const VkSubpassDescription subpass = {
        .colorAttachmentCount = 1, .pColorAttachments = &color, .pDepthStencilAttachment = &depth};
    const VkSubpassDependency before_copy = {.dstSubpass = VK_SUBPASS_EXTERNAL,
                                             .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                             .dstStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
                                             .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                             .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT};
    pass_ = gpu_.create(
        vkCreateRenderPass, vkDestroyRenderPass,
        {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 2, attachments.data(), 1, &subpass, 1, &before_copy});

    const std::array views = {
        make_attachment(color_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                        VK_IMAGE_ASPECT_COLOR_BIT, color_),
        make_attachment(depth_format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_IMAGE_ASPECT_DEPTH_BIT, depth_)};
    framebuffer_ =
        gpu_.create(vkCreateFramebuffer, vkDestroyFramebuffer,
                    {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass_, 2, views.data(), width, height, 1});
}

void Renderer::make_pipeline() {
    const VkPushConstantRange camera = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(glm::mat4)};
    layout_ = gpu_.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                          {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 0, nullptr, 1, &camera});
    const std::array stages = {gpu_.shader(VK_SHADER_STAGE_VERTEX_BIT, frusta::spirv::box_vert()),
                               gpu_.shader(VK_SHADER_STAGE_FRAGMENT_BIT, frusta::spirv::box_frag())};

    const VkVertexInputBindingDescription boxes = {0, sizeof(frusta::Box), VK_VERTEX_INPUT_RATE_INSTANCE};
    const std::array<VkVertexInputAttributeDescription, 2> corners = {
        {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0}, {1, 0, VK_FORMAT_R32G32B32_SFLOAT, sizeof(frusta::Vec3)}}};
    const VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 1, &boxes, 2, corners.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport viewport = {0, 0, width, height, 0, 1};
    const VkPipelineViewportStateCreateInfo viewports = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &whole_picture};
    const VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {.sType =
                                                              VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                          .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth = {.sType =
                                                             VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                         .depthTestEnable = VK_TRUE,
                                                         .depthWriteEnable = VK_TRUE,
                                                         .depthCompareOp = VK_COMPARE_OP_LESS};
    const VkPipelineColorBlendAttachmentState opaque = {.colorWriteMask = 0xf};
    const VkPipelineColorBlendStateCreateInfo blend = {.sType =
                                                           VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                       .attachmentCount = 1,
                                                       .pAttachments = &opaque};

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
    check(vkCreateGraphicsPipelines(gpu_.handles().device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_),
          "compile the shaders");
    gpu_.keep(pipeline_, vkDestroyPipeline);
}

void Renderer::begin(VkCommandBuffer commands, const glm::mat4& view_projection, const Buffer& boxes) const {
    const std::array<VkClearValue, 2> clear = {{{.color = {{0.6F, 0.75F, 0.9F, 1}}}, {.depthStencil = {1, 0}}}};
    const VkRenderPassBeginInfo info = {
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass_, framebuffer_, whole_picture, 2, clear.data()};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof view_projection, &view_projection);
    vkCmdBindVertexBuffers(commands, 0, 1, &boxes.buffer, &boxes.offset);
    vkCmdBindIndexBuffer(commands, indices_.buffer, 0, VK_INDEX_TYPE_UINT32);
}

void Renderer::end(VkCommandBuffer commands) const {
    vkCmdEndRenderPass(commands);
    const VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {width, height, 1}};
    vkCmdCopyImageToBuffer(commands, color_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, picture_.buffer, 1, &all);
}

std::vector<std::uint32_t> Renderer::pixels() const {
    return gpu_.download<std::uint32_t>(picture_, std::size_t{width} * height);
}
