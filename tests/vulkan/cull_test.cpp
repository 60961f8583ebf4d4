// Every input and output gives the CPU's answers.
#include "fixture.hpp"
#include "frusta_vulkan_tests_spirv.hpp"
#include "host/kernel.hpp"
#include "host/uploaded_depth.hpp"

#include <cstdlib>
#include <numeric>

namespace frusta::vulkan {
namespace {

using test::Rig;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float largest = std::numeric_limits<float>::max();

// Flat, then with each bound as a whole cluster, so that the cluster's box alone may decide.
template <class Bound>
void expect_kept(const Frustum& frustum, const std::vector<Bound>& bounds, const Indices& kept) {
    EXPECT_EQ(cpu_list(frustum, bounds), kept);
    EXPECT_EQ(gpu_lists(frustum, bounds)[0], kept);
    std::vector<Bound> repeated;
    for (const Bound& bound : bounds) repeated.insert(repeated.end(), cluster_size, bound);
    EXPECT_EQ(gpu_lists(frustum, repeated, {.clusters = true})[0], cpu_list(frustum, repeated));
}

void expect_spheres(const Rig& rig, const std::vector<Sphere>& spheres, const Indices& kept) {
    expect_kept(rig.frustum(), spheres, kept);
}

Affine placed(Vec3 scale, Vec3 at) {
    return {scale.x, 0, 0, 0, 0, scale.y, 0, 0, 0, 0, scale.z, 0, at.x, at.y, at.z, 1};
}

TEST(Device, HasTheSubgroupSizeThatWasAskedFor) {
    VkPhysicalDeviceSubgroupProperties subgroups = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &subgroups};
    vkGetPhysicalDeviceProperties2(gpu().handles().physical_device, &all);
    const char* asked = std::getenv("FRUSTA_SUBGROUP_SIZE");
    if (asked == nullptr) GTEST_SKIP() << "only lavapipe's can be chosen; this is " << subgroups.subgroupSize;
    EXPECT_EQ(std::to_string(subgroups.subgroupSize), asked);
}

// CTest runs this alone, and looks for the layers' complaint.
TEST(Layers, ReportAMissingBarrier) {
    const host::Buffer bounds = gpu().upload(lattice<Sphere>(10));
    const host::Job job(gpu(), culler({}), {.capacity = 10, .bounds = {bounds}});
    gpu().run([&](VkCommandBuffer commands) {
        EXPECT_EQ(job.batch.record_cull(commands, camera_a(), 10), Status::ok);
        vkCmdFillBuffer(commands, job.lists[0].buffer, 0, 4, 0);
    });
}

TEST(Cases, Cameras) {
    expect_spheres({.eye = {0, 1, -5},
                    .direction = {0, 0, 1},
                    .left = -16.0L / 9,
                    .right = 16.0L / 9,
                    .near_distance = 0.01,
                    .left_handed = true},
                   {{{0, 1, 0}, 1}, {{0, 1, -4.995F}, 0}, {{50, 1, -5}, 1}}, {0});
    expect_spheres({.depth = Depth::minus_one_to_one}, {{{0, 0, -1.5F}, 0.1F}}, {0});
    expect_spheres({.left = 0.2}, {{{0, 0, -10}, 1}, {{6, 0, -10}, 1}}, {1});
    expect_spheres({.left = -10,
                    .right = 10,
                    .bottom = -10,
                    .top = 10,
                    .near_distance = -50,
                    .far_distance = 50,
                    .orthographic = true},
                   {{{0, 0, 30}, 1}, {{12, 0, 0}, 1}}, {0});
    expect_spheres({.far_distance = 1}, {{{0, 0, 10}, 1}, {{infinity, 0, 0}, 1}}, {0, 1});
    for (const bool reversed : {false, true}) {
        expect_spheres({.reversed_z = reversed},
                       {{{0, 0, -0.7F}, 0.1F}, {{0, 0, -101}, 1}, {{0, 0, -102}, 1}, {{0, 0, -100.5F}, -1}}, {1, 3});
        expect_spheres({.far_distance = std::numeric_limits<test::Real>::infinity(), .reversed_z = reversed},
                       {{{0, 0, -1e30F}, 1}, {{0, 0, 10}, 1}, {{0, 0, -largest}, 1}}, {0, 2});
    }
}

TEST(Cases, ShadowCasters) {
    expect_kept<Sphere>(camera_a().shadow_casters(DirectionalLight{{0, -1, 0}}),
                        {{{0, 500, -10}, 1}, {{0, -500, -10}, 1}}, {0});
    expect_kept<Sphere>(camera_a().shadow_casters(PointLight{{0, 0, 20}}), {{{0, 0, 10}, 1}, {{0, 0, 40}, 1}}, {0});
}

TEST(Cases, TheRangeOfALampIsASphere) {
    const Frustum casters = camera_a().shadow_casters(PointLight{{0, 0, -50}, 10});
    expect_kept<Sphere>(casters, {{{6, 8, -50}, 0}, {{9, 9, -41}, 5}, {{9, 9, -41}, 6}, {{nan, 9, -41}, 0}}, {0, 2, 3});
    expect_kept<Box>(casters, {{{6, 8, -50}, {9, 9, -49}}, {{6, 6, -44}, {9, 9, -41}}}, {0});
    const Frustum wide = camera_a().shadow_casters(PointLight{{0, 0, -50}, 45.01F});
    const std::vector<Box> boxes = lattice<Box>(30000);
    EXPECT_EQ(gpu_lists(wide, boxes, {.clusters = true})[0], cpu_list(wide, boxes));
    expect_kept<Sphere>(camera_a().slice(200, 300), {{{0, 0, 0}, 1e6F}, {{nan, 0, 0}, 1}}, {1});
}

TEST(Cases, AProjectiveWorldMatrix) {
    // The first flattens a cube at (10, 5, 0) onto y = 0 from a lamp at (0, 10, 0). The second is a little off affine.
    const std::vector<Affine> matrices = {{10, 0, 0, 0, 0, 0, 0, -1, 0, 0, 10, 0, 0, 0, 0, 10},
                                          {1, 0, 0, -0.002F, 0, 1, 0, 0, 0, 0, 1, 0, 9.5F, -5, 0, 0.99F},
                                          {1, 0, 0, 1e-9F, 0, 1, 0, 0, 0, 0, 1, 0, 9.5F, -5, 0, 1}};
    const Frustum view = test::Rig{.eye = {20, 5, 5}, .direction = {0, -1, -1}, .left = 0, .right = 0.03}.frustum();
    const std::vector<Box> boxes(3, {{9.9F, 4.9F, -0.1F}, {10.1F, 5.1F, 0.1F}});
    for (const bool clusters : {false, true}) {
        EXPECT_EQ(gpu_lists(view, boxes, {.clusters = clusters}, matrices)[0], (Indices{0, 1}));
        EXPECT_EQ(gpu_lists(view, std::vector<Sphere>(3, {{10, 5, 0}, 0.1F}), {.clusters = clusters}, matrices)[0],
                  (Indices{0, 1}));
    }
    std::vector<Affine> rows;
    rows.reserve(matrices.size());
    for (const Affine& matrix : matrices) rows.push_back(test::Mat4(Matrix::from_transposed(matrix)).as<float>());
    const host::Buffer bounds = gpu().upload(boxes);
    const host::Buffer world = gpu().upload(rows);
    const host::Job job(gpu(), culler({.shape = Shape::box, .matrices = MatrixLayout::rows_4x4}),
                        {.capacity = 3, .bounds = {bounds}, .matrices = {world}});
    job.cull(view);
    EXPECT_EQ(job.visible(), (Indices{0, 1}));
}

TEST(Cases, PlanesPastTheSixth) {
    const Frustum cut = camera_a().clipped({{1, 0, 0}, 0}).clipped({{0, 1, 0}, 0});
    ASSERT_EQ(cut.culling_planes().count, 8U);
    expect_kept<Sphere>(cut, {{{5, 5, -10}, 1}, {{-5, 5, -10}, 1}, {{5, -5, -10}, 1}}, {0});
    expect_kept<Box>(cut, {{{-5, 4, -11}, {-4, 5, -10}}, {{4, 4, -11}, {5, 5, -10}}, {{4, -5, -11}, {5, -4, -10}}},
                     {1});
}

TEST(Cases, Boxes) {
    expect_kept<Box>(camera_a(),
                     {{{-1000, -1000, -1000}, {1000, 1000, 1000}},
                      {{-1000, -0.1F, -10.1F}, {1000, 0.1F, -9.9F}},
                      {{-1, 0, -11}, {1, 0, -9}},
                      {{0, 0, -10}, {0, 0, -10}},
                      {{1, 1, 50}, {-1, -1, -10}},
                      {{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}},
                      {{infinity, infinity, infinity}, {-infinity, -infinity, -10}},
                      {{-1, -1, -10}, {1, 1, infinity}},
                      Box::empty(),
                      {{1, 1, 50}, {-1, -1, 10}},
                      {{-1, -1, 10}, {1, 1, infinity}},
                      {{200, -1, -20}, {infinity, 1, -10}}},
                     {0, 1, 2, 3, 4, 5, 6, 7});
    expect_kept<Box>(Frustum(), {Box::empty(), {{0, 0, 5}, {1, 1, 6}}}, {1});
}

TEST(Cases, InfiniteSpheres) {
    expect_spheres({},
                   {{{0, 0, 500}, infinity},
                    {{0, 0, 500}, -infinity},
                    {{0, 0, largest}, largest},
                    {{infinity, 0, 0}, infinity},
                    {{infinity, 0, -10}, 1},
                    {{0, 0, infinity}, 1},
                    {{largest, largest, largest}, 1}},
                   {0, 1, 2, 3});
}

template <class Bound>
void expect_nan_kept(const Bound& hidden) {
    constexpr std::size_t floats = sizeof(Bound) / 4;
    for (const float doubt : {nan, -nan, std::numeric_limits<float>::signaling_NaN()}) {
        for (std::uint32_t i = 0; i < floats; ++i) {
            auto values = std::bit_cast<std::array<float, floats>>(hidden);
            values[i] = doubt;
            std::vector<Bound> bounds(200, hidden);
            bounds[37 * i] = std::bit_cast<Bound>(values);
            for (const bool clusters : {false, true})
                EXPECT_EQ(gpu_lists(camera_a(), bounds, {.clusters = clusters})[0], Indices{37 * i});
        }
    }
}

TEST(Cases, ANanAnywhereIsKept) {
    expect_nan_kept(Sphere{{500, 500, 500}, 1});
    expect_nan_kept(Box{{500, 500, 500}, {501, 501, 501}});
}

TEST(Cases, AClusterInViewLeavesOutItsEmptyBoxes) {
    std::vector<Box> boxes(300, {{0, 0, -11}, {1, 1, -10}});
    boxes[5] = boxes[299] = Box::empty();
    const Indices kept = gpu_lists(camera_a(), boxes, {.clusters = true})[0];
    EXPECT_EQ(kept.size(), 298U);
    EXPECT_EQ(kept, cpu_list(camera_a(), boxes));
}

TEST(Cases, Instances) {
    const Options options = {.clusters = true, .views = max_views};
    const Vec3 one = {1, 1, 1};
    std::vector<Affine> matrices = {placed(one, {0, 0, 3}), placed({1, 1, -5}, {0, 0, 3}), placed(one, {0, 0, 1e30F}),
                                    placed({1e30F, 1e30F, 1e30F}, {0, 0, 3})};
    Indices kept = {1, 3};
    for (const std::size_t entry : {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14}) {
        kept.push_back(count_of(matrices));
        matrices.emplace_back(placed(one, {500, 500, 500}))[entry] = nan;
    }
    const std::size_t count = matrices.size();
    EXPECT_EQ(gpu_lists(camera_a(), std::vector(count, Sphere{{0, 0, 0}, 1}), options, matrices)[0], kept);
    EXPECT_EQ(gpu_lists(camera_a(), std::vector(count, Box{{-1, -1, -1}, one}), options, matrices)[0], kept);
    EXPECT_EQ(gpu_lists(camera_a(), std::vector(count, Box::empty()), options, matrices)[0], Indices{});

    const std::vector<Box> boxes = {{{999.5F, -0.5F, -0.5F}, {1000.5F, 0.5F, 0.5F}},
                                    {{-0.5F, -0.5F, -0.5F}, {0.5F, 0.5F, 0.5F}},
                                    {{0, 0, 0}, {infinity, 0, 0}},
                                    {{0, nan, 0}, {0, 0, 0}}};
    EXPECT_EQ(gpu_lists(camera_a(), boxes, options, std::vector(4, placed(one, {-1000, 0, -10})))[0],
              (Indices{0, 2, 3}));
}

TEST(Cases, AViewOfNoLayersKeepsNothing) {
    const std::vector<Sphere> seen = {{{0, 0, -10}, 1}};
    EXPECT_EQ(gpu_lists(View{camera_a(), {.layers = 0}}, seen)[0], Indices{});
    EXPECT_EQ(gpu_lists(View{camera_a(), {.layers = 4}}, seen)[0], Indices{0});
}

TEST(Counts, AroundEveryBoundary) {
    for (const std::size_t count : {0, 1, 31, 33, 63, 64, 65, 127, 128, 129, 4095, 4096, 4097, 30'000}) {
        SCOPED_TRACE(count);
        const auto spheres = lattice<Sphere>(count);
        const auto boxes = lattice<Box>(count);
        Indices all(count);
        std::iota(all.begin(), all.end(), 0);
        for (const bool clusters : {false, true}) {
            const Options options = {.clusters = clusters};
            EXPECT_EQ(gpu_lists(camera_a(), spheres, options)[0], cpu_list(camera_a(), spheres));
            EXPECT_EQ(gpu_lists(camera_a(), boxes, options)[0], cpu_list(camera_a(), boxes));
            EXPECT_EQ(gpu_lists(camera_a(), std::vector(count, Sphere{{0, 0, -10}, 1}), options)[0], all);
        }
    }
}

TEST(Counts, ChangeFromFrameToFrameInOneCommandBuffer) {
    const auto spheres = lattice<Sphere>(20'000);
    const host::Buffer bounds = gpu().upload(spheres);
    const host::Job job(gpu(), culler({}), {.capacity = 20'000, .bounds = {bounds}});
    for (const std::uint32_t count : {9000U, 0U, 100U}) {
        gpu().run([&](VkCommandBuffer commands) {
            host::check(job.batch.record_cull(commands, Frustum(), 20'000));
            host::check(job.batch.record_cull(commands, camera_a(), count));
        });
        EXPECT_EQ(job.visible(), cpu_list(camera_a(), std::span(spheres).first(count)));
    }
}

TEST(Clusters, DecideWithoutTheirBoundsUntilTheyAreFittedAgain) {
    // The bounds change behind the clusters' backs, so the answer shows which of the two was read.
    const Sphere seen = {{0, 0, -10}, 1};
    const Sphere hidden = {{0, 0, 10}, 1};
    std::vector<Sphere> spheres(std::size_t{3} * cluster_size, hidden);
    std::fill_n(spheres.begin(), cluster_size, seen);
    const host::Buffer bounds = gpu().upload(spheres);
    const host::Job job(gpu(), culler({.clusters = true}), {.capacity = count_of(spheres), .bounds = {bounds}});
    spheres[3] = hidden;
    spheres[130] = spheres[300] = seen;
    gpu().run(
        [&](VkCommandBuffer commands) { vkCmdUpdateBuffer(commands, bounds.buffer, 0, bounds.size, spheres.data()); });

    Indices kept(cluster_size);
    std::iota(kept.begin(), kept.end(), 0);
    job.cull(camera_a());
    EXPECT_EQ(job.visible(), kept);

    gpu().run([&](VkCommandBuffer commands) {
        host::check(job.batch.record_fit(commands, job.objects, 130, 1));
        host::check(job.batch.record_cull(commands, camera_a(), job.objects));
    });
    kept.push_back(130);
    EXPECT_EQ(job.visible(), kept);
}

TEST(Layouts, EachMatrixLayoutWithOneSharedBound) {
    const Box local = lattice<Box>(1)[0];
    const host::Buffer bound = gpu().upload(std::array{local.min.x, local.min.y, local.min.z, nan, //
                                                       local.max.x, local.max.y, local.max.z, nan});
    for (const MatrixLayout layout : {MatrixLayout::rows_3x4, MatrixLayout::columns_4x3}) {
        std::vector<std::array<float, 12>> matrices;
        for (const auto& [p, radius] : lattice<Sphere>(5000)) {
            matrices.push_back(layout == MatrixLayout::rows_3x4
                                   ? std::array<float, 12>{0, 2, 0, p.x, 0, 0, -1, p.y, 1, 0, 0, p.z}
                                   : std::array<float, 12>{0, 0, 1, 2, 0, 0, 0, -1, 0, p.x, p.y, p.z});
        }
        const host::Buffer world = gpu().upload(matrices);
        const host::Job job(gpu(), culler({.shape = Shape::padded_box, .matrices = layout}),
                            {.capacity = 5000, .bounds = {bound, 0}, .matrices = {world}});
        job.cull(camera_a());
        EXPECT_EQ(job.visible(), cpu_list(camera_a(), instances(local, Matrices(matrices, layout))));
    }
}

TEST(Output, ATooSmallListHoldsWhatFitsAndSaysSo) {
    constexpr std::uint32_t untouched = 0xdeadbeef;
    const auto spheres = lattice<Sphere>(20'000);
    const Indices kept = cpu_list(camera_a(), spheres);
    const std::uint32_t visible = count_of(kept);
    const host::Buffer bounds = gpu().upload(spheres);
    const host::Job job(gpu(), culler({}), {.capacity = 20'000, .bounds = {bounds}});
    for (const std::uint32_t room : {0U, 1U, 777U, visible - 1, visible, visible + 1}) {
        Indices expected(20'000, untouched);
        const host::Buffer memory = gpu().upload(expected);
        const Range list = {memory.buffer, 0, VkDeviceSize{room} * 4 + 3};
        const Batch batch(culler({}), {.capacity = 20'000,
                                       .bounds = {bounds},
                                       .scratch = job.scratch,
                                       .counts = job.counts,
                                       .lists = {&list, 1}});
        gpu().run([&](VkCommandBuffer commands) { host::check(batch.record_cull(commands, camera_a(), 20'000)); });
        const Count count = gpu().download<Count>(job.counts, 1)[0];
        EXPECT_EQ(count.visible, visible);
        EXPECT_EQ(count.written, std::min(room, visible));
        std::copy_n(kept.begin(), std::min(room, visible), expected.begin());
        EXPECT_EQ(gpu().download<std::uint32_t>(memory, 20'000), expected);
    }
}

TEST(Include, ServesAShaderOfTheUsers) {
    const struct {
        PackedView view = pack(camera_a());
        PackedRules rules = pack_rules(camera_a(), {.min_distance = 5});
    } block;
    const host::UploadedDepth depth(gpu(), culler({.occlusion = true}), {2, 1});
    depth.replace(std::array{0.0F, 1.0F}, {test::TrueView(Rig()).matrix.as<float>(), VK_COMPARE_OP_LESS});
    std::vector<MeshletBounds> meshlets;
    for (const Sphere sphere : {Sphere{{9, 0, -101}, 1},
                                {{9, 0, -102}, 1},
                                {{nan, 0, 9}, 1},
                                {{1, 0, -2}, 1},
                                {{-9, 0, -20}, 1},
                                {{9, 0, -20}, 1}})
        meshlets.push_back({sphere, sphere.center, {0, 0, meshlets.size() == 5 ? -1.0F : 1.0F}, 0.5F});
    const std::array buffers = {gpu().upload(std::array{block}), gpu().upload(meshlets), gpu().buffer(24)};
    const host::Kernel kernel(gpu(), spirv::own_shader_comp(), {buffers[0], depth.memory, buffers[1], buffers[2]});
    gpu().run([&](VkCommandBuffer commands) { kernel.record(commands, 6); });
    EXPECT_EQ(gpu().download<std::uint32_t>(buffers[2], 6), (Indices{1, 0, 1, 0, 0, 0}));
}

} // namespace
} // namespace frusta::vulkan
