// Checks the caller's buffers, cuts the objects into chunks that the device's limits allow, and binds them.
#include "state.hpp"

#include <algorithm>

namespace frusta::vulkan {
namespace {

using namespace detail;

// An array as a shader reads it. A table is bound whole, and the others a chunk at a time.
struct Source {
    Range range;
    bool wanted;
    VkDeviceSize element, unit, stride;
    std::optional<std::uint32_t> table_length;

    Source(const Array& array, bool is_wanted, std::size_t element_size, std::uint32_t load_size,
           std::optional<std::uint32_t> length = {})
        : range(array.range), wanted(is_wanted), element(element_size), unit(load_size),
          stride(array.stride.value_or(element_size)), table_length(length) {}

    VkDeviceSize bytes(std::uint32_t objects) const {
        const std::uint32_t count = table_length.value_or(objects);
        return count == 0 ? 0 : (count - 1) * stride + element;
    }
};

// By binding.
using Sources = std::array<Source, array_count>;

Sources sources_of(const Options& options, const Buffers& buffers) {
    const bool spheres = options.shape == Shape::sphere;
    const std::uint32_t bound = spheres ? 16 : options.shape == Shape::box ? 24 : 32;
    const std::size_t matrix = options.matrices ? floats_in(*options.matrices) * sizeof(float) : 0;
    const bool has_meshes = options.entries != Entries::indices || options.meshlets;
    const std::size_t mesh = std::max(options.levels, 1U) * (options.meshlets ? sizeof(MeshletRange) : sizeof(Mesh));
    const MeshletBuffers& meshlets = buffers.meshlets;
    return {Source(buffers.bounds, true, bound, spheres ? 16 : 8),
            Source(buffers.matrices, options.matrices.has_value(), matrix, 16),
            Source(buffers.layers, options.layers, 4, 4),
            Source(buffers.meshes, has_meshes, mesh, 4,
                   buffers.mesh_count != 0 ? std::optional(buffers.mesh_count) : std::nullopt),
            Source(buffers.mesh_indices, has_meshes && buffers.mesh_count != 0, 4, 4),
            Source(buffers.levels, options.levels != 0, 4, 4),
            Source(meshlets.bounds, options.meshlets, sizeof(MeshletBounds), 16, meshlets.count),
            Source(meshlets.meshes, options.meshlets && options.entries == Entries::draws, sizeof(Mesh), 4,
                   meshlets.count)};
}

Range first_bytes(const Range& range, VkDeviceSize bytes) { return {range.buffer, range.offset, bytes}; }

// What each buffer that frusta writes has to hold.
struct Needs {
    VkDeviceSize entry, scratch, counts, history, draws;
    std::uint32_t entries; // the most that a list can get

