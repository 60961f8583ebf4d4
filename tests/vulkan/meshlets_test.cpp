// The meshlets of the objects that are kept go through planes, cones and the pyramid.
#include "fixture.hpp"
#include "host/uploaded_depth.hpp"
#include "support/meshlet_trial.hpp"
#include "weak_arithmetic.hpp"

namespace frusta::vulkan {
namespace {

using namespace test;
using Pair = std::pair<std::uint32_t, std::uint32_t>;
using Pairs = std::vector<Pair>;

constexpr std::array thresholds = {100.3F};
constexpr Options with_meshlets = {
    .matrices = MatrixLayout::columns_4x4, .views = 2, .levels = 2, .occlusion = true, .meshlets = true};

// Instances of two meshes, with two levels each.
struct World {
    std::vector<MeshletBounds> bounds;
    std::vector<Affine> matrices;
    Indices mesh_indices;
    std::array<MeshletRange, 4> ranges;
    std::array<host::Buffer, 7> buffers;
    host::UploadedDepth depth{gpu(), culler(with_meshlets), {64, 64}};

    World(std::vector<MeshletBounds> meshlets, std::vector<Affine> placed)
        : bounds(std::move(meshlets)), matrices(std::move(placed)) {
        const std::uint32_t count = count_of(bounds);
        ranges = {{{0, count}, {count / 2, count / 4}, {count - 1, 1}, {0, 0}}};
        std::vector<Mesh> meshes;
        for (std::uint32_t i = 0; i < count; ++i) meshes.push_back({3 * i, i, 7});
        for (std::uint32_t i = 0; i < matrices.size(); ++i) mesh_indices.push_back(i % 3 / 2);
        buffers = {gpu().upload(std::array{Sphere{{}, 20}}),
                   gpu().upload(matrices),
                   gpu().upload(ranges),
                   gpu().upload(mesh_indices),
                   gpu().upload(Indices(matrices.size())),
                   gpu().upload(bounds),
                   gpu().upload(meshes)};
    }

    host::Job job(std::uint32_t capacity, Entries entries = Entries::indices) const {
        Options options = with_meshlets;
        options.entries = entries;
        return {
            gpu(),
            culler(options),
            {.capacity = count_of(matrices),
             .bounds = {buffers[0], 0},
             .matrices = {buffers[1]},
             .meshes = {buffers[2]},
             .mesh_count = 2,
             .mesh_indices = {buffers[3]},
             .levels = {buffers[4]},
             .pyramid = depth.memory,
             .meshlets = {
                 count_of(bounds), {buffers[5]}, {entries == Entries::draws ? Range(buffers[6]) : Range()}, capacity}}};
    }

