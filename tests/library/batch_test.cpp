// The edges of batches: their ends, their layouts, their outputs and their errors.
#include "support/cameras.hpp"
#include "support/guarded.hpp"
#include "support/paths.hpp"

#include <gtest/gtest.h>

namespace frusta::test {
namespace {

template <class Bound>
void expect_every_count(const std::vector<Bound>& all) {
    const Frustum frustum = Rig{.eye = {0, 0, 50}}.frustum();
    const std::array<Guarded, 9> memory;
    std::array<std::vector<float>, 6> columns;
    for (const Bound& bound : all)
        for (std::size_t i = 0; i < sizeof bound / sizeof(float); ++i)
            columns[i].push_back(Strided<float>(&bound, 6)[i]);
    const std::vector<std::array<float, 12>> identities(all.size(), {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});

    for (std::size_t count = 0; count <= 130; ++count) {
        Indices expected;
        for (std::uint32_t i = 0; i < count; ++i)
            if (frustum.intersects(all[i])) expected.push_back(i);
        for (std::size_t gap = 0; gap < 64; gap += 4) {
            const std::span<Bound> bounds = memory[6].copy_of(all, count, gap);
            Bounds split = bounds;
            split.layout = Bounds::Layout::columns;
            for (std::size_t i = 0; i < sizeof(Bound) / sizeof(float); ++i)
                split.columns[i] = memory[i].copy_of(columns[i], count, gap).data();
            const Bounds placed =
                instances(bounds, {memory[7].copy_of(identities, count, gap), MatrixLayout::columns_4x3});
            for (const Bounds& layout : {Bounds(bounds), split, placed}) {
                IndexBuffer buffer = {memory[8].last<std::uint32_t>(expected.size())};
                ASSERT_EQ(cull(View{frustum, {.max_distance = gap == 0 ? 1000 : infinity}}, layout, buffer).status,
                          Status::ok);
                ASSERT_EQ(Indices(buffer.indices.begin(), buffer.indices.end()), expected) << count << " at " << gap;
                ASSERT_EQ(cull(frustum, layout, BitMask{memory[8].last<std::uint64_t>((count + 63) / 64)}).visible,
                          expected.size());
                IndexList list;
                cull(frustum, layout, list);
                ASSERT_EQ(to_vector(list), expected);
            }
        }
    }
}

TEST(Batch, TouchesNothingPastItsEnds) {
    for_each_instruction_set([](const std::string& set) {
        SCOPED_TRACE(set);
        expect_every_count(random_spheres(130, 50, 5, 1));
        expect_every_count(random_boxes(130, 50, 5, 2));
    });
}

// Arrays and movers that are larger than the cache are read in another order.
template <class Bound>
void expect_all_of_a_large_array(std::vector<Bound> all) {
    for (std::size_t i = 0; i < all.size(); i += 1001) std::memset(&all[i], 0xff, sizeof(float)); // a NaN
    const std::span<const Bound> bounds = std::span(all).subspan(1);
    const Frustum frustum = Rig{.eye = {0, 0, 50}}.frustum();
    Scene scene;
    for (std::uint32_t i = 0; i < bounds.size(); ++i) scene.add(bounds[i], i);
    std::array<std::vector<float>, 6> columns;
    Bounds split = bounds;
    split.layout = Bounds::Layout::columns;
    for (std::size_t i = 0; i < sizeof(Bound) / sizeof(float); ++i) {
        for (const Bound& bound : bounds) columns[i].push_back(Strided<float>(&bound, 6)[i]);
        split.columns[i] = columns[i].data();
    }
    for_each_instruction_set([&](const std::string& set) {
        SCOPED_TRACE(set);
        Indices expected;
        std::vector<std::uint64_t> expected_words(bounds.size() / 64 + 1);
        for (std::uint32_t i = 0; i < bounds.size(); ++i) {
            if (!frustum.intersects(bounds[i])) continue;
            expected.push_back(i);
            expected_words[i / 64] |= std::uint64_t{1} << i % 64;
        }
        IndexList list;
        for (const Bounds& layout : {Bounds(bounds), split}) {
            cull(frustum, layout, list);
            EXPECT_EQ(to_vector(list), expected);
        }
        cull(frustum, bounds, list, {.parallel = Threads()});
        EXPECT_EQ(to_vector(list), expected);
        scene.cull(frustum, list);
        EXPECT_EQ(to_vector(list), expected);
        std::vector<std::uint64_t> words(expected_words.size());
        cull(frustum, bounds, BitMask{words});
        EXPECT_EQ(words, expected_words);
    });
}

TEST(Batch, ReadsAllOfAnArrayLargerThanTheCache) {
    expect_all_of_a_large_array(random_spheres(1100003, 100, 1, 1));
    expect_all_of_a_large_array(random_boxes(730003, 100, 1, 2));
}

TEST(Batch, JudgesEachInstanceAtItsOwnPlace) {
    Random random(1);
    std::vector<std::array<float, 16>> full(1000);
    std::vector<std::array<float, 12>> rows(1000);
    std::vector<std::array<float, 12>> columns(1000);
    for (std::size_t i = 0; i < full.size(); ++i) {
        full[i] = random_affine(random).as<float>();
        if (i == 0) full[i][14] = 90;
        for (std::size_t k = 0; k < 12; ++k) columns[i][k] = rows[i][k % 3 * 4 + k / 3] = full[i][k / 3 * 4 + k % 3];
    }
    const Frustum frustum = Rig().frustum();
    const auto check = [&](const auto& mesh) {
        Indices expected;
        for (std::uint32_t i = 0; i < full.size(); ++i)
            if (frustum.intersects(transformed(mesh, full[i]))) expected.push_back(i);
        ASSERT_GT(expected.size(), 100U);
        ASSERT_NE(expected[0], 0U);
        for_each_instruction_set([&](const std::string& set) {
            for (const Matrices& world : {Matrices(full), Matrices(rows, MatrixLayout::rows_3x4),
                                          Matrices(columns, MatrixLayout::columns_4x3)}) {
                IndexList list;
                cull(frustum, instances(mesh, world), list);
                EXPECT_EQ(to_vector(list), expected) << set;
            }
        });
    };
    check(Box{{1, 0, -1}, {2, 1, 0}});
    check(CenteredBox{{1, 0, -1}, {1, 0.5F, 0.1F}});
    check(Sphere{{1, 0, -1}, 1});
}

// In such an order, many views settle whole chunks at once.
template <class Bound>
void expect_each_view_as_alone(std::vector<Bound> bounds, const Bound& odd_one) {
    std::ranges::sort(bounds, {}, [](const Bound& bound) { return Strided<float>(&bound, 1)[0]; });
    for (const std::size_t i : {3000, 17000}) std::memset(&bounds[i], 0xff, sizeof(float)); // a NaN
    for (const std::size_t i : {5000, 15000}) bounds[i] = odd_one;
    const std::array views = {
        View{Rig{.eye = {-3000, 0, 0}, .direction = {1, 0, 0}, .far_distance = 3000}.frustum()},
        View{Rig{.eye = {3000, 0, 0}, .direction = {-1, 0, 0}, .far_distance = 3050}.frustum(), {.max_distance = 2950}},
        View{Rig{.far_distance = 20}.frustum()}};
    for_each_instruction_set([&](const std::string& set) {
        std::array<IndexList, 3> together;
        cull(views, bounds, together);
        for (std::size_t i = 0; i < views.size(); ++i) {
            IndexList alone;
            cull(views[i], bounds, alone);
            EXPECT_GT(alone.size(), 4U);
            EXPECT_EQ(to_vector(together[i]), to_vector(alone)) << set << ", view " << i;
        }
    });
}

TEST(Batch, KeepsTheSameForManyViewsWhereNeighboursLieTogether) {
    expect_each_view_as_alone(random_spheres(20003, 100, 1, 1), {{0, 0, 500}, -1000});
    expect_each_view_as_alone(random_boxes(20003, 100, 1, 2), Box::empty());
    expect_each_view_as_alone(random_boxes(20003, 100, 1, 3), {{90, 1, -9}, {-90, -1, -11}});
}

// Matrices in columns are tested by loose spheres first, and those in rows are not.
TEST(Batch, KeepsTheSameInstancesWhicheverWayTheirMatricesLie) {
    Random random(8);
    std::vector<std::array<float, 16>> columns;
    std::vector<std::array<float, 16>> rows;
    for (int i = 0; i < 3000; ++i) {
        Mat4 matrix = random_affine(random);
        // A stretch of the array lies in view.
        if (i / 1000 == 1) matrix.rows[0][3] = matrix.rows[1][3] = matrix.rows[2][3] = 0;
        if (i % 97 == 0) matrix.rows[3][random.below(4)] += random.uniform(-0.3, 0.3);
        columns.push_back(matrix.as<float>());
        rows.push_back(Mat4(Matrix::from_transposed(columns.back())).as<float>());
    }
    const std::vector<Sphere> spheres = random_spheres(3000, 1, 1, 1);
    const std::vector<Box> boxes = random_boxes(3000, 0.5, 0.5, 2);
    const auto all_with = [&](const Matrices& world) {
        return std::array{instances(spheres, world), instances(boxes, world), instances(spheres[0], world),
                          instances(boxes[0], world), instances(CenteredBox{{1, 0, 0}, {0.1F, -0.2F, 0}}, world)};
    };
    const Frustum frustum = Rig{.eye = {0, 0, 20}, .far_distance = 50}.frustum();
    for_each_instruction_set([&](const std::string& set) {
        for (std::size_t i = 0; i < 5; ++i) {
            std::array<IndexList, 2> lists;
            cull(frustum, all_with(columns)[i], lists[0]);
            cull(frustum, all_with({rows, MatrixLayout::rows_4x4})[i], lists[1]);
            EXPECT_EQ(to_vector(lists[0]), to_vector(lists[1])) << set << ", " << i;
            EXPECT_TRUE(lists[0].size() > 1000 && lists[0].size() < 1500) << lists[0].size();
        }
    });
}

TEST(Batch, TakesAnyContiguousRange) {
    struct Pool {
        std::array<Sphere, 2> spheres = {{{{0, 0, 10}, 1}, {{0, 0, -10}, 1}}};

        const Sphere* begin() const { return spheres.data(); }
        const Sphere* end() const { return begin() + spheres.size(); }
    } pool;
    const Sphere built_in[] = {pool.spheres[0], pool.spheres[1]};
    for (const Bounds& bounds : std::initializer_list<Bounds>{pool, built_in, pool.spheres, std::span(pool.spheres)}) {
        IndexList list;
        cull(Rig().frustum(), bounds, list);
        EXPECT_EQ(to_vector(list), Indices{1});
    }
}

TEST(Batch, FillsASmallOutputAndSaysSo) {
    const std::vector<Sphere> spheres(5000, {{0, 0, -10}, 1});
    Indices memory(3001, 77);
    IndexBuffer buffer = {std::span(memory).first(3000)};
    const CullResult result = cull(Rig().frustum(), spheres, buffer);
    EXPECT_EQ(result.status, Status::output_too_small);
    EXPECT_EQ(result.visible, 5000U);
    EXPECT_EQ(buffer.count, 3000U);
    EXPECT_EQ(memory[2999], 2999U);
    EXPECT_EQ(memory[3000], 77U);
    std::array<std::uint64_t, 2> words = {};
    EXPECT_EQ(cull(Rig().frustum(), spheres, BitMask{std::span(words).first(1)}).status, Status::output_too_small);
    EXPECT_EQ(words, (std::array<std::uint64_t, 2>{~std::uint64_t{0}, 0}));
}

TEST(Batch, KeepsACopyOfATemporaryLocalBound) {
    const std::vector matrices(70, Mat4().as<float>());
    const auto at_depth = [&](float z) { return instances(Sphere{{0, 0, z}, 1}, matrices); };
    const std::vector kept_in_variables = {at_depth(-10), at_depth(10),
                                           instances(Box{{0, 0, -9}, {1, 1, -8}}, matrices)};
    IndexList list;
    for (const std::size_t i : {0, 1, 2})
        EXPECT_EQ(cull(Rig().frustum(), kept_in_variables[i], list).visible, i == 1 ? 0U : 70U);
}

TEST(Batch, HonoursOrKeepsAProjectiveMatrix) {
    // It flattens a cube at (10, 5, 0) onto y = 0, from a lamp at (0, 10, 0).
    Mat4 shadow;
    shadow.rows = {{{10, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 10, 0}, {0, -1, 0, 10}}};
    Mat4 slight;
    slight.rows[3] = {-0.002, 0, 0, 0.99};
    slight.rows[0][3] = 9.5;
    slight.rows[1][3] = -5;
    Mat4 negated = slight;
    negated.rows[3] = {0, 0, 0, 1};
    for (auto& row : negated.rows)
        for (Real& entry : row) entry = -entry;
    const Frustum view = Rig{.eye = {20, 5, 5}, .direction = {0, -1, -1}, .left = 0, .right = 0.03}.frustum();
    const auto check = [&](const auto& cube, const Mat4& world) {
        const auto matrix = world.as<float>();
        EXPECT_TRUE(view.intersects(transformed(cube, matrix)));
        EXPECT_TRUE(view.intersects(transformed(cube, world.as<double>())));
        if constexpr (BatchShape<std::remove_cvref_t<decltype(cube)>>) {
            std::vector columns(70, Mat4().as<float>());
            columns[3] = columns[68] = matrix;
            std::vector<std::array<float, 16>> rows;
            rows.reserve(columns.size());
            for (const auto& each : columns) rows.push_back(Mat4(Matrix::from_transposed(each)).template as<float>());
            for (const Matrices& matrices :
                 {Matrices(columns), Matrices(rows, MatrixLayout::rows_4x4), Matrices(rows, MatrixLayout::rows_3x4)}) {
                IndexList list;
                cull(View{view, {.viewport_height = 100, .min_pixels = 0.1F}}, instances(cube, matrices), list);
                EXPECT_EQ(to_vector(list), (Indices{3, 68}));
            }
        }
    };
    for_each_instruction_set([&](const std::string& set) {
        SCOPED_TRACE(set);
        for (const Mat4& world : {shadow, slight, negated}) {
            const float half = world.rows[3][3] == slight.rows[3][3] ? 0.1F : 0.5F;
            check(Sphere{{10, 5, 0}, half}, world);
            check(Box{{10 - half, 5 - half, -half}, {10 + half, 5 + half, half}}, world);
            check(CenteredBox{{10, 5, 0}, {half, half, half}}, world);
            check(Cube{{10, 5, 0}, half}, world);
            check(OrientedBox{{10, 5, 0}, {Vec3{half, 0, 0}, {0, half, 0}, {0, 0, half}}}, world);
        }
    });

    // Noise in the last row, as an inverse leaves it, does not stop the culling.
    Mat4 noisy;
    noisy.rows[3] = {1e-9, 0, 0, 1 - 6e-8};
    IndexList list;
    EXPECT_EQ(cull(Rig().frustum(), instances(Sphere{{0, 0, 1}, 1}, std::vector(70, noisy.as<float>())), list).visible,
              0U);
    EXPECT_FALSE(Rig().frustum().intersects(transformed(Box{{0, 0, 0}, {1, 1, 1}}, noisy.as<float>())));
}

TEST(Batch, AllocatesOnlyToGrow) {
    CountingResource memory;
    const std::vector<Box> boxes = random_boxes(10000, 100, 1, 1);
    {
        IndexList list(&memory);
        Random random(1);
        for (int frame = 0; frame < 20; ++frame)
            cull(Rig{.direction = random_direction(random), .far_distance = 2.0L + frame * 10}.frustum(), boxes, list);
        EXPECT_EQ(memory.allocations, 1U);

        const IndexList copy = list;
        memory.fail_at = memory.allocations;
        EXPECT_THROW(cull(Frustum(), random_boxes(20000, 100, 1, 1), list), std::bad_alloc);
        const IndexList moved = std::move(list);
        EXPECT_EQ(to_vector(moved), to_vector(copy));
    }
    EXPECT_EQ(memory.bytes, 0U);
}

TEST(Batch, GivesTheSameOnAnyNumberOfThreads) {
    const std::vector<Box> boxes = random_boxes(100003, 100, 1, 1);
    const std::array views = {View{Rig().frustum()}, View{Rig{.direction = {1, 0, 0}}.frustum(), {.max_distance = 50}}};
    int parallel_calls = 0;
    auto counted = [&](std::uint32_t count, Task task) {
        ++parallel_calls;
        Threads()(count, task);
    };
    const CullOptions threads = {.parallel = counted};
    std::array<IndexList, 2> alone;
    std::array<IndexList, 2> together;
    const std::size_t visible = cull(views, boxes, alone).visible;
    EXPECT_EQ(cull(views, boxes, together, threads).visible, visible);
    for (std::size_t i = 0; i < 2; ++i) {
        EXPECT_EQ(to_vector(together[i]), to_vector(alone[i]));
        for (const std::size_t room : {boxes.size(), alone[i].size()}) {
            Indices memory(room);
            IndexBuffer buffer = {memory};
            cull(views[i], boxes, buffer, threads);
            memory.resize(buffer.count);
            EXPECT_EQ(memory, to_vector(alone[i]));
        }
        std::vector<std::uint64_t> expected(boxes.size() / 64 + 1);
        std::vector<std::uint64_t> words = expected;
        for (const std::uint32_t index : alone[i]) expected[index / 64] |= std::uint64_t{1} << index % 64;
        cull(views[i], boxes, BitMask{words}, threads);
        EXPECT_EQ(words, expected);
    }
    EXPECT_EQ(parallel_calls, 5); // all but the buffers with little room
}

} // namespace
} // namespace frusta::test
