#include "support/meshlet_trial.hpp"
#include "support/paths.hpp"

#include <gtest/gtest.h>

namespace frusta::test {
namespace {

Indices kept_of(const std::vector<MeshletBounds>& bounds, Views view, const Matrix& world = {}) {
    IndexList list;
    EXPECT_EQ(Meshlets(bounds).cull(view, world, list).status, Status::ok);
    return to_vector(list);
}

// Its normals lie within 60 degrees of -Z.
MeshletBounds facing_backwards(Vec3 at) { return {{at, 0.1F}, at, {0, 0, -1}, 0.8661F, 0}; }

#ifdef FRUSTA_HAS_MESHOPTIMIZER
TEST(Meshlets, AreKeptIfATriangleFacesTheEyeUnderAnyAffineMatrix) {
    const worlds::MeshletMesh mesh = worlds::lumpy_ball(200);
    std::uint64_t seed = 0;
    for_each_instruction_set([&](const std::string& set) {
        std::size_t seen = 0;
        std::size_t kept = 0;
        for (int i = 0; i < 60; ++i) {
            Random random(++seed);
            const MeshletTrial trial(mesh, random);
            const Indices list = kept_of(mesh.bounds, trial.rig.frustum_from_two_matrices(), trial.world);
            ASSERT_TRUE(std::ranges::includes(list, trial.seen)) << set << ", seed " << seed;
            seen += trial.seen.size();
            kept += list.size();
        }
        EXPECT_LT(kept, seen * 3 / 2) << set;
    });
}
#endif

TEST(Meshlets, AreJudgedFromWhereTheEyeIs) {
    const std::vector bounds = {facing_backwards({10, 0, -10}), facing_backwards({0, 0, -10}),
                                facing_backwards({0, 0, 10})};
    const Frustum camera = camera_a.frustum();
    EXPECT_EQ(kept_of(bounds, camera), Indices{0});
    EXPECT_EQ(kept_of(bounds, camera, std::array<float, 16>{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1}),
              Indices{2});
    EXPECT_EQ(kept_of(bounds, flat_camera.frustum_from_two_matrices()), Indices{});
    // The second eye sees the second meshlet from aside.
    EXPECT_EQ(kept_of(bounds, Frustum::enclosing(camera, Rig{.eye = {8, 0, 0}}.frustum())), (Indices{0, 1}));
}

TEST(Meshlets, KeepTheirBacksWhereThoseMayMatter) {
    const std::vector bounds = {facing_backwards({0, 0, -10}), facing_backwards({0, -500, 50})};
    const Frustum camera = camera_a.frustum();
    for (const Frustum& volume : {camera.shadow_casters(DirectionalLight{{0, -1, 0}}), camera.widened(0.1F),
                                  flat_camera.frustum(), Frustum::from_planes(std::array{Plane{{0, 0, -1}, 0}})})
        EXPECT_EQ(kept_of(bounds, volume), Indices{0});
    EXPECT_EQ(kept_of(bounds, camera, std::array<float, 16>{1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}),
              Indices{0});
    EXPECT_EQ(kept_of(bounds, camera, std::array<float, 16>{1, 0, 0, 1e-6F, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}),
              Indices{0});
    EXPECT_EQ(kept_of(bounds, Frustum()), (Indices{0, 1}));
    EXPECT_EQ(kept_of(bounds, camera.slice(2000, 3000)), Indices{});
}

TEST(Meshlets, AreKeptWithANanOrACutoffOfOne) {
    for (std::size_t field = 0; field < 11; ++field) {
        auto floats = std::bit_cast<std::array<float, 12>>(facing_backwards({0, 0, -10}));
        floats[field] = NAN;
        EXPECT_EQ(kept_of({std::bit_cast<MeshletBounds>(floats)}, camera_a.frustum()), Indices{0}) << field;
    }
    MeshletBounds wide = facing_backwards({0, 0, -10});
    wide.cone_cutoff = 1;
    EXPECT_EQ(kept_of({wide}, camera_a.frustum()), Indices{0});
    EXPECT_EQ(kept_of({}, camera_a.frustum()), Indices{});
}

TEST(Meshlets, TakeRulesViewsAndC) {
    std::vector<MeshletBounds> bounds;
    Indices near_fronts;
    for (std::uint32_t i = 0; i < 9000; ++i) {
        bounds.push_back(facing_backwards({0, 0, -10 - static_cast<float>(i % 50)}));
        if (i % 3 == 0) bounds.back().cone_axis.z = 1;
        if (i % 3 == 0 && i % 50 <= 10) near_fronts.push_back(i);
    }
    const View view = {camera_a.frustum(), {.max_distance = 20.5F}};
    std::array<IndexList, 2> lists;
    EXPECT_EQ(Meshlets(bounds).cull(std::array{View{view.frustum}, view}, {}, lists).visible,
              3000 + near_fronts.size());
    EXPECT_EQ(to_vector(lists[1]), near_fronts);
    EXPECT_EQ(Meshlets(bounds).cull(view, {}, lists).status, Status::length_mismatch);
    EXPECT_EQ(lists[1].size(), bounds.size());

    frusta_meshlets* meshlets = nullptr;
    EXPECT_EQ(frusta_meshlets_create(&meshlets, nullptr, 1, 0, nullptr), FRUSTA_BAD_ARGUMENT);
    ASSERT_EQ(frusta_meshlets_create(&meshlets, bounds.data(), bounds.size(), 0, nullptr), FRUSTA_OK);
    const frusta_frustum frustum = to_c(view.frustum);
    const frusta_view c_view = {&frustum, nullptr};
    Indices masks(bounds.size());
    frusta_output output = {nullptr, nullptr, masks.data(), masks.size(), 0, {}};
    EXPECT_EQ(frusta_meshlets_cull(meshlets, &c_view, 1, Mat4().as<float>().data(), &output), FRUSTA_OK);
    EXPECT_EQ(output.visible, 3000U);
    EXPECT_EQ(frusta_meshlets_cull(meshlets, &c_view, 1, nullptr, &output), FRUSTA_BAD_ARGUMENT);
    EXPECT_EQ(output.visible, bounds.size());
    frusta_meshlets_destroy(meshlets);
}

} // namespace
} // namespace frusta::test
