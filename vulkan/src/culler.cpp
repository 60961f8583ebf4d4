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
        all.properties.limits.maxPerStageDescriptorStorageBuffers < binding_count - 1 + output_count)
        return std::nullopt;
    return all.properties.limits;
}

template <std::size_t Count>
VkResult make_set_layout(const Pipelines& p, const std::array<VkDescriptorType, Count>& types,
                         VkDescriptorSetLayout& layout) {
    std::array<VkDescriptorSetLayoutBinding, Count> bindings;
    for (std::uint32_t i = 0; i < Count; ++i) bindings[i] = {i, types[i], 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
    const VkDescriptorSetLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                  .bindingCount = Count,
                                                  .pBindings = bindings.data()};
    return create(p.vk.CreateDescriptorSetLayout, p.device, info, layout);
}

VkResult make_layout(const Pipelines& p, std::initializer_list<VkDescriptorSetLayout> sets,
                     std::uint32_t constant_bytes, VkPipelineLayout& layout) {
    const VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, constant_bytes};
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = static_cast<std::uint32_t>(sets.size()),
                                             .pSetLayouts = sets.begin(),
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &constants};
    return create(p.vk.CreatePipelineLayout, p.device, info, layout);
}

VkResult make_layouts(Pipelines& p) {
    if (const VkResult failure = make_set_layout(p, chunk_types, p.chunk_set)) return failure;
    if (const VkResult failure = make_set_layout(p, output_types, p.output_set)) return failure;
    if (const VkResult failure = make_set_layout(p, pyramid_types, p.pyramid_set)) return failure;
    if (const VkResult failure = make_layout(p, {p.chunk_set, p.output_set}, sizeof(Dispatch), p.layout))
        return failure;
    return make_layout(p, {p.pyramid_set}, sizeof(PyramidDispatch), p.pyramid_layout);
}

std::array<std::uint32_t, constant_count> constants_of(const Options& options) {
    std::array<std::uint32_t, constant_count> constants;
    constants[shape_constant] = static_cast<std::uint32_t>(options.shape);
    constants[matrix_constant] = options.matrices ? static_cast<std::uint32_t>(*options.matrices) : no_matrices;
    constants[layers_constant] = options.layers;
    constants[clusters_constant] = options.clusters;
    constants[draws_constant] = options.entries == Entries::draws;
    constants[views_constant] = options.views;
    constants[levels_constant] = options.levels;
    constants[occlusion_constant] = options.occlusion;
    constants[meshlets_constant] = options.meshlets;
    return constants;
}

VkResult make_pipeline(const Pipelines& p, std::span<const std::uint32_t> code, VkPipelineLayout layout,
                       VkPipeline& pipeline) {
    const auto constants = constants_of(p.options);
    std::array<VkSpecializationMapEntry, constant_count> entries;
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
                                              .layout = layout};
    const VkResult result =
        p.vk.CreateComputePipelines(p.vk.device, p.device.pipeline_cache, 1, &info, p.device.allocator, &pipeline);
    p.vk.DestroyShaderModule(p.vk.device, shader, p.device.allocator);
    return result;
}

VkResult make_pipelines(Pipelines& p) {
    if (const VkResult failure = make_layouts(p)) return failure;
    const bool grouped = p.options.entries == Entries::instances;
    const struct {
        bool wanted;
        std::span<const std::uint32_t> code;
        VkPipelineLayout layout;
        VkPipeline& pipeline;
    } all[] = {{true, spirv::test_comp(), p.layout, p.test},
               {true, spirv::refine_comp(), p.layout, p.refine},
               {true, spirv::scan_comp(), p.layout, p.scan},
               {!grouped, spirv::write_comp(), p.layout, p.write},
               {grouped, spirv::group_comp(), p.layout, p.group},
               {p.options.meshlets, spirv::meshlets_comp(), p.layout, p.meshlets},
               {p.options.clusters, spirv::fit_comp(), p.layout, p.fit},
               {p.options.occlusion, spirv::pyramid_comp(), p.pyramid_layout, p.pyramid},
               {p.options.occlusion, spirv::pyramid_multisampled_comp(), p.pyramid_layout, p.multisampled_pyramid}};
    for (const auto& [wanted, code, layout, pipeline] : all)
        if (const VkResult failure = wanted ? make_pipeline(p, code, layout, pipeline) : VK_SUCCESS) return failure;
    return VK_SUCCESS;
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
    } else if (options.levels > max_levels || (options.meshlets && options.entries == Entries::instances)) {
        status_ = Status::bad_options;
    } else {
        const Functions vk = {device.device, FRUSTA_FETCH(device, vkGetDeviceProcAddr)};
        pipelines_.reset(std::pmr::polymorphic_allocator<>(device.memory)
                             .new_object<Pipelines>(Pipelines{device, options, *limits, vk}));
        status_ = status_of(make_pipelines(*pipelines_));
    }
}

void detail::Destroy::operator()(Pipelines* pipelines) const {
    const Pipelines& p = *pipelines;
    for (VkPipeline pipeline :
         {p.test, p.refine, p.scan, p.fit, p.write, p.group, p.meshlets, p.pyramid, p.multisampled_pyramid})
        p.vk.DestroyPipeline(p.vk.device, pipeline, p.device.allocator);
    for (VkPipelineLayout layout : {p.layout, p.pyramid_layout})
        p.vk.DestroyPipelineLayout(p.vk.device, layout, p.device.allocator);
    for (VkDescriptorSetLayout layout : {p.chunk_set, p.output_set, p.pyramid_set})
        p.vk.DestroyDescriptorSetLayout(p.vk.device, layout, p.device.allocator);
    std::pmr::polymorphic_allocator<>(p.device.memory).delete_object(pipelines);
}

} // namespace frusta::vulkan
