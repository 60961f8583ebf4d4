// Records the passes over the objects, and the barriers between them:
//
//     test -> refine -> scan -> write or group
//                    -> number the meshlets -> scan -> test them -> scan -> write
#include "commands.hpp"
#include "state.hpp"

#include <algorithm>

namespace frusta::vulkan {
namespace {

using namespace detail;

bool is_supported(const Rules& rules, const Options& options) {
    return !rules.exact && !rules.wholly_inside && rules.occlusion == nullptr &&
           (rules.lod.thresholds.empty() || options.levels != 0);
}

class Recorder {
public:
    Recorder(const Bindings& bindings, VkCommandBuffer commands, std::uint32_t objects)
        : b_(bindings), p_(*bindings.pipelines), commands_{p_.vk, commands, p_.layout}, objects_(objects),
          constants_(bindings.constants) {
        constants_.tiles = divide_up(objects, tile_size);
    }

    Status cull(Views views, std::uint32_t pass) {
        const auto count = static_cast<std::uint32_t>(pass >= second_pass ? 1 : views.size());
        constants_.views = count;
        constants_.pass = pass;
        constants_.first_list = pass >= second_pass ? p_.options.views : 0;
        const Status status = upload(views);

        for_chunks(p_.test);
        if (has_rules_ || pass != only_pass) for_chunks(p_.refine);
        if (p_.options.meshlets) {
            for (std::uint32_t view = 0; view < count; ++view) cull_meshlets(view);
        } else if (pass != history_pass) {
            scan();
            p_.options.entries == Entries::instances ? group() : for_chunks_and_lists(p_.write);
        }
        return status;
    }

    void fit(std::uint32_t first_cluster, std::uint32_t end_cluster) {
        const std::uint32_t in_chunk = b_.chunk_size / cluster_size;
        commands_.use(p_.fit);
        for (std::uint32_t cluster = first_cluster; cluster < end_cluster;) {
            constants_.first_cluster = cluster % in_chunk;
            const std::uint32_t groups = std::min(
                {end_cluster - cluster, in_chunk - constants_.first_cluster, p_.limits.maxComputeWorkGroupCount[0]});
            commands_.await_compute();
            use_chunk(cluster / in_chunk);
            commands_.dispatch(constants_, groups);
            cluster += groups;
        }
    }

private:
    Status upload(Views views) {
        // The last cull may still be using the scratch buffer.
        commands_.before_transfer();
        if (constants_.pass == first_pass || constants_.pass == history_pass) start_history();
        Status first_error = Status::ok;
        // One at a time, since all of them would fill a small stack.
        for (std::uint32_t view = 0; view < constants_.views; ++view) {
            const Rules rules = views.rules(view) != nullptr ? *views.rules(view) : Rules();
            PackedView packed = pack(views.frustum(view), rules.layers);
            packed.user = b_.list_capacities[constants_.first_list + view];
            commands_.write(b_.scratch, view * sizeof packed, packed);

            PackedRules packed_rules;
            const Status status = pack_rules(views.frustum(view), rules, packed_rules);
            first_error = first_error == Status::ok ? status : first_error;
            has_rules_ |= packed_rules.eye_count + packed_rules.threshold_count != 0;
            commands_.write(b_.scratch, view_bytes + view * sizeof packed_rules, packed_rules);
        }
        commands_.after_transfer();
        return first_error;
    }

    // This frame's half becomes the last frame's.
    void start_history() const {
        const auto& [buffer, offset, size] = b_.history;
        if (size == 0) return;
        const VkBufferCopy half = {offset, offset + size / 2, size / 2};
        p_.vk.CmdCopyBuffer(commands_.buffer, buffer, buffer, 1, &half);
        commands_.before_transfer();
        p_.vk.CmdFillBuffer(commands_.buffer, buffer, offset, size / 2, 0);
    }

    void use_chunk(std::uint32_t chunk) {
        const std::uint32_t first = chunk * b_.chunk_size;
        constants_.first_tile = first / tile_size;
        constants_.objects = std::min(objects_ - first, b_.chunk_size);
        commands_.use_set(0, b_.chunks[chunk]);
    }

