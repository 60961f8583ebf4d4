#include "host/gpu.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <string_view>

namespace frusta::vulkan::host {
namespace {

int preference(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 4;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 1;
    default: return 2;
    }
}

template <class T, class Function, class... Owners>
std::vector<T> list(Function function, Owners... owners) {
    std::uint32_t count = 0;
    function(owners..., &count, nullptr);
    std::vector<T> items(count);
    function(owners..., &count, items.data());
    items.resize(std::min<std::size_t>(count, items.size()));
    return items;
}

bool has(const std::vector<VkExtensionProperties>& extensions, std::string_view name) {
    return std::ranges::any_of(extensions, [name](const auto& extension) { return extension.extensionName == name; });
}

} // namespace

void check(VkResult result, const char* action) {
    if (result == VK_SUCCESS) return;
    const bool memory = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
    throw std::runtime_error(std::string("Vulkan could not ") + action + ": " +
                             (memory ? "out of memory" : "VkResult " + std::to_string(result)));
}

void check(Status status) {
    if (status != Status::ok) throw std::runtime_error(describe(status));
}

void barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkAccessFlags written, VkPipelineStageFlags to,
             VkAccessFlags used) {
    const VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, written, used};
    vkCmdPipelineBarrier(commands, from, to, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

Gpu::Cleanup::~Cleanup() {
    for (; !steps.empty(); steps.pop_back()) steps.back()();
}

Gpu::Gpu(Work work) {
    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "frusta", .apiVersion = VK_API_VERSION_1_1};
    // Without this, the loader hides drivers such as MoltenVK.
    const char* portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    const bool portable =
        has(list<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr), portability);
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .flags = portable ? VkInstanceCreateFlags{VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR} : 0,
        .pApplicationInfo = &application,
        .enabledExtensionCount = portable ? 1U : 0U,
        .ppEnabledExtensionNames = &portability};
    const VkResult result = vkCreateInstance(&info, nullptr, &handles_.instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        throw std::runtime_error("there is no Vulkan device: no driver was found");
    check(result, "start");
    cleanup_.steps.emplace_back([instance = handles_.instance] { vkDestroyInstance(instance, nullptr); });
    handles_.get_instance_proc_addr = vkGetInstanceProcAddr;

    const bool draws = work == Work::drawing;
    const VkQueueFlags needed = VK_QUEUE_COMPUTE_BIT | (draws ? VK_QUEUE_GRAPHICS_BIT : 0);
    int best = 0;
    for (VkPhysicalDevice device : list<VkPhysicalDevice>(vkEnumeratePhysicalDevices, handles_.instance)) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(device, &properties);
        const auto families = list<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
        const auto family = std::ranges::find_if(families, [&](auto& f) { return (f.queueFlags & needed) == needed; });
        if (family == families.end() || preference(properties.deviceType) <= best ||
            properties.apiVersion < VK_API_VERSION_1_1)
            continue;
        best = preference(properties.deviceType);
        handles_.physical_device = device;
        properties_ = properties;
        family_ = static_cast<std::uint32_t>(family - families.begin());
        timestamp_bits_ = family->timestampValidBits;
    }
    if (best == 0) throw std::runtime_error("there is no Vulkan device of version 1.1 or later");
    open(work);
}

void Gpu::open(Work work) {
    const bool draws = work == Work::drawing;
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = family_,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkPhysicalDeviceFeatures features = {.multiDrawIndirect = draws, .drawIndirectFirstInstance = draws};
    // A device that has this extension requires it.
    const char* subset = "VK_KHR_portability_subset";
    const bool is_subset = has(
        list<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, handles_.physical_device, nullptr), subset);
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = is_subset ? 1U : 0U,
                                     .ppEnabledExtensionNames = &subset,
                                     .pEnabledFeatures = &features};
    check(vkCreateDevice(handles_.physical_device, &info, nullptr, &handles_.device),
          draws ? "open the device for indirect draws" : "open the device");
    cleanup_.steps.emplace_back([device = handles_.device] { vkDestroyDevice(device, nullptr); });
    vkGetDeviceQueue(handles_.device, family_, 0, &queue_);

    pool_ = create(vkCreateCommandPool, vkDestroyCommandPool,
                   {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family_});
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(handles_.device, &commands, &commands_), "make a command buffer");
    timestamps_ = create(
        vkCreateQueryPool, vkDestroyQueryPool,
        {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2});
}

void Gpu::run(const Recording& record) const {
    check(vkResetCommandPool(handles_.device, pool_, 0), "reset the commands");
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands_, &begin), "begin the commands");
    record(commands_);
    barrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT,
            VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
    check(vkEndCommandBuffer(commands_), "record the commands");
    const VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
    check(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), "submit the commands");
    check(vkQueueWaitIdle(queue_), "finish the commands");
}

