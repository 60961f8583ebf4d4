// Checks the device and makes the pipelines.
#include "state.hpp"

#include "frusta_vulkan_spirv.hpp"

namespace frusta::vulkan {
namespace {

using namespace detail;

#define FRUSTA_FETCH(device, name)                                                                                     \
    reinterpret_cast<PFN_##name>((device).get_instance_proc_addr((device).instance, #name))

// The limits of a device that can run the shaders. The workgroups and shared memory fit every device.
std::optional<VkPhysicalDeviceLimits> limits_if_supported(const Device& device) {
    const auto get_properties = FRUSTA_FETCH(device, vkGetPhysicalDeviceProperties2);
    if (get_properties == nullptr) return std::nullopt;
    VkPhysicalDeviceSubgroupProperties subgroups = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &subgroups};
    get_properties(device.physical_device, &all);
    // A device older than 1.1 leaves the subgroup properties at 0.
    if ((subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) == 0 ||
        (subgroups.supportedOperations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT) == 0 ||
        all.properties.limits.maxPerStageDescriptorStorageBuffers < binding_count)
        return std::nullopt;
    return all.properties.limits;
}

VkResult make_set_layout(const Pipelines& p, std::span<const VkDescriptorSetLayoutBinding> bindings,
                         VkDescriptorSetLayout& layout) {
    const VkDescriptorSetLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                  .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                                  .pBindings = bindings.data()};
    return create(p.vk.CreateDescriptorSetLayout, p.device, info, layout);
}

VkResult make_layouts(Pipelines& p) {
    std::array<VkDescriptorSetLayoutBinding, binding_count> chunk;
    for (std::uint32_t i = 0; i < binding_count; ++i)
        chunk[i] = {i, descriptor_type(i), 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
    const VkDescriptorSetLayoutBinding list = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT};
    if (const VkResult failure = make_set_layout(p, chunk, p.set_layouts[0])) return failure;
    if (const VkResult failure = make_set_layout(p, {&list, 1}, p.set_layouts[1])) return failure;

    const VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(Dispatch)};
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 2,
                                             .pSetLayouts = p.set_layouts.data(),
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &constants};
    return create(p.vk.CreatePipelineLayout, p.device, info, p.layout);
}

VkResult make_pipeline(const Pipelines& p, std::span<const std::uint32_t> code, VkPipeline& pipeline) {
    const Options& options = p.options;
    const std::array<std::uint32_t, 6> constants = {static_cast<std::uint32_t>(options.shape),
                                                    options.matrices ? static_cast<std::uint32_t>(*options.matrices) + 1
                                                                     : 0,
                                                    options.layers,
                                                    options.clusters,
                                                    options.entries == Entries::draws,
                                                    options.views};
    std::array<VkSpecializationMapEntry, constants.size()> entries;
    for (std::uint32_t i = 0; i < entries.size(); ++i) entries[i] = {i, 4 * i, 4};
    const VkSpecializationInfo specialization = {entries.size(), entries.data(), sizeof constants, constants.data()};

    const VkShaderModuleCreateInfo source = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size_bytes(), .pCode = code.data()};
    VkShaderModule shader = VK_NULL_HANDLE;
    if (const VkResult failure = create(p.vk.CreateShaderModule, p.device, source, shader)) return failure;
    const VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                              .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                        .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                        .module = shader,
                                                        .pName = "main",
                                                        .pSpecializationInfo = &specialization},
                                              .layout = p.layout};
    const VkResult result =
        p.vk.CreateComputePipelines(p.vk.device, p.device.pipeline_cache, 1, &info, p.device.allocator, &pipeline);
    p.vk.DestroyShaderModule(p.vk.device, shader, p.device.allocator);
    return result;
}

VkResult make_pipelines(Pipelines& p) {
    if (const VkResult failure = make_layouts(p)) return failure;
    if (const VkResult failure = make_pipeline(p, spirv::test_comp(), p.test)) return failure;
    if (const VkResult failure = make_pipeline(p, spirv::scan_comp(), p.scan)) return failure;
    if (const VkResult failure = make_pipeline(p, spirv::write_comp(), p.write)) return failure;
    return p.options.clusters ? make_pipeline(p, spirv::fit_comp(), p.fit) : VK_SUCCESS;
}

} // namespace

Culler::Culler(const Device& device, const Options& options) : options_(options) {
    if (device.instance == VK_NULL_HANDLE || device.physical_device == VK_NULL_HANDLE ||
        device.device == VK_NULL_HANDLE || device.get_instance_proc_addr == nullptr || device.memory == nullptr) {
        status_ = Status::missing_handle;
    } else if (const auto limits = limits_if_supported(device); !limits) {
        status_ = Status::unsupported_device;
    } else if (options.views == 0 || options.views > max_views ||
               options.views * sizeof(PackedView) > limits->maxUniformBufferRange) {
        status_ = Status::wrong_view_count;
    } else {
        const Functions vk = {device.device, FRUSTA_FETCH(device, vkGetDeviceProcAddr)};
        pipelines_.reset(std::pmr::polymorphic_allocator<>(device.memory)
                             .new_object<Pipelines>(Pipelines{device, options, *limits, vk}));
        status_ = status_of(make_pipelines(*pipelines_));
    }
}

void detail::Destroy::operator()(Pipelines* pipelines) const {
    const Pipelines& p = *pipelines;
    for (VkPipeline pipeline : {p.test, p.scan, p.write, p.fit})
        p.vk.DestroyPipeline(p.vk.device, pipeline, p.device.allocator);
    p.vk.DestroyPipelineLayout(p.vk.device, p.layout, p.device.allocator);
    for (VkDescriptorSetLayout layout : p.set_layouts)
        p.vk.DestroyDescriptorSetLayout(p.vk.device, layout, p.device.allocator);
    std::pmr::polymorphic_allocator<>(p.device.memory).delete_object(pipelines);
}

} // namespace frusta::vulkan
