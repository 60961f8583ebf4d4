// Records the passes, and the barriers between them.
#include "state.hpp"

#include <algorithm>

namespace frusta::vulkan {
namespace {

using namespace detail;

constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;

bool has_only_layers(const Rules& rules) {
    return !rules.exact && !(rules.min_distance > 0) && !(rules.max_distance < infinity) && !(rules.min_pixels > 0) &&
           rules.lod.thresholds.empty() && rules.occlusion == nullptr && !rules.wholly_inside;
}

class Recorder {
public:
    Recorder(const Bindings& bindings, VkCommandBuffer commands, std::uint32_t objects)
        : b_(bindings), p_(*bindings.pipelines), commands_(commands),
          objects_(objects), constants_{.arrays = bindings.arrays, .tiles = divide_up(objects, tile_size)} {}

    void cull(Views views) {
        constants_.views = static_cast<std::uint32_t>(views.size());
        upload(views);
        const std::uint32_t chunks = divide_up(objects_, b_.chunk_size);

        use(p_.test);
        for (std::uint32_t chunk = 0; chunk < chunks; ++chunk) {
            use_chunk(chunk);
            dispatch(divide_up(constants_.objects, tile_size));
            await_compute();
        }

        use(p_.scan);
        use_chunk(0);
        dispatch(constants_.views);

        use(p_.write);
        for (std::uint32_t chunk = 0; chunk < chunks; ++chunk) {
            await_compute();
            use_chunk(chunk);
            for (constants_.view = 0; constants_.view < constants_.views; ++constants_.view) {
                if (b_.list_capacities[constants_.view] == 0) continue;
                use_set(1, b_.lists[constants_.view]);
                dispatch(divide_up(constants_.objects, tile_size));
            }
        }
    }

    void fit(std::uint32_t first_cluster, std::uint32_t end_cluster) {
        const std::uint32_t in_chunk = b_.chunk_size / cluster_size;
        use(p_.fit);
        for (std::uint32_t cluster = first_cluster; cluster < end_cluster;) {
            constants_.first_cluster = cluster % in_chunk;
            const std::uint32_t groups = std::min(
                {end_cluster - cluster, in_chunk - constants_.first_cluster, p_.limits.maxComputeWorkGroupCount[0]});
            await_compute();
            use_chunk(cluster / in_chunk);
            dispatch(groups);
            cluster += groups;
        }
    }

private:
    void upload(Views views) {
        // The last cull may still be using the scratch buffer.
        barrier(compute | transfer, VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT, transfer,
                VK_ACCESS_TRANSFER_WRITE_BIT);
        // One at a time, since all of them would fill a small stack.
        for (std::size_t view = 0; view < views.size(); ++view) {
            const Rules* rules = views.rules(view);
            PackedView packed = pack(views.frustum(view), rules != nullptr ? rules->layers : all_layers);
            packed.user = b_.list_capacities[view];
            p_.vk.CmdUpdateBuffer(commands_, b_.views.buffer, b_.views.offset + view * sizeof packed, sizeof packed,
                                  &packed);
        }
        barrier(compute | transfer, VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT, compute,
                VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
    }

    void barrier(VkPipelineStageFlags from, VkAccessFlags written, VkPipelineStageFlags to, VkAccessFlags used) const {
        const VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, written, used};
        p_.vk.CmdPipelineBarrier(commands_, from, to, 0, 1, &memory, 0, nullptr, 0, nullptr);
    }

    void await_compute() const {
        barrier(compute, VK_ACCESS_SHADER_WRITE_BIT, compute, VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
    }

    void use(VkPipeline pipeline) const { p_.vk.CmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline); }

    void use_set(std::uint32_t index, VkDescriptorSet set) const {
        p_.vk.CmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, p_.layout, index, 1, &set, 0, nullptr);
    }

    void use_chunk(std::uint32_t chunk) {
        const std::uint32_t first = chunk * b_.chunk_size;
        constants_.first_tile = first / tile_size;
        constants_.objects = std::min(objects_ - first, b_.chunk_size);
        use_set(0, b_.chunks[chunk]);
    }

    void dispatch(std::uint32_t groups) const {
        p_.vk.CmdPushConstants(commands_, p_.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof constants_, &constants_);
        p_.vk.CmdDispatch(commands_, groups, 1, 1);
    }

    const Bindings& b_;
    const Pipelines& p_;
    VkCommandBuffer commands_;
    std::uint32_t objects_;
    Dispatch constants_;
};

} // namespace

Status Batch::record_cull(VkCommandBuffer commands, Views views, std::uint32_t objects) const {
    if (!valid()) return status();
    if (objects > bindings_->capacity) return Status::too_many_objects;
    if (views.size() == 0 || views.size() > bindings_->pipelines->options.views) return Status::wrong_view_count;
    for (std::size_t view = 0; view < views.size(); ++view) {
        if (views.rules(view) != nullptr && !has_only_layers(*views.rules(view))) return Status::unsupported_rule;
    }
    Recorder(*bindings_, commands, objects).cull(views);
    return Status::ok;
}

Status Batch::record_fit(VkCommandBuffer commands, std::uint32_t objects, std::uint32_t first_changed,
                         std::uint32_t changed) const {
    if (!valid()) return status();
    if (!bindings_->pipelines->options.clusters) return Status::missing_buffer;
    if (objects > bindings_->capacity || first_changed > objects) return Status::too_many_objects;
    const std::uint32_t end = first_changed + std::min(changed, objects - first_changed);
    if (end != first_changed)
        Recorder(*bindings_, commands, objects).fit(first_changed / cluster_size, divide_up(end, cluster_size));
    return Status::ok;
}

} // namespace frusta::vulkan
