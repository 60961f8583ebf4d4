#include "frusta/vulkan.hpp"

namespace frusta::vulkan {

const char* describe(Status status) {
    switch (status) {
    case Status::ok: return "no error";
    case Status::missing_handle: return "a device handle is null, or the culler or batch is empty";
    case Status::unsupported_device: return "the device lacks Vulkan 1.1, subgroup arithmetic or 15 storage buffers";
    case Status::out_of_memory: return "Vulkan ran out of memory";
    case Status::vulkan_error: return "a Vulkan call failed";
    case Status::wrong_view_count: return "there are no views, or more than the culler or the device allows";
    case Status::too_many_objects: return "there are more objects than the capacity, or than 2^30";
    case Status::missing_buffer: return "a buffer or a view's list is missing";
    case Status::unexpected_buffer: return "a buffer is given that the options do not use";
    case Status::misaligned_buffer: return "a buffer's offset or stride is misaligned";
    case Status::buffer_too_small: return "a buffer is too small for the capacity";
    case Status::range_too_large: return "a range is VK_WHOLE_SIZE, or longer than the device's maxStorageBufferRange";
    case Status::unsupported_rule:
        return "a view has a rule that the GPU does not apply, or levels of detail without the option";
    case Status::bad_options: return "the options do not go together, or lack what the call needs";
    case Status::bad_image: return "the depth image has a bad size, layout, format or number of samples";
    case Status::bad_camera:
        return "the pyramid's matrix or viewport is not finite, or its comparison is neither less nor greater";
    case Status::no_viewport_height: return frusta::describe(frusta::Status::no_viewport_height);
    case Status::no_eye: return frusta::describe(frusta::Status::no_eye);
    case Status::too_many_thresholds: return "a view has more than 16 thresholds of detail";
    case Status::not_finite: return "a rule holds a NaN";
    }
    return "unknown status";
}

} // namespace frusta::vulkan
