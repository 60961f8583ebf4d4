// Culling on the GPU, inside the caller's renderer: their device, their buffers, their command buffer.
// It records commands, and never submits, waits or reads back. docs/vulkan.md gives the layouts and barriers.
#pragma once

#include "frusta/cull.hpp"
#include "frusta/matrix.hpp"
#include "frusta/shapes.hpp"
#include "frusta/view.hpp"

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>

namespace frusta::vulkan {

enum class Status {
    ok,
    missing_handle,     ///< A handle of the Device is null, or the object was never made or was moved from.
    unsupported_device, ///< It lacks Vulkan 1.1, subgroup arithmetic in compute, or eight storage buffers.
    out_of_memory,      ///< On the host or the device.
    vulkan_error,       ///< Any other failure of a Vulkan call.
    wrong_view_count,   ///< No views, or more than max_views, Options::views or the device's uniform range allow.
    too_many_objects,   ///< More than max_objects or Buffers::capacity.
    missing_buffer,     ///< The options call for a buffer that is null, or there is not one list for each view.
    unexpected_buffer,  ///< A buffer is given that the options would ignore.
    misaligned_buffer,  ///< An offset or a stride is not a multiple of what it must be.
    buffer_too_small,   ///< For Buffers::capacity objects.
    range_too_large,    ///< One list, the scratch or 4,096 strides are longer than maxStorageBufferRange.
    unsupported_rule,   ///< Of a view's rules, the GPU applies only `layers`.
};

/// A short English phrase, in static storage.
const char* describe(Status status);

/// The caller's device, from an instance made for Vulkan 1.1 or later. It needs no feature or extension.
struct Device {
    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    /// `vkGetInstanceProcAddr`. Every call goes through it, so any loader will do.
    PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
    VkPipelineCache pipeline_cache = VK_NULL_HANDLE;
    const VkAllocationCallbacks* allocator = nullptr;
    std::pmr::memory_resource* memory = std::pmr::get_default_resource();
};

enum class Shape {
    sphere,     ///< A Sphere, or a vec4.
    box,        ///< A Box: six floats.
    padded_box, ///< Two vec4s, min and max. Their fourth floats are ignored.
};

enum class Entries {
    indices, ///< A uint32_t for each object that is kept.
    draws,   ///< A VkDrawIndexedIndirectCommand of one instance, whose firstInstance is the object's index.
};

struct Options {
    Shape shape = Shape::sphere;
    std::optional<MatrixLayout> matrices = {}; ///< If given, the bounds are local and each object has a matrix.
    bool layers = false;                       ///< Each object has a mask. Otherwise it is in every layer.
    bool clusters = false;                     ///< Judges whole clusters first, without reading their objects' bounds.
    Entries entries = Entries::indices;
    std::uint32_t views = 1; ///< The most that one cull takes.

    bool operator==(const Options&) const = default;
};

/// What to draw for one object.
struct Mesh {
    std::uint32_t index_count;
    std::uint32_t first_index;
    std::int32_t vertex_offset;
};

/// One view's result. The list was too small if the two differ, and then holds the lowest indices.
struct Count {
    std::uint32_t written; ///< The count for vkCmdDrawIndexedIndirectCount.
    std::uint32_t visible;
};

inline constexpr std::uint32_t cluster_size = 128;

/// A box in the world around `cluster_size` consecutive objects. Batch::record_fit() writes these.
struct Cluster {
    Vec3 min;
    std::uint32_t has_empty_box; ///< Not 0 if a member is Box::empty(), which bars accepting the cluster unread.
    Vec3 max;
    std::uint32_t unused;
};

/// Bytes of a buffer that has the storage usage. `size` is a number, never VK_WHOLE_SIZE.
struct Range {
    VkBuffer buffer = VK_NULL_HANDLE;
    VkDeviceSize offset = 0;
    VkDeviceSize size = 0;
};

/// One element for each object, such as a member of the renderer's own structs.
struct Array {
    Range range = {};
    /// In bytes. By default the elements are packed, and with 0 all the objects share one.
    std::optional<std::uint32_t> stride = {};
};

/// The offset of each Range is a multiple of minStorageBufferOffsetAlignment. Those of the arrays need not be.
struct Buffers {
    std::uint32_t capacity = 0; ///< The most objects that one cull takes.
    Array bounds = {};          ///< Offset and stride are multiples of 16 for spheres, and of 8 for boxes.
    Array matrices = {};        ///< With Options::matrices. Multiples of 16.
    Array layers = {};          ///< With Options::layers: uint32_t masks. Multiples of 4.
    Array meshes = {};          ///< With Entries::draws: Mesh. Multiples of 4.
    Range clusters = {};        ///< With Options::clusters: cluster_bytes() long.
    /// scratch_bytes() long, at a multiple of 256. It needs the uniform and transfer destination usages too.
    Range scratch = {};
    Range counts = {};                 ///< A Count for each of Options::views.
    std::span<const Range> lists = {}; ///< One for each of Options::views, of any size. An empty one only counts.
};

VkDeviceSize scratch_bytes(std::uint32_t capacity, std::uint32_t views = 1);
VkDeviceSize cluster_bytes(std::uint32_t capacity);

namespace detail {
struct Pipelines;
struct Bindings;
struct Destroy {
    void operator()(Pipelines* pipelines) const;
    void operator()(Bindings* bindings) const;
};
} // namespace detail

/// The compute pipelines for one set of options. Make it at start-up, since the driver compiles them.
class Culler {
public:
    Culler() = default;
    Culler(const Device& device, const Options& options);

    bool valid() const { return status() == Status::ok; }
    Status status() const { return status_ == Status::ok && !pipelines_ ? Status::missing_handle : status_; }
    const Options& options() const { return options_; }

private:
    friend class Batch;

    Options options_;
    std::unique_ptr<detail::Pipelines, detail::Destroy> pipelines_;
    Status status_ = Status::ok;
};

/// The descriptor sets for one set of buffers. It must not outlive its culler, and both must outlive the commands.
/// Recording allocates nothing, changes the command buffer's compute state, and records nothing after an error.
class Batch {
public:
    Batch() = default;
    Batch(const Culler& culler, const Buffers& buffers);

    bool valid() const { return status() == Status::ok; }
    Status status() const { return status_ == Status::ok && !bindings_ ? Status::missing_handle : status_; }

    /// Replaces each view's list and count with what it keeps of the first `objects`, ascending. It goes outside a
    /// render pass. The planes are copied into the commands.
    [[nodiscard]] Status record_cull(VkCommandBuffer commands, Views views, std::uint32_t objects) const;

    /// Fits the clusters of the first `objects`: all of them, or those that hold a range of changed objects.
    /// Record it before the first cull, and after objects move or are added.
    [[nodiscard]] Status record_fit(VkCommandBuffer commands, std::uint32_t objects, std::uint32_t first_changed = 0,
                                    std::uint32_t changed = max_objects) const;

private:
    std::unique_ptr<detail::Bindings, detail::Destroy> bindings_;
    Status status_ = Status::ok;
};

/// FrustaView of <frusta/glsl/view.glsl>, for shaders of your own.
struct PackedView {
    std::array<std::array<float, 4>, Frustum::max_planes> planes;
    std::uint32_t plane_count;
    float slack;
    std::uint32_t layers;
    std::uint32_t user;
    Sphere range;
};

PackedView pack(const Frustum& frustum, std::uint32_t layers = all_layers);

} // namespace frusta::vulkan
