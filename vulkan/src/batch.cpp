// Checks the caller's buffers, cuts the objects into chunks that the device's limits allow, and binds them.
#include "state.hpp"

#include <algorithm>

namespace frusta::vulkan {
namespace {

using namespace detail;

// Vulkan asks no more than this of any buffer offset.
constexpr VkDeviceSize widest_alignment = 256;

// The scratch buffer starts with the views.
VkDeviceSize view_bytes(std::uint32_t views) {
    return divide_up<VkDeviceSize>(views * sizeof(PackedView), widest_alignment) * widest_alignment;
}

// An array as a shader reads it.
struct Source {
    Range range;
    bool wanted;
    VkDeviceSize element, unit, stride;

    Source(const Array& array, bool is_wanted, std::uint32_t element_size, std::uint32_t load_size)
        : range(array.range), wanted(is_wanted), element(element_size), unit(load_size),
          stride(array.stride.value_or(element_size)) {}

    VkDeviceSize bytes(std::uint32_t objects) const { return objects == 0 ? 0 : (objects - 1) * stride + element; }
};

using Sources = std::array<Source, array_count>;

Sources sources_of(const Options& options, const Buffers& buffers) {
    const bool spheres = options.shape == Shape::sphere;
    const std::uint32_t bound = spheres ? 16 : options.shape == Shape::box ? 24 : 32;
    const auto matrix = static_cast<std::uint32_t>(options.matrices ? floats_in(*options.matrices) * sizeof(float) : 0);
    return {Source(buffers.bounds, true, bound, spheres ? 16 : 8),
            Source(buffers.matrices, options.matrices.has_value(), matrix, 16),
            Source(buffers.layers, options.layers, 4, 4),
            Source(buffers.meshes, options.entries == Entries::draws, sizeof(Mesh), 4)};
}

Status check(const Range& range, bool wanted, VkDeviceSize bytes, VkDeviceSize alignment) {
    if (range.buffer == VK_NULL_HANDLE) return wanted && bytes != 0 ? Status::missing_buffer : Status::ok;
    if (!wanted) return Status::unexpected_buffer;
    if (range.offset % alignment != 0) return Status::misaligned_buffer;
    if (range.size == VK_WHOLE_SIZE) return Status::range_too_large;
    return range.size < bytes ? Status::buffer_too_small : Status::ok;
}

Status check(const Pipelines& p, const Buffers& buffers, const Sources& sources) {
    const VkDeviceSize alignment = p.limits.minStorageBufferOffsetAlignment;
    const VkDeviceSize scratch = scratch_bytes(buffers.capacity, p.options.views);
    if (buffers.capacity > max_objects) return Status::too_many_objects;
    if (buffers.lists.size() != p.options.views) return Status::missing_buffer;
    if (scratch > p.limits.maxStorageBufferRange) return Status::range_too_large;

    Status first_error = Status::ok;
    const auto note = [&](Status status) { first_error = first_error == Status::ok ? status : first_error; };
    for (const Source& source : sources) {
        if (source.stride % source.unit != 0) note(Status::misaligned_buffer);
        note(check(source.range, source.wanted, source.bytes(buffers.capacity), source.unit));
    }
    note(check(buffers.clusters, p.options.clusters, cluster_bytes(buffers.capacity), alignment));
    note(check(buffers.scratch, true, scratch, widest_alignment));
    note(check(buffers.counts, true, p.options.views * sizeof(Count), alignment));
    for (const Range& list : buffers.lists) note(check(list, true, list.size, alignment));
    return first_error;
}

// The most objects, in whole tiles, that one dispatch can reach through one descriptor for each array.
std::uint32_t chunk_size(const Pipelines& p, const Sources& sources) {
    const VkDeviceSize range = p.limits.maxStorageBufferRange - p.limits.minStorageBufferOffsetAlignment;
    VkDeviceSize tiles = std::min<VkDeviceSize>(p.limits.maxComputeWorkGroupCount[0], max_objects / tile_size);
    if (p.options.clusters) tiles = std::min(tiles, range / cluster_bytes(tile_size));
    for (const Source& source : sources) {
        if (source.wanted && source.stride != 0)
            tiles = std::min(tiles, (range - source.element) / (tile_size * source.stride));
    }
    return static_cast<std::uint32_t>(tiles * tile_size);
}

VkResult allocate_sets(Bindings& b) {
    const Pipelines& p = *b.pipelines;
    const auto chunks = static_cast<std::uint32_t>(b.chunks.size());
    const std::array<VkDescriptorPoolSize, 2> sizes = {
        {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, chunks},
         {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, chunks * (binding_count - 1) + p.options.views}}};
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = chunks + p.options.views,
                                             .poolSizeCount = sizes.size(),
                                             .pPoolSizes = sizes.data()};
    if (const VkResult failure = create(p.vk.CreateDescriptorPool, p.device, pool, b.pool)) return failure;
    for (std::uint32_t i = 0; i < pool.maxSets; ++i) {
        const VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                  .descriptorPool = b.pool,
                                                  .descriptorSetCount = 1,
                                                  .pSetLayouts = &p.set_layouts[i < chunks ? 0 : 1]};
        VkDescriptorSet& set = i < chunks ? b.chunks[i] : b.lists[i - chunks];
        if (const VkResult failure = p.vk.AllocateDescriptorSets(p.vk.device, &info, &set)) return failure;
    }
    return VK_SUCCESS;
}

