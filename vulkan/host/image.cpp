#include "host/image.hpp"

namespace frusta::vulkan::host {

Image::Owned::~Owned() {
    vkDestroyImageView(device, view, nullptr);
    vkDestroyImage(device, image, nullptr);
    vkFreeMemory(device, memory, nullptr);
}

Image::Image(const Gpu& gpu, VkFormat format, VkExtent2D size, VkImageUsageFlags usage, VkSampleCountFlagBits samples)
    : gpu_(gpu), aspect_((usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0 ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                                                    : VK_IMAGE_ASPECT_COLOR_BIT),
      owned_{gpu.handles().device} {
    const VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                     .imageType = VK_IMAGE_TYPE_2D,
                                     .format = format,
                                     .extent = {size.width, size.height, 1},
                                     .mipLevels = 1,
                                     .arrayLayers = 1,
                                     .samples = samples,
                                     .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                              VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    check(vkCreateImage(owned_.device, &image, nullptr, &owned_.image), "make an image");
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(owned_.device, owned_.image, &needs);
    owned_.memory = gpu.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check(vkBindImageMemory(owned_.device, owned_.image, owned_.memory, 0), "bind an image");
    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = owned_.image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = format,
                                        .subresourceRange = {aspect_, 0, 1, 0, 1}};
    check(vkCreateImageView(owned_.device, &view, nullptr, &owned_.view), "make a view of an image");
    depth_ = {owned_.view, layout, format, size, samples};

    const VkImageMemoryBarrier to_general = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                             .newLayout = layout,
                                             .image = owned_.image,
                                             .subresourceRange = view.subresourceRange};
    gpu.run([&](VkCommandBuffer commands) {
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                             nullptr, 0, nullptr, 1, &to_general);
    });
}

VkBufferImageCopy Image::whole() const {
    return {.imageSubresource = {aspect_, 0, 0, 1}, .imageExtent = {size().width, size().height, 1}};
}

void Image::upload(std::span<const float> pixels) const {
    const Buffer source = gpu_.upload(pixels);
    const VkBufferImageCopy all = whole();
    gpu_.run(
        [&](VkCommandBuffer commands) { vkCmdCopyBufferToImage(commands, source.buffer, handle(), layout, 1, &all); });
}

std::vector<std::uint32_t> Image::download() const {
    const std::size_t pixels = std::size_t{size().width} * size().height;
    const Buffer target = gpu_.buffer(4 * pixels);
    const VkBufferImageCopy all = whole();
    gpu_.run(
        [&](VkCommandBuffer commands) { vkCmdCopyImageToBuffer(commands, handle(), layout, target.buffer, 1, &all); });
    return gpu_.download<std::uint32_t>(target, pixels);
}

} // namespace frusta::vulkan::host
