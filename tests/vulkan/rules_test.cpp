// Distances, sizes, levels of detail and instanced draws are the CPU's.
#include "fixture.hpp"
#include "lesser_device.hpp"

#include <map>

namespace frusta::vulkan {
namespace {

using test::Rig;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr std::array thresholds = {201.3F, 77.7F, 41.1F};

TEST(Rules, KeepWhatTheCpuKeeps) {
    const Rules rules = {.min_distance = 20.03F, .max_distance = 80.07F, .viewport_height = 1000, .min_pixels = 31.7F};
    const Frustum flat = Rig{.left = -50, .right = 50, .bottom = -50, .top = 50, .orthographic = true}.frustum();
    const std::vector<View> views = {
        {camera_a(), rules},
        {camera_a()},
        {flat, rules},
        {Frustum::enclosing(camera_a(), Rig{.eye = {16, 0, 0}}.frustum()), rules},
        {camera_a().shadow_casters(DirectionalLight{{0, -1, 0}}), {.max_distance = 50.07F}}};
    auto spheres = lattice<Sphere>(20'000);
    auto boxes = lattice<Box>(20'000);
    spheres[7].radius = boxes[7].min.x = nan;
    spheres[9].radius = boxes[9].max.y = infinity;
    const Options options = {.views = max_views};
    const auto of_spheres = gpu_lists(views, spheres, options);
    const auto of_boxes = gpu_lists(views, boxes, options);
    for (std::size_t view = 0; view < views.size(); ++view) {
        EXPECT_GT(of_boxes[view].size(), 100U);
        EXPECT_EQ(of_spheres[view], cpu_list(views[view], spheres)) << view;
        EXPECT_EQ(of_boxes[view], cpu_list(views[view], boxes)) << view;
    }
}

// Turning boxes, with two meshes of four levels each.
struct World {
    static constexpr std::uint32_t count = 13'000;
    std::vector<Box> boxes = std::vector(count, Box{{-1, -1.1F, -2}, {1, 1.2F, 2}});
    std::vector<Affine> matrices;
    Indices mesh_indices;
    std::vector<Mesh> meshes;
    std::vector<std::uint8_t> levels = std::vector<std::uint8_t>(count);
    std::array<host::Buffer, 5> buffers;

    World() {
        for (const auto& [p, radius] : lattice<Sphere>(count)) {
            matrices.push_back(matrices.size() % 2 == 0
                                   ? Affine{0.6F, 0.8F, 0, 0, -0.8F, 0.6F, 0, 0, 0, 0, 1, 0, p.x, p.y, p.z, 1}
                                   : Affine{0, 0, radius, 0, 0, 1, 0, 0, 1, 0, 0, 0, p.x, p.y, p.z, 1});
            mesh_indices.push_back(count_of(matrices) % 7 % 2);
        }
        for (std::uint32_t i = 0; i < 8; ++i) meshes.push_back({100 + i, 200 + i, -static_cast<std::int32_t>(i)});
        buffers = {gpu().upload(boxes), gpu().upload(matrices), gpu().upload(meshes), gpu().upload(mesh_indices),
                   gpu().upload(Indices(count))};
    }

    host::Job job(Entries entries, const Device& device = gpu().handles()) {
        const Culler& own = Shared::cullers.emplace_back(
            device, Options{Shape::box, MatrixLayout::columns_4x4, false, false, entries, 3, 4});
        return {gpu(),
                own,
                {.capacity = count,
                 .bounds = {buffers[0]},
                 .matrices = {buffers[1]},
                 .meshes = {buffers[2]},
                 .mesh_count = 2,
                 .mesh_indices = {buffers[3]},
                 .levels = {buffers[4]}}};
    }

    // Two that share the levels, and one that chooses none.
    std::vector<View> views(int frame) {
        const Rules rules = {.viewport_height = 1000, .lod = {thresholds, levels}};
        return {{Rig{.eye = {0, 0, 3.0 * (frame % 3)}}.frustum(), rules},
                {Rig{.eye = {32, 0, -16}}.frustum(), rules},
                {camera_a()}};
    }

    std::array<IndexList, 3> cpu_lists(int frame) {
        std::array<IndexList, 3> lists;
        cull(views(frame), instances(boxes, matrices), lists);
        return lists;
    }

    std::uint32_t draw_of(std::uint32_t object, std::size_t view) const {
        return 4 * mesh_indices[object] + (view < 2 ? levels[object] : 0);
    }
};

TEST(Levels, ChooseEachDrawsMeshWithTheCpusHysteresis) {
    World world;
    const host::Job job = world.job(Entries::draws);
    for (int frame = 0; frame < 4; ++frame) {
        job.cull(world.views(frame));
        const auto lists = world.cpu_lists(frame);
        EXPECT_TRUE(std::ranges::equal(gpu().download<std::uint32_t>(world.buffers[4], World::count), world.levels));
        for (std::uint32_t view = 0; view < 3; ++view) {
            Indices expected;
            for (const std::uint32_t i : lists[view]) {
                const std::uint32_t draw = world.draw_of(i, view);
                expected.insert(expected.end(), {100 + draw, 1, 200 + draw, 0 - draw, i});
            }
            EXPECT_EQ(job.visible(view), expected);
        }
    }
    for (std::uint8_t level = 0; level < 4; ++level) EXPECT_GT(std::ranges::count(world.levels, level), 20);
}

TEST(Levels, GroupIntoOneInstancedDrawForEachMeshAndLevel) {
    World world;
    // In two chunks.
    const host::Job job = world.job(Entries::instances, Lesser::device(gpu().handles(), 3, 1 << 27));
    for (int frame = 0; frame < 2; ++frame) {
        job.cull(world.views(frame));
        const auto lists = world.cpu_lists(frame);
        for (std::uint32_t view = 0; view < 3; ++view) {
            std::map<std::uint32_t, Indices> expected;
            for (const std::uint32_t i : lists[view]) expected[world.draw_of(i, view)].push_back(i);
            const Indices instances = job.visible(view);
            ASSERT_EQ(instances.size(), lists[view].size());
            const auto draws = gpu().download<VkDrawIndexedIndirectCommand>(job.draws[view], 8);
            for (std::uint32_t i = 0; i < 8; ++i) {
                const auto& [index_count, instance_count, first_index, vertex_offset, first_instance] = draws[i];
                EXPECT_EQ((Indices{index_count, first_index, static_cast<std::uint32_t>(-vertex_offset)}),
                          (Indices{100 + i, 200 + i, i}));
                ASSERT_LE(first_instance + instance_count, instances.size());
                Indices own(instances.begin() + first_instance, instances.begin() + first_instance + instance_count);
                std::ranges::sort(own);
                EXPECT_EQ(own, expected[i]);
            }
        }
    }
}

TEST(Rules, ThatCannotActKeepEverythingAtTheFinestLevel) {
    World world;
    const host::Job job = world.job(Entries::draws);
    const Frustum no_eye = Frustum::from_planes(std::array{Plane{{0, 0, -1}, 0}});
    const std::vector many(max_levels, 0.0F);
    const std::vector<std::pair<Status, View>> cases = {
        {Status::no_viewport_height, {camera_a(), {.min_pixels = 1e6F, .lod = {thresholds}}}},
        {Status::no_eye, {no_eye, {.max_distance = 1, .viewport_height = 1000, .lod = {thresholds}}}},
        {Status::not_finite, {camera_a(), {.min_distance = nan, .max_distance = nan}}},
        {Status::too_many_thresholds, {camera_a(), {.viewport_height = 1000, .lod = {many}}}}};
    for (const auto& mistake : cases) {
        job.cull(world.views(0));
        gpu().run([&](VkCommandBuffer commands) {
            EXPECT_EQ(job.batch.record_cull(commands, mistake.second, World::count), mistake.first);
        });
        const Indices draws = job.visible();
        EXPECT_EQ(draws.size(), 5 * cpu_list(mistake.second.frustum, instances(world.boxes, world.matrices)).size());
        for (std::size_t i = 0; i < draws.size(); i += 5) ASSERT_EQ(draws[i] % 4, 0U);
    }
}

} // namespace
} // namespace frusta::vulkan