    Pairs on_the_cpu(View view) const {
        std::vector<std::uint8_t> levels(matrices.size());
        view.rules.lod.levels = levels;
        const Meshlets meshlets(bounds);
        IndexList list;
        Pairs pairs;
        for (const std::uint32_t object : cpu_list(view, instances(Sphere{{}, 20}, matrices))) {
            const auto [first, count] = ranges[2 * mesh_indices[object] + levels[object]];
            meshlets.cull(view.frustum, matrices[object], list);
            for (const std::uint32_t meshlet : list)
                if (meshlet - first < count) pairs.emplace_back(object, meshlet);
        }
        return pairs;
    }
};

Pairs pairs_in(const host::Job& job, std::uint32_t list) {
    const Indices words = job.visible(list);
    Pairs pairs;
    for (std::size_t i = 0; i < words.size(); i += 2) pairs.emplace_back(words[i], words[i + 1]);
    return pairs;
}

// Flat meshlets that face +Z or -Z, so that rounding decides none.
World flat_world(std::size_t objects) {
    std::vector<MeshletBounds> bounds;
    for (int i = 0; i < 40; ++i) {
        const Vec3 at = {static_cast<float>(i % 8), static_cast<float>(i % 5), 0.5F};
        bounds.push_back({{at, 0.3F}, at, {0, 0, i % 3 == 0 ? -1.0F : 1.0F}, 0, 0});
    }
    std::vector<Affine> matrices;
    for (const auto& [p, radius] : lattice<Sphere>(objects))
        matrices.push_back({1, 0, 0, 0, 0, -1, 0, 0, 0, 0, radius > 1 ? 1.0F : -1.0F, 0, 3 * p.x, 3 * p.y, 3 * p.z, 1});
    return {bounds, matrices};
}

const Rig far_sighted = {.far_distance = 400};

TEST(Meshlets, AreThoseOfTheCpuInOrder) {
    const World world = flat_world(9000);
    const host::Job job = world.job(200'000);
    const std::array views = {View{far_sighted.frustum(), {.viewport_height = 1000, .lod = {thresholds}}},
                              View{Rig{.direction = {0, 0, 1}, .far_distance = 400}.frustum()}};
    job.cull(views);
    for (std::uint32_t view = 0; view < 2; ++view) {
        const Pairs expected = world.on_the_cpu(views[view]);
        EXPECT_GT(expected.size(), 5000U);
        EXPECT_TRUE(pairs_in(job, view) == expected) << view;
    }

    const host::Job drawing = world.job(200'000, Entries::draws);
    drawing.cull(views[0]);
    Indices expected;
    for (const auto& [object, meshlet] : world.on_the_cpu(views[0]))
        expected.insert(expected.end(), {3 * meshlet, 1, meshlet, 7, object});
    EXPECT_TRUE(drawing.visible() == expected);
}

TEST(Meshlets, PastTheCapacityCountAsVisibleAndNotWritten) {
    const World world = flat_world(9000);
    const host::Job job = world.job(5000);
    job.cull(far_sighted.frustum());
    const Pairs all = world.on_the_cpu({far_sighted.frustum()});
    const Pairs some = pairs_in(job, 0);
    EXPECT_GE(gpu().download<Count>(job.counts, 1)[0].visible, all.size());
    EXPECT_TRUE(!some.empty() && some.size() < all.size() && std::equal(some.begin(), some.end(), all.begin()));
    EXPECT_EQ(job.batch.status(), Status::ok);
    gpu().run([&](VkCommandBuffer commands) { host::check(job.batch.record_cull(commands, camera_a(), 0)); });
    EXPECT_EQ(gpu().download<Count>(job.counts, 1)[0].visible, 0U);
}

TEST(Meshlets, ThatMayShowAreInOneOfTheTwoLists) {
    const World world = flat_world(9000);
    const host::Job job = world.job(200'000);
    const Frustum view = far_sighted.frustum();
    const Pairs all = world.on_the_cpu({view});
    // A wall at the near plane covers the left or the right half.
    for (int frame = 0; frame < 5; ++frame) {
        const bool left_open = frame < 2;
        std::vector<float> depths(std::size_t{64} * 64);
        for (std::size_t i = 0; i < depths.size(); ++i) depths[i] = (i % 64 < 32) == left_open ? 1 : 0;
        job.first_pass(view);
        world.depth.replace(depths, {TrueView(far_sighted).matrix.as<float>(), VK_COMPARE_OP_LESS});
        job.second_pass(view);
        if (frame == 2) job.remember(view);

        Pairs both;
        std::ranges::merge(pairs_in(job, 0), pairs_in(job, 2), std::back_inserter(both));
        EXPECT_TRUE(std::ranges::adjacent_find(both) == both.end() && std::ranges::includes(all, both));
        Pairs open = all;
        std::erase_if(open, [&](const Pair& pair) {
            return (world.matrices[pair.first][12] + world.bounds[pair.second].sphere.center.x < 0) != left_open;
        });
        EXPECT_TRUE(std::ranges::includes(both, open)) << frame;
        if (frame == 2) continue;
        EXPECT_LT(both.size(), open.size() * 11 / 10) << frame;
        EXPECT_EQ(job.visible(frame == 0 ? 0 : 2), Indices{}) << frame;
    }
}

TEST(Meshlets, AreJudgedFromWhereTheEyeIs) {
    const auto facing_backwards = [](Vec3 at) { return MeshletBounds{{at, 0.1F}, at, {0, 0, -1}, 0.8661F, 0}; };
    std::vector bounds = {facing_backwards({10, 0, -10}), facing_backwards({0, 0, -10}), facing_backwards({0, 0, -10})};
    bounds[2].cone_apex.y = std::numeric_limits<float>::quiet_NaN();
    const World world(bounds, {Mat4().as<float>()});
    const host::Job job = world.job(10);
    job.cull(std::array{camera_a(), camera_a().shadow_casters(DirectionalLight{{0, -1, 0}})});
    EXPECT_EQ(pairs_in(job, 0), (Pairs{{0, 0}, {0, 2}}));
    EXPECT_EQ(pairs_in(job, 1).size(), 3U);
}

TEST(NothingIsLost, OfMeshletsUnderAnyAffineMatrix) {
    const worlds::MeshletMesh mesh = worlds::lumpy_ball(200);
    Random random(1);
    std::size_t seen = 0;
    std::size_t kept = 0;
    for (int i = 0; i < 80; ++i) {
        const MeshletTrial trial(mesh, random);
        const Frustum view = trial.rig.frustum_from_two_matrices();
        const World world(mesh.bounds, {trial.world});
        const host::Job job = world.job(count_of(mesh.bounds));
        job.cull(view);
        const Pairs pairs = pairs_in(job, 0);
        for (const std::uint32_t meshlet : trial.seen) {
            ASSERT_TRUE(std::ranges::binary_search(pairs, Pair(0, meshlet))) << i;
            ASSERT_TRUE(
                weak_cone_test(roundings[meshlet % 4], pack_rules(view), mesh.bounds[meshlet], trial.world).kept)
                << i;
        }
        seen += trial.seen.size();
        kept += pairs.size();
    }
    EXPECT_LT(kept, seen * 3 / 2);
}

} // namespace
} // namespace frusta::vulkan
