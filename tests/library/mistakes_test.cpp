// A mistake is named in the status, and the output is still safe to draw.
#include "support/cameras.hpp"
#include "support/paths.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace frusta::test {
namespace {

const Frustum frustum = Rig().frustum();
const std::vector<Sphere> out_of_view(7, {{0, 0, 10}, 1});
constexpr std::array thresholds = {50.0F};

Indices counting(std::size_t count) {
    Indices indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

IndexList last_frame() {
    IndexList list;
    cull(frustum, std::vector<Sphere>(500, {{0, 0, -10}, 1}), list);
    return list;
}

TEST(Mistakes, InTheLengthsOfArraysKeepEveryObject) {
    const auto expect_all = [](Views views, const Bounds& bounds, const CullOptions& options = {}) {
        IndexList list = last_frame();
        const CullResult result = cull(views, bounds, list, options);
        EXPECT_EQ(result.status, Status::length_mismatch);
        EXPECT_EQ(result.visible, 7U);
        EXPECT_EQ(to_vector(list), counting(7));
    };
    expect_all(frustum, out_of_view, {.layers = Indices(500)});
    expect_all(std::array{frustum, frustum}, out_of_view);
    expect_all(frustum, instances(out_of_view, std::vector{Mat4().as<float>()}));
    const std::vector<std::array<float, 12>> twelves(7);
    for (const MatrixLayout layout : {MatrixLayout::columns_4x4, MatrixLayout::rows_4x4})
        expect_all(frustum, instances(out_of_view[0], {twelves, layout}));
    std::vector<std::uint8_t> too_few(3, 1);
    expect_all(View{frustum, {.viewport_height = 9, .lod = {thresholds, too_few}}}, out_of_view);
    EXPECT_EQ(too_few, std::vector<std::uint8_t>(3, 0));

    IndexList list = last_frame();
    EXPECT_EQ(cull(frustum, Strided<Sphere>(out_of_view.data(), max_objects + 1, 0), list).status,
              Status::too_many_objects);
    EXPECT_TRUE(list.empty());
}

TEST(Mistakes, InTheNumberOfViewsFillEveryFormOfOutput) {
    const Scene scene = resting_scene(out_of_view);
    for (const bool as_scene : {false, true}) {
        const auto status_of = [&](std::size_t views, const Output& output) {
            const std::vector all(views, frustum);
            return (as_scene ? scene.cull(all, output) : cull(all, out_of_view, output)).status;
        };
        std::vector lists(33, last_frame());
        EXPECT_EQ(status_of(33, lists), Status::too_many_views);
        for (const IndexList& list : lists) EXPECT_EQ(sorted(list), counting(7));

        Indices memory(5, 99);
        IndexBuffer buffer = {memory, 2};
        EXPECT_EQ(status_of(2, buffer), Status::length_mismatch);
        EXPECT_EQ(buffer.count, 5U);
        EXPECT_EQ(memory, counting(5));

        std::array<std::uint64_t, 2> words = {1, 1};
        EXPECT_EQ(status_of(2, BitMask{words}), Status::length_mismatch);
        EXPECT_EQ(words, (std::array<std::uint64_t, 2>{127, 0}));

        Indices masks(7, 1);
        EXPECT_EQ(status_of(40, ViewMasks{masks}), Status::too_many_views);
        EXPECT_EQ(masks, Indices(7, ~0U));
    }
}

TEST(Mistakes, InARuleAreNamedAndTheOtherRulesStillAct) {
    const std::vector<Sphere> spheres = {{{0, 0, -10}, 0.01F}, {{0, 0, -90}, 0.01F}, {{0, 0, 10}, 1}};
    const Scene scene = resting_scene(spheres);
    std::vector<std::uint8_t> levels(3);
    const auto expect = [&](const View& view, Status status, const Indices& kept, int level = 1) {
        SCOPED_TRACE(describe(status));
        for (const bool as_scene : {false, true}) {
            IndexList list;
            std::ranges::fill(levels, 1);
            EXPECT_EQ((as_scene ? scene.cull(view, list) : cull(view, spheres, list)).status, status);
            EXPECT_EQ(sorted(list), kept);
            EXPECT_EQ(levels[0], level);
        }
        EXPECT_EQ(explain(view.frustum, spheres[0], view.rules).status, status);
        IndexList list;
        EXPECT_EQ(Scene().cull(View{view.frustum, view.rules}, list).status, status);
    };
    expect({frustum, {.min_pixels = 4}}, Status::no_viewport_height, {0, 1});
    expect({frustum, {.max_distance = 50, .viewport_height = -1080, .min_pixels = 4}}, Status::no_viewport_height, {0});
    expect({frustum, {.lod = {thresholds, levels}}}, Status::no_viewport_height, {0, 1}, 0);
    expect({frustum, {.max_distance = NAN}}, Status::not_finite, {0, 1});
    const std::vector<float> many(255, 1e-9F);
    expect({frustum, {.viewport_height = 9, .lod = {many, levels}}}, Status::too_many_thresholds, {0, 1}, 0);

    const Frustum ahead = Frustum::from_planes(std::array{Plane{{0, 0, -1}, 0}});
    expect({ahead, {.max_distance = 5}}, Status::no_eye, {0, 1});
    expect({ahead, {.min_distance = 500}}, Status::no_eye, {0, 1});
    expect({ahead, {.viewport_height = 9, .lod = {thresholds, levels}}}, Status::no_eye, {0, 1}, 0);
    expect({Frustum::enclosing(frustum, ahead), {.max_distance = 5}}, Status::no_eye, {0, 1});
    expect({ahead.seen_from({0, 0, 0}, {0, 0, -1}), {.max_distance = 50, .viewport_height = 9, .min_pixels = 4}},
           Status::no_eye, {0});
    expect({ahead, {.layers = 1, .exact = true, .viewport_height = 9}}, Status::ok, {0, 1});

    Frustum five_eyes = frustum;
    for (const Real x : {1, 2, 3, 4}) five_eyes = Frustum::enclosing(five_eyes, Rig{.eye = {x, 0, 0}}.frustum());
    expect({five_eyes, {.max_distance = 5}}, Status::no_eye, {0, 1});
}

} // namespace
} // namespace frusta::test