double Gpu::milliseconds(const Recording& record) const {
    if (timestamp_bits_ == 0) throw std::runtime_error("the Vulkan device has no timestamps");
    run([&](VkCommandBuffer commands) {
        vkCmdResetQueryPool(commands, timestamps_, 0, 2);
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, timestamps_, 0);
        record(commands);
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_, 1);
    });
    std::array<std::uint64_t, 2> ticks = {};
    check(vkGetQueryPoolResults(handles_.device, timestamps_, 0, 2, sizeof ticks, ticks.data(), sizeof ticks[0],
                                VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "read the timestamps");
    const std::uint64_t elapsed = (ticks[1] - ticks[0]) & (~std::uint64_t{0} >> (64 - timestamp_bits_));
    return static_cast<double>(elapsed) * static_cast<double>(properties_.limits.timestampPeriod) * 1e-6;
}

Gpu::BoundSet Gpu::bind(const std::vector<Resource>& resources) {
    const auto count = static_cast<std::uint32_t>(resources.size());
    std::vector<VkDescriptorSetLayoutBinding> bindings(count);
    std::vector<VkDescriptorPoolSize> kinds(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        bindings[i] = {i, resources[i].type, 1, VK_SHADER_STAGE_ALL};
        kinds[i] = {resources[i].type, 1};
    }
    BoundSet bound = {
        create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
               {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, count, bindings.data()})};
    VkDescriptorPool pool = create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                   {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, count, kinds.data()});
    const VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                             &bound.layout};
    check(vkAllocateDescriptorSets(handles_.device, &set, &bound.set), "make a descriptor set");
    for (std::uint32_t i = 0; i < count; ++i) {
        const auto& [type, range, view] = resources[i];
        const VkDescriptorBufferInfo buffer = {range.buffer, range.offset, range.size};
        const VkDescriptorImageInfo image = {VK_NULL_HANDLE, view, VK_IMAGE_LAYOUT_GENERAL};
        const VkWriteDescriptorSet write = {
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, bound.set, i, 0, 1, type, &image, &buffer};
        vkUpdateDescriptorSets(handles_.device, 1, &write, 0, nullptr);
    }
    return bound;
}

VkPipelineShaderStageCreateInfo Gpu::shader(VkShaderStageFlagBits stage, std::span<const std::uint32_t> code) {
    VkShaderModule compiled = create(
        vkCreateShaderModule, vkDestroyShaderModule,
        {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size_bytes(), .pCode = code.data()});
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = compiled,
            .pName = "main"};
}

VkDeviceMemory Gpu::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) const {
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(handles_.physical_device, &kinds);
    for (std::uint32_t i = 0; i < kinds.memoryTypeCount; ++i) {
        if ((needs.memoryTypeBits >> i & 1) == 0 || (kinds.memoryTypes[i].propertyFlags & flags) != flags) continue;
        const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, i};
        VkDeviceMemory memory = VK_NULL_HANDLE;
        check(vkAllocateMemory(handles_.device, &info, nullptr, &memory), "allocate memory");
        return memory;
    }
    throw std::runtime_error("the Vulkan device has no suitable memory");
}

// With `mapped`, it is in memory that the host can reach.
Buffer Gpu::make_buffer(VkDeviceSize size, void** mapped) const {
    struct Owner {
        VkDevice device = VK_NULL_HANDLE;
        VkBuffer buffer = VK_NULL_HANDLE;
        VkDeviceMemory memory = VK_NULL_HANDLE;
        ~Owner() {
            vkDestroyBuffer(device, buffer, nullptr);
            vkFreeMemory(device, memory, nullptr);
        }
    };
    const auto owner = std::make_shared<Owner>();
    owner->device = handles_.device;
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = size,
                                     .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                              VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                              VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                              VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
    check(vkCreateBuffer(handles_.device, &info, nullptr, &owner->buffer), "make a buffer");
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(handles_.device, owner->buffer, &needs);
    const VkMemoryPropertyFlags shared = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    owner->memory = allocate(needs, mapped != nullptr ? shared : local);
    check(vkBindBufferMemory(handles_.device, owner->buffer, owner->memory, 0), "bind a buffer");
    if (mapped != nullptr) check(vkMapMemory(handles_.device, owner->memory, 0, size, 0, mapped), "map a buffer");
    return {{owner->buffer, 0, size}, owner};
}

Buffer Gpu::buffer(VkDeviceSize size) const { return size != 0 ? make_buffer(size, nullptr) : Buffer{}; }

Buffer Gpu::upload_bytes(std::span<const std::byte> bytes) const {
    if (bytes.empty()) return {};
    void* mapped = nullptr;
    const Buffer staging = make_buffer(bytes.size(), &mapped);
    std::memcpy(mapped, bytes.data(), bytes.size());
    Buffer result = buffer(bytes.size());
    const VkBufferCopy region = {0, 0, bytes.size()};
    run([&](VkCommandBuffer commands) { vkCmdCopyBuffer(commands, staging.buffer, result.buffer, 1, &region); });
    return result;
}

void Gpu::download_bytes(const Range& range, std::span<std::byte> bytes) const {
    if (bytes.empty()) return;
    void* mapped = nullptr;
    const Buffer staging = make_buffer(bytes.size(), &mapped);
    const VkBufferCopy region = {range.offset, 0, bytes.size()};
    run([&](VkCommandBuffer commands) { vkCmdCopyBuffer(commands, range.buffer, staging.buffer, 1, &region); });
    std::memcpy(bytes.data(), mapped, bytes.size());
}

} // namespace frusta::vulkan::host
