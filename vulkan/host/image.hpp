#pragma once

#include "host/gpu.hpp"

namespace frusta::vulkan::host {

/// A 2D image with a view of it. It is always in the general layout, and must go before the Gpu does.
class Image {
public:
    static constexpr VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;

    Image(const Gpu& gpu, VkFormat format, VkExtent2D size, VkImageUsageFlags usage,
          VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT);
    Image(const Image&) = delete;
    Image& operator=(const Image&) = delete;

    VkImage handle() const { return owned_.image; }
    VkImageView view() const { return owned_.view; }
    VkExtent2D size() const { return depth_.size; }
    const DepthImage& as_depth() const { return depth_; }

    /// Row by row, with four bytes to a pixel.
    void upload(std::span<const float> pixels) const;
    std::vector<std::uint32_t> download() const;

private:
    struct Owned {
        VkDevice device;
        VkImage image = VK_NULL_HANDLE;
        VkDeviceMemory memory = VK_NULL_HANDLE;
        VkImageView view = VK_NULL_HANDLE;
        ~Owned();
    };

    VkBufferImageCopy whole() const;

    const Gpu& gpu_;
    VkImageAspectFlags aspect_;
    Owned owned_;
    DepthImage depth_;
};

} // namespace frusta::vulkan::host