    Needs(const Options& options, const Buffers& buffers)
        : entry(options.entries == Entries::draws ? sizeof(VkDrawIndexedIndirectCommand)
                : options.meshlets                ? 8
                                                  : 4),
          scratch(scratch_bytes(buffers.capacity, options.views, buffers.meshlets.capacity)),
          counts(options.lists() * sizeof(Count)),
          history(options.occlusion ? history_bytes(buffers.capacity, buffers.meshlets.capacity) : 0),
          draws(options.entries == Entries::instances
                    ? sizeof(VkDrawIndexedIndirectCommand) * buffers.mesh_count * std::max(options.levels, 1U)
                    : 0),
          entries(options.meshlets ? buffers.meshlets.capacity : buffers.capacity) {}
};

Status check_all(const Pipelines& p, const Buffers& buffers, const Sources& sources, const Needs& needs) {
    const Options& options = p.options;
    const VkDeviceSize alignment = std::max<VkDeviceSize>(p.limits.minStorageBufferOffsetAlignment, 4);
    const bool grouped = options.entries == Entries::instances;
    const VkDeviceSize most_meshlets = std::min<VkDeviceSize>(
        VkDeviceSize{p.limits.maxComputeWorkGroupCount[0]} * tile_size, max_objects / history_bits_of_meshlet);
    if (buffers.capacity > max_objects || buffers.meshlets.capacity > most_meshlets) return Status::too_many_objects;
    if (!grouped && !buffers.draws.empty()) return Status::unexpected_buffer;
    if (buffers.lists.size() != options.lists() || (options.meshlets && buffers.meshlets.capacity == 0) ||
        (grouped && (buffers.draws.size() != options.lists() || buffers.mesh_count == 0)))
        return Status::missing_buffer;
    if (std::max({needs.scratch, needs.history, needs.draws}) > p.limits.maxStorageBufferRange)
        return Status::range_too_large;

    Status first_error = Status::ok;
    const auto note = [&](Status status) { first_error = first_error == Status::ok ? status : first_error; };
    for (const Source& source : sources) {
        if (source.stride % source.unit != 0) note(Status::misaligned_buffer);
        note(check(source.range, source.wanted, source.bytes(buffers.capacity), source.unit));
        if (source.wanted && source.table_length && source.bytes(0) + alignment > p.limits.maxStorageBufferRange)
            note(Status::range_too_large);
    }
    // Objects cannot share a level.
    if (buffers.levels.stride == 0U) note(Status::misaligned_buffer);
    note(check(buffers.clusters, options.clusters, cluster_bytes(buffers.capacity), alignment));
    note(check(buffers.scratch, true, needs.scratch, widest_alignment));
    note(check(buffers.counts, true, needs.counts, alignment));
    note(check(buffers.history, options.occlusion, needs.history, alignment));
    note(check(buffers.pyramid, options.occlusion, pyramid_bytes({1, 1}), alignment));
    for (const Range& list : buffers.lists)
        note(check(list, true, grouped ? needs.entries * needs.entry : list.size, alignment));
    for (const Range& draws : buffers.draws) note(check(draws, true, needs.draws, alignment));
    return first_error;
}

// The most objects, in whole tiles, that one dispatch can reach through one descriptor for each array.
std::uint32_t chunk_size(const Pipelines& p, const Sources& sources) {
    const VkDeviceSize range = p.limits.maxStorageBufferRange - p.limits.minStorageBufferOffsetAlignment;
    VkDeviceSize tiles = std::min<VkDeviceSize>(p.limits.maxComputeWorkGroupCount[0], max_objects / tile_size);
    if (p.options.clusters) tiles = std::min(tiles, range / cluster_bytes(tile_size));
    for (const Source& source : sources) {
        if (source.wanted && source.stride != 0 && !source.table_length)
            tiles = std::min(tiles, (range - source.element) / (tile_size * source.stride));
    }
    return static_cast<std::uint32_t>(tiles * tile_size);
}

void bind_chunk(Bindings& b, std::uint32_t chunk, const Buffers& buffers, const Sources& sources, const Needs& needs) {
    const Pipelines& p = *b.pipelines;
    const std::uint32_t first = chunk * b.chunk_size;
    const std::uint32_t objects = std::min(b.capacity - first, b.chunk_size);

    std::array<Range, binding_count> ranges = {};
    for (std::size_t i = 0; i < array_count; ++i) {
        const Source& source = sources[i];
        if (!source.wanted || source.bytes(objects) == 0) continue;
        // The descriptor starts at the aligned offset below the array. Whole tiles keep that gap the same in each
        // chunk.
        const VkDeviceSize gap = source.range.offset % p.limits.minStorageBufferOffsetAlignment;
        ranges[i] = {source.range.buffer, source.range.offset - gap + (source.table_length ? 0 : first * source.stride),
                     gap + source.bytes(objects)};
        b.constants.arrays[i] = {static_cast<std::uint32_t>(gap / source.unit),
                                 static_cast<std::uint32_t>(source.stride / source.unit)};
    }
    if (p.options.clusters)
        ranges[clusters_binding] = {buffers.clusters.buffer, buffers.clusters.offset + cluster_bytes(first),
                                    cluster_bytes(objects)};
    ranges[views_binding] = first_bytes(b.scratch, std::min<VkDeviceSize>(view_bytes, p.limits.maxUniformBufferRange));
    ranges[scratch_binding] = {b.scratch.buffer, b.scratch.offset + view_bytes, needs.scratch - view_bytes};
    ranges[counts_binding] = first_bytes(buffers.counts, needs.counts);
    ranges[history_binding] = b.history;
    if (p.options.occlusion)
        ranges[pyramid_binding] =
            first_bytes(buffers.pyramid, std::min<VkDeviceSize>(buffers.pyramid.size, p.limits.maxStorageBufferRange));
    // A binding that the options switch off still needs some buffer.
    for (std::uint32_t i = 0; i < binding_count; ++i)
        bind(p, b.chunks[chunk], i, chunk_types[i], ranges[i].size != 0 ? ranges[i] : ranges[scratch_binding]);
}

Status bind_list(Bindings& b, std::uint32_t index, const Buffers& buffers, const Needs& needs) {
    const Pipelines& p = *b.pipelines;
    const VkDeviceSize entries = std::min<VkDeviceSize>(buffers.lists[index].size / needs.entry, needs.entries);
    if (entries * needs.entry > p.limits.maxStorageBufferRange) return Status::range_too_large;
    b.list_capacities[index] = static_cast<std::uint32_t>(entries);
    if (entries == 0 && needs.draws == 0) return Status::ok;
    if (const VkResult failure = allocate_set(p, b.pool, p.output_set, b.lists[index])) return status_of(failure);
    const Range list = first_bytes(buffers.lists[index], entries * needs.entry);
    const Range draws = needs.draws != 0 ? first_bytes(buffers.draws[index], needs.draws) : list;
    bind(p, b.lists[index], list_binding, output_types[list_binding], entries != 0 ? list : draws);
    bind(p, b.lists[index], draws_binding, output_types[draws_binding], draws);
    return Status::ok;
}

Status bind_all(Bindings& b, const Buffers& buffers) {
    const Pipelines& p = *b.pipelines;
    const Sources sources = sources_of(p.options, buffers);
    const Needs needs(p.options, buffers);
    if (const Status status = check_all(p, buffers, sources, needs); status != Status::ok) return status;
    b.capacity = buffers.capacity;
    b.chunk_size = chunk_size(p, sources);
    // A meshlet may belong to any object, so all of them have to be in reach at once.
    if (b.chunk_size == 0 || (p.options.meshlets && b.chunk_size < b.capacity)) return Status::range_too_large;
    b.scratch = buffers.scratch;
    b.history = first_bytes(buffers.history, needs.history);
    b.constants.mesh_count = buffers.mesh_count;
    b.constants.history_words = words_in_half_of_history(b.capacity, buffers.meshlets.capacity);
    b.constants.meshlet_count = buffers.meshlets.count;
    b.constants.meshlet_capacity = buffers.meshlets.capacity;
    b.constants.first_start =
        p.options.views * words_for_tiles(b.capacity) + words_for_tiles(buffers.meshlets.capacity);

    // The scan needs a set even where there are no objects.
    const std::uint32_t chunks = std::max(divide_up(b.capacity, b.chunk_size), 1U);
    b.chunks.resize(chunks);
    if (const VkResult failure = make_pool(p, chunks + p.options.lists(), b.pool)) return status_of(failure);
    for (std::uint32_t chunk = 0; chunk < chunks; ++chunk) {
        if (const VkResult failure = allocate_set(p, b.pool, p.chunk_set, b.chunks[chunk])) return status_of(failure);
        bind_chunk(b, chunk, buffers, sources, needs);
    }
    for (std::uint32_t list = 0; list < p.options.lists(); ++list)
        if (const Status status = bind_list(b, list, buffers, needs); status != Status::ok) return status;
    return Status::ok;
}

} // namespace

VkDeviceSize scratch_bytes(std::uint32_t capacity, std::uint32_t views, std::uint32_t meshlet_capacity) {
    const VkDeviceSize starts = VkDeviceSize{divide_up(capacity, tile_size)} * tile_size;
    const VkDeviceSize words = VkDeviceSize{views} * words_for_tiles(capacity) +
                               (meshlet_capacity != 0 ? words_for_tiles(meshlet_capacity) + starts : 0);
    return view_bytes + rule_bytes + words * sizeof(std::uint32_t);
}

VkDeviceSize history_bytes(std::uint32_t capacity, std::uint32_t meshlet_capacity) {
    return 2 * sizeof(std::uint32_t) * VkDeviceSize{words_in_half_of_history(capacity, meshlet_capacity)};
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

void detail::Destroy::operator()(Bindings* bindings) const { destroy_with_pool(bindings); }

} // namespace frusta::vulkan
