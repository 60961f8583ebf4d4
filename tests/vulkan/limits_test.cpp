// The device's limits are respected, and bad input is refused.
#include "fixture.hpp"
#include "lesser_device.hpp"

#include <cstddef>

namespace frusta::vulkan {
namespace {

struct Object {
    std::uint32_t layers;
    Mesh mesh;
    Affine world;
    Box box;
    std::array<float, 2> padding;
};

// Every option at once, on members of the renderer's own structs.
void expect_right_draws(const Device& device) {
    constexpr std::uint32_t count = 30'000;
    const auto boxes = lattice<Box>(count);
    std::vector<Object> objects(count);
    std::vector<Affine> matrices(count);
    Indices layers(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        matrices[i] = {0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, static_cast<float>(i % 3), 2, -7, 1};
        layers[i] = i % 7;
        objects[i] = {layers[i], {3 * i, i + 1, -static_cast<std::int32_t>(i)}, matrices[i], boxes[i], {}};
    }
    const host::Buffer memory = gpu().upload(objects);
    const auto member = [&](std::size_t offset) {
        return Array{{memory.buffer, offset, memory.size - offset}, sizeof(Object)};
    };
    const Culler everything(device, {Shape::box, MatrixLayout::columns_4x4, true, true, Entries::draws, 4});
    const host::Job job(gpu(), everything,
                        {count, member(offsetof(Object, box)), member(offsetof(Object, world)),
                         member(offsetof(Object, layers)), member(offsetof(Object, mesh))});

    const std::array<View, 3> views = {
        {{camera_a()}, {test::Rig{.direction = {1, 0, 0}}.frustum(), {.layers = 2}}, {Frustum(), {.layers = 5}}}};
    job.cull(views);
    const auto counts = gpu().download<Count>(job.counts, views.size());
    for (std::size_t view = 0; view < views.size(); ++view) {
        Indices expected;
        for (const std::uint32_t i : cpu_list(views[view], instances(boxes, matrices), {.layers = layers}))
            expected.insert(expected.end(), {3 * i, 1, i + 1, 0 - i, i});
        EXPECT_GT(expected.size(), 5000U);
        EXPECT_EQ(gpu().download<std::uint32_t>(job.lists[view], std::size_t{5} * counts[view].written), expected);
    }
}

TEST(Limits, FewWorkgroups) { expect_right_draws(Lesser::device(gpu().handles(), 4, 1 << 27)); }

TEST(Limits, ShortStorageRanges) { expect_right_draws(Lesser::device(gpu().handles(), 65'535, 1 << 20)); }

TEST(Limits, BoundsLongerThanTheLeastStorageRange) {
    // 144 MB, and more than 65,535 clusters to fit.
    constexpr std::uint32_t count = 9'000'000;
    const host::Buffer bounds = gpu().buffer(count * sizeof(Sphere));
    const Indices kept = {0, 8'384'511, 8'384'512, 8'388'607, 8'388'608, count - 1};
    const Sphere seen = {{0, 0, -10}, 1};
    gpu().run([&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, bounds.buffer, 0, bounds.size, 0); });
    gpu().run([&](VkCommandBuffer commands) {
        for (const std::uint32_t i : kept)
            vkCmdUpdateBuffer(commands, bounds.buffer, i * sizeof seen, sizeof seen, &seen);
    });
    for (const bool clusters : {false, true}) {
        const host::Job job(gpu(), culler({.clusters = clusters}), {.capacity = count, .bounds = {bounds}});
        job.cull(camera_a());
        EXPECT_EQ(job.visible(), kept);
    }
}

TEST(Limits, MoreThan65535Workgroups) {
    // A workgroup takes 4,096 objects. Here they share one bound, and clusters given by hand hide all but a few.
    constexpr std::uint32_t count = 65'537 * 4096 - 5;
    const host::Buffer bound = gpu().upload(std::array{Sphere{{0, 0, -10}, 1}});
    const host::Buffer clusters = gpu().buffer(cluster_bytes(count));
    const host::Buffer scratch = gpu().buffer(scratch_bytes(count));
    const host::Buffer counts = gpu().buffer(sizeof(Count));
    const host::Buffer list = gpu().buffer(4096);
    const Batch batch(
        culler({.clusters = true}),
        {count, {bound, 0}, {}, {}, {}, clusters, scratch, counts, {static_cast<const Range*>(&list), 1}});

    Indices kept;
    gpu().run([&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, clusters.buffer, 0, clusters.size, 0); });
    gpu().run([&](VkCommandBuffer commands) {
        const Cluster across = {{-1, -1, -11}, 0, {1, 1, 0}, 0};
        for (const std::uint32_t i : {7U, 65'535U * 32 - 1, 65'535U * 32, count / cluster_size}) {
            vkCmdUpdateBuffer(commands, clusters.buffer, i * sizeof across, sizeof across, &across);
            for (std::uint32_t j = i * cluster_size; j < std::min((i + 1) * cluster_size, count); ++j)
                kept.push_back(j);
        }
    });
    gpu().run([&](VkCommandBuffer commands) { host::check(batch.record_cull(commands, camera_a(), count)); });
    EXPECT_EQ(gpu().download<Count>(counts, 1)[0].visible, kept.size());
    EXPECT_EQ(gpu().download<std::uint32_t>(list, kept.size()), kept);
}

TEST(Limits, EveryShaderIsPortable) {
    const Device device = Lesser::device(gpu().handles(), 65'535, 1 << 27);
    Lesser::shaders_checked = 0;
    EXPECT_TRUE(Culler(device, {.clusters = true, .occlusion = true, .meshlets = true}).valid());
    EXPECT_TRUE(Culler(device, {.entries = Entries::instances}).valid());
    EXPECT_EQ(Lesser::shaders_checked, 12U);
}

TEST(Refusals, OfDevicesAndOptions) {
    EXPECT_EQ(Culler(gpu().handles(), {.levels = max_levels + 1}).status(), Status::bad_options);
    EXPECT_EQ(Culler(gpu().handles(), {.entries = Entries::instances, .meshlets = true}).status(), Status::bad_options);
    EXPECT_EQ(Culler().status(), Status::missing_handle);
    EXPECT_EQ(Culler({}, {}).status(), Status::missing_handle);
    EXPECT_EQ(Culler(Lesser::device(gpu().handles(), 65'535, 1 << 27, VK_SUBGROUP_FEATURE_BASIC_BIT), {}).status(),
              Status::unsupported_device);
    EXPECT_EQ(Culler(gpu().handles(), {.views = 0}).status(), Status::wrong_view_count);
    const Culler too_many(gpu().handles(), {.views = max_views + 1});
    EXPECT_EQ(Batch(too_many, {}).status(), Status::wrong_view_count);
}

TEST(Refusals, OfBuffers) {
    const Culler lesser(Lesser::device(gpu().handles(), 65'535, 1 << 20), {});
    const host::Buffer memory = gpu().buffer(1 << 24);
    Range list;
    const auto status_after = [&](const std::function<void(Buffers&)>& change) {
        list = memory;
        Buffers buffers = {
            .capacity = 100, .bounds = {memory}, .scratch = memory, .counts = memory, .lists = {&list, 1}};
        change(buffers);
        return Batch(lesser, buffers).status();
    };
    const std::vector<std::pair<Status, std::function<void(Buffers&)>>> cases = {
        {Status::ok, [](Buffers& b) { b.bounds.range.size = 1600; }},
        {Status::buffer_too_small, [](Buffers& b) { b.bounds.range.size = 1599; }},
        {Status::buffer_too_small, [](Buffers& b) { b.scratch.size = scratch_bytes(100) - 1; }},
        {Status::buffer_too_small, [](Buffers& b) { b.counts.size = 4; }},
        {Status::missing_buffer, [](Buffers& b) { b.bounds = {}; }},
        {Status::missing_buffer, [](Buffers& b) { b.lists = {}; }},
        {Status::unexpected_buffer, [](Buffers& b) { b.layers = b.bounds; }},
        {Status::unexpected_buffer, [](Buffers& b) { b.clusters = b.scratch; }},
        {Status::unexpected_buffer, [](Buffers& b) { b.levels = b.bounds; }},
        {Status::unexpected_buffer, [](Buffers& b) { b.history = b.scratch; }},
        {Status::unexpected_buffer, [](Buffers& b) { b.draws = b.lists; }},
        {Status::misaligned_buffer, [](Buffers& b) { b.bounds.range.offset = 8; }},
        {Status::misaligned_buffer, [](Buffers& b) { b.bounds.stride = 20; }},
        {Status::misaligned_buffer, [&](Buffers&) { list.offset = 4; }},
        {Status::too_many_objects, [](Buffers& b) { b.capacity = max_objects + 1; }},
        {Status::range_too_large, [&](Buffers&) { list.size = VK_WHOLE_SIZE; }},
        {Status::range_too_large, [](Buffers& b) { b.capacity = 300'000; }},
        {Status::range_too_large, [](Buffers& b) { b.capacity = 9'000'000; }},
        {Status::range_too_large, [](Buffers& b) { b.bounds.stride = 512; }}};
    for (std::size_t i = 0; i < cases.size(); ++i) EXPECT_EQ(status_after(cases[i].second), cases[i].first) << i;
}

TEST(Refusals, RecordNothing) {
    const host::Buffer bounds = gpu().upload(lattice<Sphere>(10));
    const host::Job job(gpu(), culler({}), {.capacity = 10, .bounds = {bounds}});
    // Recording into this would crash.
    VkCommandBuffer none = VK_NULL_HANDLE;
    EXPECT_EQ(Batch().record_cull(none, camera_a(), 0), Status::missing_handle);
    EXPECT_EQ(job.batch.record_cull(none, camera_a(), 11), Status::too_many_objects);
    EXPECT_EQ(job.batch.record_cull(none, std::vector<Frustum>(2), 10), Status::wrong_view_count);
    EXPECT_EQ(job.batch.record_cull(none, std::vector<Frustum>(), 10), Status::wrong_view_count);
    const Occlusion occlusion;
    const std::array thresholds = {1.0F};
    for (const Rules& rules :
         {Rules{.exact = true}, {.lod = {thresholds}}, {.occlusion = &occlusion}, {.wholly_inside = true}})
        EXPECT_EQ(job.batch.record_cull(none, View{camera_a(), rules}, 10), Status::unsupported_rule);
    EXPECT_EQ(job.batch.record_first_pass(none, camera_a(), 10), Status::bad_options);
    EXPECT_EQ(job.batch.record_fit(none, 10), Status::missing_buffer);
}

} // namespace
} // namespace frusta::vulkan
