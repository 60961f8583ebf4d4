// Culling on the GPU, inside the caller's renderer: their device, their buffers, their command buffer.
// It records commands, and never submits, waits or reads back. docs/vulkan.md gives the layouts and barriers.
#pragma once

#include "frusta/cull.hpp"
#include "frusta/matrix.hpp"
#include "frusta/meshlets.hpp"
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
    unsupported_device, ///< It lacks Vulkan 1.1, subgroup arithmetic in compute, or 15 storage buffers.
    out_of_memory,      ///< On the host or the device.
    vulkan_error,       ///< Any other failure of a Vulkan call.
    wrong_view_count,   ///< No views, or more than max_views, Options::views or the device's uniform range allow.
    too_many_objects,   ///< More than max_objects or Buffers::capacity.
    missing_buffer,     ///< The options call for a buffer that is null, or there is not one list for each view.
    unexpected_buffer,  ///< A buffer is given that the options would ignore.
    misaligned_buffer,  ///< An offset or a stride is not a multiple of what it must be.
    buffer_too_small,   ///< For Buffers::capacity objects.
    range_too_large,    ///< One list, the scratch or 4,096 strides are longer than maxStorageBufferRange.
    unsupported_rule,   ///< `exact`, `wholly_inside`, a CPU's `occlusion`, or `lod` without Options::levels.
    bad_options,        ///< They do not go together, or lack what the call needs.
    bad_image,          ///< Its size, format or samples are none that a depth image has.
    bad_camera,         ///< Its matrix or viewport is not finite, or its comparison is neither less nor greater.
    // After these four, the commands are recorded, and the rule that cannot act keeps everything at the finest level.
    no_viewport_height,
    no_eye,
    too_many_thresholds, ///< Those past max_levels - 1 are ignored.
    not_finite,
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
    indices,   ///< A uint32_t for each object that is kept. With meshlets, two: the object's index and the meshlet's.
    draws,     ///< A VkDrawIndexedIndirectCommand of one instance, whose firstInstance is the object's index.
    instances, ///< The indices in groups, and in Buffers::draws an instanced draw for each mesh and level.
};

inline constexpr std::uint32_t max_levels = 17;

struct Options {
    Shape shape = Shape::sphere;
    std::optional<MatrixLayout> matrices = {}; ///< If given, the bounds are local and each object has a matrix.
    bool layers = false;                       ///< Each object has a mask. Otherwise it is in every layer.
    bool clusters = false;                     ///< Judges whole clusters first, without reading their objects' bounds.
    Entries entries = Entries::indices;
    std::uint32_t views = 1;  ///< The most that one cull takes.
    std::uint32_t levels = 0; ///< The levels of detail that each mesh has, if views choose any.
    bool occlusion = false;   ///< For two passes. The second has a list of its own, after those of the views.
    bool meshlets = false;    ///< Lists the meshlets that are kept of those objects. Not with Entries::instances.

    std::uint32_t lists() const { return views + (occlusion ? 1 : 0); }
    bool operator==(const Options&) const = default;
};

namespace glsl {
using uint = std::uint32_t;
using vec4 = std::array<float, 4>;
using uvec4 = std::array<uint, 4>;
#include "frusta/glsl/view.glsl"
} // namespace glsl

/// <frusta/glsl/view.glsl> has their members.
using Mesh = glsl::FrustaMesh;
using MeshletRange = glsl::FrustaMeshletRange;
using Count = glsl::FrustaCount;
using Cluster = glsl::FrustaCluster; ///< Batch::record_fit() writes these.
using PackedView = glsl::FrustaView;
using PackedRules = glsl::FrustaRules;

inline constexpr std::uint32_t cluster_size = 128;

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

/// The meshlets of all the meshes.
struct MeshletBuffers {
    std::uint32_t count = 0;
    Array bounds = {}; ///< MeshletBounds, as meshoptimizer makes them. Multiples of 16.
    Array meshes = {}; ///< With Entries::draws: a Mesh for each meshlet. Multiples of 4.
    /// The most that the objects kept by one view have in all. Any more count as visible, and are not written.
    std::uint32_t capacity = 0;
};

/// The offset of each Range is a multiple of minStorageBufferOffsetAlignment. Those of the arrays need not be.
struct Buffers {
    std::uint32_t capacity = 0; ///< The most objects that one cull takes.
    Array bounds = {};          ///< Offset and stride are multiples of 16 for spheres, and of 8 for boxes.
    Array matrices = {};        ///< With Options::matrices. Multiples of 16.
    Array layers = {};          ///< With Options::layers: uint32_t masks. Multiples of 4.
    /// With draws or instances, a Mesh for each level, and with meshlets a MeshletRange for each. Multiples of 4.
    Array meshes = {};
    Range clusters = {}; ///< With Options::clusters: cluster_bytes() long.
    /// scratch_bytes() long, at a multiple of 256. It needs the uniform and transfer destination usages too.
    Range scratch = {};
    Range counts = {}; ///< A Count for each list.
    /// Options::lists() of them, of any size. An empty one only counts. With instances, each has room for the capacity.
    std::span<const Range> lists = {};