void bind(const Pipelines& p, VkDescriptorSet set, std::uint32_t binding, VkDescriptorType type,
          const VkDescriptorBufferInfo& buffer) {
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set,
                                        .dstBinding = binding,
                                        .descriptorCount = 1,
                                        .descriptorType = type,
                                        .pBufferInfo = &buffer};
    p.vk.UpdateDescriptorSets(p.vk.device, 1, &write, 0, nullptr);
}

void bind_chunk(Bindings& b, std::uint32_t chunk, const Buffers& buffers, const Sources& sources) {
    const Pipelines& p = *b.pipelines;
    const std::uint32_t first = chunk * b.chunk_size;
    const std::uint32_t objects = std::min(b.capacity - first, b.chunk_size);
    const VkDeviceSize head = view_bytes(p.options.views);

    // A binding that the options switch off still needs some buffer.
    std::array<VkDescriptorBufferInfo, binding_count> infos;
    infos.fill(b.views);
    for (std::size_t i = 0; i < array_count; ++i) {
        const Source& source = sources[i];
        if (!source.wanted || objects == 0) continue;
        // The descriptor starts at the aligned offset below the array. Whole tiles keep that gap the same in each
        // chunk.
        const VkDeviceSize gap = source.range.offset % p.limits.minStorageBufferOffsetAlignment;
        infos[bounds_binding + i] = {source.range.buffer, source.range.offset - gap + first * source.stride,
                                     gap + source.bytes(objects)};
        b.arrays[i] = {static_cast<std::uint32_t>(gap / source.unit),
                       static_cast<std::uint32_t>(source.stride / source.unit)};
    }
    if (p.options.clusters && objects != 0) {
        infos[clusters_binding] = {buffers.clusters.buffer, buffers.clusters.offset + cluster_bytes(first),
                                   cluster_bytes(objects)};
    }
    infos[scratch_binding] = {buffers.scratch.buffer, buffers.scratch.offset + head,
                              scratch_bytes(b.capacity, p.options.views) - head};
    infos[counts_binding] = {buffers.counts.buffer, buffers.counts.offset, p.options.views * sizeof(Count)};
    for (std::uint32_t i = 0; i < binding_count; ++i) bind(p, b.chunks[chunk], i, descriptor_type(i), infos[i]);
}

Status bind_all(Bindings& b, const Buffers& buffers) {
    const Pipelines& p = *b.pipelines;
    const Sources sources = sources_of(p.options, buffers);
    if (const Status status = check(p, buffers, sources); status != Status::ok) return status;
    b.capacity = buffers.capacity;
    b.chunk_size = chunk_size(p, sources);
    if (b.chunk_size == 0) return Status::range_too_large;
    b.views = {buffers.scratch.buffer, buffers.scratch.offset, p.options.views * sizeof(PackedView)};

    // The scan needs a set even where there are no objects.
    b.chunks.resize(std::max(divide_up(b.capacity, b.chunk_size), 1U));
    if (const VkResult failure = allocate_sets(b)) return status_of(failure);
    for (std::uint32_t chunk = 0; chunk < b.chunks.size(); ++chunk) bind_chunk(b, chunk, buffers, sources);

    const VkDeviceSize entry = p.options.entries == Entries::draws ? sizeof(VkDrawIndexedIndirectCommand) : 4;
    for (std::uint32_t view = 0; view < p.options.views; ++view) {
        const Range& list = buffers.lists[view];
        const VkDeviceSize entries = std::min<VkDeviceSize>(list.size / entry, b.capacity);
        if (entries * entry > p.limits.maxStorageBufferRange) return Status::range_too_large;
        b.list_capacities[view] = static_cast<std::uint32_t>(entries);
        if (entries != 0)
            bind(p, b.lists[view], 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, {list.buffer, list.offset, entries * entry});
    }
    return Status::ok;
}

} // namespace

VkDeviceSize scratch_bytes(std::uint32_t capacity, std::uint32_t views) {
    const VkDeviceSize tiles = divide_up(capacity, tile_size);
    return view_bytes(views) + views * (tiles * tile_size / 8 + (tiles + 1) * sizeof(std::uint32_t));
}

VkDeviceSize cluster_bytes(std::uint32_t capacity) {
    return VkDeviceSize{divide_up(capacity, cluster_size)} * sizeof(Cluster);
}

Batch::Batch(const Culler& culler, const Buffers& buffers) : status_(culler.status()) {
    if (status_ != Status::ok) return;
    std::pmr::polymorphic_allocator<> memory(culler.pipelines_->device.memory);
    bindings_.reset(memory.new_object<Bindings>(Bindings{culler.pipelines_.get(), decltype(Bindings::chunks)(memory)}));
    status_ = bind_all(*bindings_, buffers);
}

void detail::Destroy::operator()(Bindings* bindings) const {
    const Pipelines& p = *bindings->pipelines;
    p.vk.DestroyDescriptorPool(p.vk.device, bindings->pool, p.device.allocator);
    std::pmr::polymorphic_allocator<>(p.device.memory).delete_object(bindings);
}

} // namespace frusta::vulkan
