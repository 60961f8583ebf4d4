// Binds a depth image, and records the building of its pyramid.
#include "commands.hpp"
#include "pyramid_header.hpp"
#include "state.hpp"

#include <algorithm>
#include <bit>

namespace frusta::vulkan {
namespace {

using namespace detail;

Status bind_all(PyramidBindings& b) {
    const Pipelines& p = *b.pipelines;
    const auto [view, layout, format, size, samples] = b.depth;
    if (!p.options.occlusion) return Status::bad_options;
    if (view == VK_NULL_HANDLE) return Status::missing_handle;
    if (std::max(size.width - 1, size.height - 1) >> pyramid_levels != 0 || !depth_step_of(format) ||
        layout == VK_IMAGE_LAYOUT_UNDEFINED || !std::has_single_bit(static_cast<std::uint32_t>(samples)))
        return Status::bad_image;
    const VkDeviceSize bytes = pyramid_bytes(size);
    if (bytes > p.limits.maxStorageBufferRange) return Status::range_too_large;
    if (const Status status =
            check(b.memory, true, bytes, std::max<VkDeviceSize>(p.limits.minStorageBufferOffsetAlignment, 4));
        status != Status::ok)
        return status;

    if (const VkResult failure = make_pool(p, 1, b.pool)) return status_of(failure);
    if (const VkResult failure = allocate_set(p, b.pool, p.pyramid_set, b.set)) return status_of(failure);
    bind(p, b.set, quads_binding, pyramid_types[quads_binding], {b.memory.buffer, b.memory.offset, bytes});
    const VkDescriptorImageInfo image = {VK_NULL_HANDLE, view, layout};
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = b.set,
                                        .dstBinding = depth_binding,
                                        .descriptorCount = 1,
                                        .descriptorType = pyramid_types[depth_binding],
                                        .pImageInfo = &image};
    p.vk.UpdateDescriptorSets(p.vk.device, 1, &write, 0, nullptr);
    return Status::ok;
}

} // namespace

VkDeviceSize pyramid_bytes(VkExtent2D size) {
    return sizeof(glsl::FrustaPyramid) +
           2 * sizeof(uint) * quads_before({std::max(size.width, 1U), std::max(size.height, 1U)}, pyramid_levels);
}

Pyramid::Pyramid(const Culler& culler, const DepthImage& depth, const Range& memory) : status_(culler.status()) {
    if (status_ != Status::ok) return;
    bindings_.reset(std::pmr::polymorphic_allocator<>(culler.pipelines_->device.memory)
                        .new_object<PyramidBindings>(PyramidBindings{culler.pipelines_.get(), depth, memory}));
    status_ = bind_all(*bindings_);
}

Status Pyramid::record_build(VkCommandBuffer commands, const DepthCamera& camera) const {
    if (!valid()) return status();
    const Pipelines& p = *bindings_->pipelines;
    const DepthImage& depth = bindings_->depth;
    const Commands to = {p.vk, commands, p.pyramid_layout};
    glsl::FrustaPyramid header;
    const bool good_camera = make_header(depth, camera, p.limits.subPixelPrecisionBits, header);
    to.before_transfer();
    to.write(bindings_->memory, 0, header);
    to.after_transfer();
    if (!good_camera) return Status::bad_camera;

    to.use(depth.samples != VK_SAMPLE_COUNT_1_BIT ? p.multisampled_pyramid : p.pyramid);
    to.use_set(0, bindings_->set);
    const bool reversed = is_reversed(camera.compare);
    PyramidDispatch constants = {0, static_cast<uint>(depth.samples), reversed ? 0.0F : 1.0F, reversed ? 1.0F : -1.0F};
    for (VkExtent2D squares = {}; squares.width * squares.height != 1; constants.first_level += levels_at_once) {
        squares = texels_in(depth.size, constants.first_level + levels_at_once);
        to.dispatch(constants, squares.width, squares.height);
        to.await_compute();
    }
    return Status::ok;
}

void detail::Destroy::operator()(PyramidBindings* bindings) const { destroy_with_pool(bindings); }

} // namespace frusta::vulkan