    /// Unless it is 0, `meshes` is a table this long, and each object has an index into it. Instances need that.
    std::uint32_t mesh_count = 0;
    Array mesh_indices = {};           ///< uint32_t. Multiples of 4.
    Array levels = {};                 ///< With Options::levels: a uint32_t that the culls keep. Multiples of 4.
    std::span<const Range> draws = {}; ///< With instances, for each list: a draw for each level of each mesh.
    Range history = {};                ///< With occlusion: history_bytes() long, with both transfer usages too.
    Range pyramid = {};                ///< With occlusion: the memory of a Pyramid.
    MeshletBuffers meshlets = {};      ///< With Options::meshlets.
};

VkDeviceSize scratch_bytes(std::uint32_t capacity, std::uint32_t views = 1, std::uint32_t meshlet_capacity = 0);
VkDeviceSize history_bytes(std::uint32_t capacity, std::uint32_t meshlet_capacity = 0);
VkDeviceSize cluster_bytes(std::uint32_t capacity);
VkDeviceSize pyramid_bytes(VkExtent2D size);

namespace detail {
struct Pipelines;
struct Bindings;
struct PyramidBindings;
struct Destroy {
    void operator()(Pipelines* pipelines) const;
    void operator()(Bindings* bindings) const;
    void operator()(PyramidBindings* bindings) const;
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
    friend class Pyramid;

    Options options_;
    std::unique_ptr<detail::Pipelines, detail::Destroy> pipelines_;
    Status status_ = Status::ok;
};

/// The descriptor sets for one set of buffers. It must not outlive its culler, and both must outlive the commands.
/// Recording allocates nothing, changes the command buffer's compute state, and records nothing after an error
/// other than a rule that cannot act.
class Batch {
public:
    Batch() = default;
    Batch(const Culler& culler, const Buffers& buffers);

    bool valid() const { return status() == Status::ok; }
    Status status() const { return status_ == Status::ok && !bindings_ ? Status::missing_handle : status_; }

    /// Replaces each view's list and count with what it keeps of the first `objects`, ascending. It goes outside a
    /// render pass. The planes are copied into the commands.
    [[nodiscard]] Status record_cull(VkCommandBuffer commands, Views views, std::uint32_t objects) const;

    /// The same, but the first view gets only what it saw in the last frame. Draw that, and build the pyramid.
    [[nodiscard]] Status record_first_pass(VkCommandBuffer commands, Views views, std::uint32_t objects) const;
    /// Then fills the last list with the rest of what may show. It takes the same arguments, and the inputs must not
    /// have changed.
    [[nodiscard]] Status record_second_pass(VkCommandBuffer commands, Views views, std::uint32_t objects) const;
    /// Optional, after a frame in which much turned up, such as the first: build the pyramid again from the finished
    /// depth, and record this. The next frame then starts with only what could be seen. It changes no list.
    [[nodiscard]] Status record_history(VkCommandBuffer commands, Views views, std::uint32_t objects) const;

    /// Fits the clusters of the first `objects`: all of them, or those that hold a range of changed objects.
    /// Record it before the first cull, and after objects move or are added.
    [[nodiscard]] Status record_fit(VkCommandBuffer commands, std::uint32_t objects, std::uint32_t first_changed = 0,
                                    std::uint32_t changed = max_objects) const;

private:
    Status record(VkCommandBuffer commands, Views views, std::uint32_t objects, std::uint32_t pass) const;

    std::unique_ptr<detail::Bindings, detail::Destroy> bindings_;
    Status status_ = Status::ok;
};

/// A 2D view of the depth aspect of an image that has the sampled usage.
struct DepthImage {
    VkImageView view = VK_NULL_HANDLE;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED; ///< While the pyramid is built.
    VkFormat format = VK_FORMAT_UNDEFINED;            ///< A depth format, or R32_SFLOAT.
    VkExtent2D size = {};                             ///< Up to 65,536 each way.
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
};

/// How the objects are drawn into it.
struct DepthCamera {
    Matrix view_projection = {};               ///< From the space that the bounds are in.
    VkCompareOp compare = VK_COMPARE_OP_NEVER; ///< The pipeline's: less or greater, with or without equal.
    std::optional<VkViewport> viewport = {};   ///< By default the whole image, with depths from 0 to 1.
    /// In pixels: that of the widest line or point. With only triangles, 0 also drops what falls between samples.
    float line_width = 1;
};

/// Builds a depth pyramid in the caller's memory, for any number of batches and shaders. It needs a culler with
/// occlusion, and lives as a Batch does.
class Pyramid {
public:
    Pyramid() = default;
    /// The memory is pyramid_bytes() long, and needs the transfer destination usage too.
    Pyramid(const Culler& culler, const DepthImage& depth, const Range& memory);

    bool valid() const { return status() == Status::ok; }
    Status status() const { return status_ == Status::ok && !bindings_ ? Status::missing_handle : status_; }

    /// It goes outside a render pass. After `bad_camera`, it has recorded a pyramid that hides nothing.
    [[nodiscard]] Status record_build(VkCommandBuffer commands, const DepthCamera& camera) const;

private:
    std::unique_ptr<detail::PyramidBindings, detail::Destroy> bindings_;
    Status status_ = Status::ok;
};

/// For shaders of your own.
PackedView pack(const Frustum& frustum, std::uint32_t layers = all_layers);
PackedRules pack_rules(const Frustum& frustum, const Rules& rules = {});

} // namespace frusta::vulkan