    void for_chunks(VkPipeline pipeline) {
        commands_.use(pipeline);
        for (std::uint32_t chunk = 0; chunk < divide_up(objects_, b_.chunk_size); ++chunk) {
            use_chunk(chunk);
            commands_.dispatch(constants_, divide_up(constants_.objects, tile_size));
            commands_.await_compute();
        }
    }

    void scan() {
        commands_.use(p_.scan);
        use_chunk(0);
        commands_.dispatch(constants_, constants_.views);
    }

    void use_view(std::uint32_t view) {
        constants_.view = view;
        constants_.first_word = view * words_for_tiles(objects_);
    }

    // Lists do not wait for each other.
    void for_lists(std::uint32_t first_view, std::uint32_t end_view, std::uint32_t groups) {
        commands_.await_compute();
        for (std::uint32_t view = first_view; view < end_view; ++view) {
            VkDescriptorSet list = b_.lists[constants_.first_list + view];
            if (list == VK_NULL_HANDLE) continue;
            if (!p_.options.meshlets) use_view(view);
            commands_.use_set(1, list);
            commands_.dispatch(constants_, groups);
        }
    }

    void for_chunks_and_lists(VkPipeline pipeline) {
        commands_.use(pipeline);
        for (std::uint32_t chunk = 0; chunk < divide_up(objects_, b_.chunk_size); ++chunk) {
            use_chunk(chunk);
            for_lists(0, constants_.views, divide_up(constants_.objects, tile_size));
        }
    }

    void group() {
        commands_.use(p_.group);
        for (const std::uint32_t step : {clearing, counting, summing, placing}) {
            constants_.step = step;
            if (step == clearing || step == summing) {
                for_lists(0, constants_.views, 1);
            } else {
                for_chunks_and_lists(p_.group);
            }
        }
    }

    // There is one chunk. The meshlets' tiles are scanned and written as the objects' would be.
    void cull_meshlets(std::uint32_t view) {
        commands_.await_compute();
        use_view(view);
        constants_.views = 1;
        constants_.tiles = divide_up(objects_, tile_size);
        constants_.first_sum = constants_.first_word + constants_.tiles * columns;
        constants_.step = numbering;
        for_chunks(p_.meshlets);
        scan();

        commands_.await_compute();
        constants_.first_word = p_.options.views * words_for_tiles(b_.capacity);
        constants_.tiles = divide_up(constants_.meshlet_capacity, tile_size);
        constants_.step = testing;
        commands_.use(p_.meshlets);
        commands_.dispatch(constants_, constants_.tiles);
        commands_.await_compute();
        if (constants_.pass == history_pass) return;
        scan();
        commands_.use(p_.write);
        for_lists(view, view + 1, constants_.tiles);
    }

    const Bindings& b_;
    const Pipelines& p_;
    Commands commands_;
    std::uint32_t objects_;
    Dispatch constants_;
    bool has_rules_ = false;
};

} // namespace

Status Batch::record(VkCommandBuffer commands, Views views, std::uint32_t objects, std::uint32_t pass) const {
    if (!valid()) return status();
    const Options& options = bindings_->pipelines->options;
    if (pass != only_pass && !options.occlusion) return Status::bad_options;
    if (objects > bindings_->capacity) return Status::too_many_objects;
    if (views.size() == 0 || views.size() > options.views) return Status::wrong_view_count;
    for (std::size_t view = 0; view < views.size(); ++view) {
        if (views.rules(view) != nullptr && !is_supported(*views.rules(view), options)) return Status::unsupported_rule;
    }
    return Recorder(*bindings_, commands, objects).cull(views, pass);
}

Status Batch::record_cull(VkCommandBuffer commands, Views views, std::uint32_t objects) const {
    return record(commands, views, objects, only_pass);
}

Status Batch::record_first_pass(VkCommandBuffer commands, Views views, std::uint32_t objects) const {
    return record(commands, views, objects, first_pass);
}

Status Batch::record_second_pass(VkCommandBuffer commands, Views views, std::uint32_t objects) const {
    return record(commands, views, objects, second_pass);
}

Status Batch::record_history(VkCommandBuffer commands, Views views, std::uint32_t objects) const {
    return record(commands, views, objects, history_pass);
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
