// What a renderer would have already: a device, a queue and buffers. The tool, the example, the tests and the
// benchmark share it. It waits for everything that it submits, and throws std::runtime_error on failure.
#pragma once

#include <frusta/vulkan.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace frusta::vulkan::host {

void check(VkResult result, const char* action);
void check(Status status);

void barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkAccessFlags written, VkPipelineStageFlags to,
             VkAccessFlags used);

/// Its memory is freed with its last copy, which must go before the Gpu does.
struct Buffer : Range {
    std::shared_ptr<void> owner;
};

enum class Work { compute, drawing };

class Gpu {
public:
    using Recording = std::function<void(VkCommandBuffer)>;

    /// Takes the fastest kind of device that can do the work.
    explicit Gpu(Work work = Work::compute);
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;

    const Device& handles() const { return handles_; }
    const VkPhysicalDeviceProperties& properties() const { return properties_; }
    /// Such as lavapipe, whose timings say nothing about a GPU.
    bool is_software() const { return properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }

    /// Submits the commands and waits. Whatever is run next sees their results.
    void run(const Recording& record) const;
    /// Runs them between two timestamp queries.
    double milliseconds(const Recording& record) const;

    /// In the device's own memory, and fit for any use.
    Buffer buffer(VkDeviceSize size) const;

    template <class Elements>
    Buffer upload(const Elements& elements) const {
        return upload_bytes(std::as_bytes(std::span(elements)));
    }

    /// The first `count` elements.
    template <class T>
    std::vector<T> download(const Range& range, std::size_t count) const {
        std::vector<T> elements(count);
        download_bytes(range, std::as_writable_bytes(std::span(elements)));
        return elements;
    }

    /// Makes an object that lasts as long as the device.
    template <class Info, class Handle>
    Handle create(VkResult(VKAPI_PTR* make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                  void(VKAPI_PTR* destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
        Handle handle = VK_NULL_HANDLE;
        check(make(handles_.device, &info, nullptr, &handle), "make an object");
        return keep(handle, destroy);
    }

    template <class Handle>
    Handle keep(Handle handle, void(VKAPI_PTR* destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
        cleanup_.steps.emplace_back([=, device = handles_.device] { destroy(device, handle, nullptr); });
        return handle;
    }

    /// A buffer, or else a sampled image in the general layout.
    struct Resource {
        VkDescriptorType type;
        Range buffer = {};
        VkImageView image = VK_NULL_HANDLE;
    };
    struct BoundSet {
        VkDescriptorSetLayout layout;
        VkDescriptorSet set;
    };
    /// A descriptor set with a binding for each, from 0 on.
    BoundSet bind(const std::vector<Resource>& resources);

    VkPipelineShaderStageCreateInfo shader(VkShaderStageFlagBits stage, std::span<const std::uint32_t> code);
    VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) const;

private:
    struct Cleanup {
        std::vector<std::function<void()>> steps;
        ~Cleanup();
    };

    void open(Work work);
    Buffer make_buffer(VkDeviceSize size, void** mapped) const;
    Buffer upload_bytes(std::span<const std::byte> bytes) const;
    void download_bytes(const Range& range, std::span<std::byte> bytes) const;

    Cleanup cleanup_;
    Device handles_;
    VkPhysicalDeviceProperties properties_ = {};
    std::uint32_t family_ = 0;
    std::uint32_t timestamp_bits_ = 0;
    VkQueue queue_ = VK_NULL_HANDLE;
    VkCommandPool pool_ = VK_NULL_HANDLE;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    VkQueryPool timestamps_ = VK_NULL_HANDLE;
};

} // namespace frusta::vulkan::host
