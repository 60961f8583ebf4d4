// The C interface gives what the C++ one gives, and an error code for all that can go wrong.
#include "support/cameras.hpp"
#include "support/paths.hpp"

#include <frusta/frusta.h>
#include <gtest/gtest.h>

#include <bit>
#include <memory>
#include <numeric>

namespace frusta::test {
namespace {

const Rig rig = {.eye = {1, 2, 3}, .direction = {1, 0, -2}};
const auto view_projection = TrueView(rig).matrix.as<float>();
const std::vector<Box> boxes = random_boxes(3000, 100, 20, 1);
const std::vector<Sphere> spheres = random_spheres(3000, 100, 20, 2);
const auto* const c_boxes = reinterpret_cast<const frusta_box*>(boxes.data());
const auto* const c_spheres = reinterpret_cast<const frusta_sphere*>(spheres.data());

frusta_frustum c_frustum() {
    frusta_frustum frustum;
    EXPECT_EQ(frusta_from_matrix(&frustum, view_projection.data(), FRUSTA_DEPTH_ZERO_TO_ONE), FRUSTA_OK);
    return frustum;
}

struct List {
    Indices memory;
    frusta_list c;

    explicit List(std::size_t capacity = 3000) : memory(capacity), c{memory.data(), capacity, 0} {}
    Indices kept() const { return {c.indices, c.indices + c.count}; }
};

Indices kept_by(Views view, const Bounds& bounds, const CullOptions& options = {}) {
    IndexList list;
    cull(view, bounds, list, options);
    return to_vector(list);
}

Indices kept_by(const frusta_frustum& frustum, const frusta_bounds& bounds, const frusta_rules* rules = nullptr,
                const frusta_parallel* parallel = nullptr) {
    List list(bounds.count);
    const frusta_view view = {&frustum, rules};
    frusta_output output = {};
    output.lists = &list.c;
    EXPECT_EQ(frusta_cull(&view, 1, &bounds, &output, parallel), FRUSTA_OK);
    EXPECT_EQ(output.visible, list.c.count);
    return list.kept();
}

frusta_bounds c_bounds(frusta_shape shape, const void* structs, std::size_t count = 3000) {
    frusta_bounds bounds = {};
    bounds.shape = shape;
    bounds.count = count;
    bounds.structs = structs;
    return bounds;
}

Indices kept_by(const frusta_scene* scene) {
    const frusta_frustum frustum = c_frustum();
    List list;
    EXPECT_EQ(frusta_scene_cull(scene, &frustum, &list.c), FRUSTA_OK);
    Indices kept = list.kept();
    std::sort(kept.begin(), kept.end());
    return kept;
}

Indices counting(std::size_t count) {
    Indices indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

TEST(C, MakesEveryKindOfVolume) {
    const Frustum cpp = rig.frustum();
    const frusta_frustum c = c_frustum();
    frusta_frustum out;
    const auto expect_same = [&](frusta_status status, const Frustum& expected) {
        EXPECT_EQ(status, FRUSTA_OK);
        EXPECT_EQ(kept_by(out, c_bounds(FRUSTA_BOX, c_boxes)), kept_by(expected, boxes));
    };
    const auto view = rig.view().as<float>();
    const auto projection = rig.projection().as<float>();
    expect_same(frusta_from_matrices(&out, view.data(), projection.data(), FRUSTA_DEPTH_MINUS_ONE_TO_ONE),
                Frustum::from_matrices(view, projection, Depth::minus_one_to_one));
    const std::array origin = {10.0, 20.0, 30.0};
    expect_same(frusta_from_double_matrices(&out, Matrix(view).elements.data(), Matrix(projection).elements.data(),
                                            FRUSTA_DEPTH_ZERO_TO_ONE, origin.data()),
                Frustum::from_matrices(view, projection, Depth::zero_to_one, {10, 20, 30}));
    const frusta_plane plane = {{1, 2, 3}, 4};
    expect_same(frusta_from_planes(&out, &plane, 1), Frustum::from_planes(std::array{Plane{{1, 2, 3}, 4}}));
    expect_same(frusta_clipped(&out, &c, plane), cpp.clipped({{1, 2, 3}, 4}));
    expect_same(frusta_slice(&out, &c, 20, 50), cpp.slice(20, 50));
    expect_same(frusta_widened(&out, &out, 9), cpp.slice(20, 50).widened(9));
    expect_same(frusta_enclosing(&out, &out, &c), Frustum::enclosing(cpp.slice(20, 50).widened(9), cpp));
    const std::array<frusta_vec3, 3> door = {{{0, 0, -10}, {9, 0, -10}, {0, 9, -10}}};
    expect_same(frusta_through(&out, &c, door.data(), 3), cpp.through(std::bit_cast<std::array<Vec3, 3>>(door)));
    expect_same(frusta_directional_light_casters(&out, &c, {0, -1, 0}),
                cpp.shadow_casters(DirectionalLight{{0, -1, 0}}));
    expect_same(frusta_point_light_casters(&out, &c, {0, 50, 0}, 80), cpp.shadow_casters(PointLight{{0, 50, 0}, 80}));
    expect_same(frusta_spot_light_casters(&out, &c, {0, 50, 0}, {0, -1, -1}, 0.5F, 90),
                cpp.shadow_casters(SpotLight{{0, 50, 0}, {0, -1, -1}, 0.5F, 90}));
}

TEST(C, TestsAndMovesSingleBounds) {
    const Frustum cpp = rig.frustum();
    const frusta_frustum c = c_frustum();
    Random random(1);
    const auto matrix = random_affine(random).as<float>();
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        const OrientedBox turned = {spheres[i].center, {Vec3{9, 9, 0}, {-5, 5, 0}, {0, 0, 7}}};
        const auto c_turned = std::bit_cast<frusta_oriented_box>(turned);
        ASSERT_EQ(frusta_intersects_point(&c, &c_boxes[i].min), cpp.intersects(boxes[i].min));
        ASSERT_EQ(frusta_intersects_sphere(&c, &c_spheres[i]), cpp.intersects(spheres[i]));
        ASSERT_EQ(frusta_intersects_box(&c, &c_boxes[i]), cpp.intersects(boxes[i]));
        ASSERT_EQ(frusta_intersects_oriented_box(&c, &c_turned), cpp.intersects(turned));
        ASSERT_EQ(frusta_intersects_sphere_exact(&c, &c_spheres[i]), cpp.intersects_exact(spheres[i]));
        ASSERT_EQ(frusta_intersects_box_exact(&c, &c_boxes[i]), cpp.intersects_exact(boxes[i]));
        ASSERT_EQ(frusta_intersects_oriented_box_exact(&c, &c_turned), cpp.intersects_exact(turned));
        ASSERT_EQ(frusta_classify_sphere(&c, &c_spheres[i]), static_cast<int>(cpp.classify(spheres[i])));
        ASSERT_EQ(frusta_classify_box(&c, &c_boxes[i]), static_cast<int>(cpp.classify(boxes[i])));
        ASSERT_EQ(frusta_classify_oriented_box(&c, &c_turned), static_cast<int>(cpp.classify(turned)));
    }
    frusta_sphere sphere = c_spheres[0];
    frusta_box box = c_boxes[0];
    EXPECT_EQ(frusta_transform_sphere(&sphere, &sphere, matrix.data()), FRUSTA_OK);
    EXPECT_EQ(frusta_transform_box(&box, &box, matrix.data()), FRUSTA_OK);
    EXPECT_EQ(sphere.radius, transformed(spheres[0], matrix).radius);
    EXPECT_EQ(box.max.z, transformed(boxes[0], matrix).max.z);
}

TEST(C, KeepsEverythingWithAFrustumThatWasNeverMade) {
    const auto expect_all = [](const frusta_frustum& frustum) {
        EXPECT_EQ(kept_by(frustum, c_bounds(FRUSTA_BOX, c_boxes)), counting(3000));
        EXPECT_EQ(frusta_classify_box(&frustum, c_boxes), FRUSTA_PARTIAL);
    };
    expect_all({});
    frusta_frustum frustum = c_frustum();
    EXPECT_EQ(frusta_from_matrix(&frustum, view_projection.data(), frusta_depth{}), FRUSTA_BAD_ARGUMENT);
    expect_all(frustum);
    const std::array<float, 16> zeros = {};
    EXPECT_EQ(frusta_from_matrix(&frustum, zeros.data(), FRUSTA_DEPTH_ZERO_TO_ONE), FRUSTA_NO_VIEW);
    expect_all(frustum);
    EXPECT_EQ(frusta_from_matrix(&frustum, nullptr, FRUSTA_DEPTH_ZERO_TO_ONE), FRUSTA_BAD_ARGUMENT);
    EXPECT_TRUE(frusta_intersects_box(nullptr, c_boxes) && frusta_intersects_box(&frustum, nullptr));
}

TEST(C, CullsIntoListsOfAnyCapacity) {
    const frusta_frustum frustum = c_frustum();
    const Indices expected = kept_by(rig.frustum(), boxes);
    for (std::size_t capacity = 0; capacity < expected.size() + 40; ++capacity) {
        List list(capacity + 1);
        list.c.capacity = capacity;
        ASSERT_EQ(frusta_cull_boxes(&frustum, c_boxes, 3000, &list.c),
                  capacity < expected.size() ? FRUSTA_OUTPUT_TOO_SMALL : FRUSTA_OK);
        ASSERT_EQ(list.kept(), Indices(expected.data(), expected.data() + std::min(capacity, expected.size())));
        ASSERT_EQ(list.memory.back(), 0U);
    }
    List list;
    EXPECT_EQ(frusta_cull_spheres(&frustum, c_spheres, 3000, &list.c), FRUSTA_OK);
    EXPECT_EQ(list.kept(), kept_by(rig.frustum(), spheres));
    EXPECT_EQ(frusta_cull_spheres(&frustum, nullptr, 0, &list.c), FRUSTA_OK);
    EXPECT_EQ(list.c.count, 0U);
}

TEST(C, TakesEveryLayout) {
    const Frustum cpp = rig.frustum();
    const frusta_frustum c = c_frustum();
    EXPECT_EQ(kept_by(c, c_bounds(FRUSTA_CENTERED_BOX, c_boxes)),
              kept_by(cpp, Strided<CenteredBox>(boxes.data(), 3000)));
    frusta_bounds bounds = c_bounds(FRUSTA_SPHERE, c_spheres, 1500);
    bounds.stride = 32;
    EXPECT_EQ(kept_by(c, bounds), kept_by(cpp, Strided<Sphere>(spheres.data(), 1500, 32)));

    const float* floats = &boxes[0].min.x;
    bounds = c_bounds(FRUSTA_SPHERE, nullptr);
    for (std::size_t i = 0; i < 4; ++i) bounds.columns[i] = floats + i;
    EXPECT_EQ(kept_by(c, bounds), kept_by(cpp, SphereColumns{floats, floats + 1, floats + 2, floats + 3, 3000}));

    std::vector<std::array<float, 12>> rows;
    rows.reserve(boxes.size());
    for (const Box& box : boxes) rows.push_back({0.1F, 0, 0, box.min.x, 0, 0.1F, 0, box.min.y, 0, 0, 0.1F, box.min.z});
    bounds = c_bounds(FRUSTA_SPHERE, c_spheres);
    bounds.matrices = rows.data();
    bounds.matrix_layout = FRUSTA_ROWS_3X4;
    EXPECT_EQ(kept_by(c, bounds), kept_by(cpp, instances(spheres, {rows, MatrixLayout::rows_3x4})));
    bounds.one_local_bound = true;
    EXPECT_EQ(kept_by(c, bounds), kept_by(cpp, instances(spheres[0], {rows, MatrixLayout::rows_3x4})));
}

TEST(C, AppliesRulesAndLeavesOffThoseThatAreZero) {
    const frusta_frustum c = c_frustum();
    const Indices layers = counting(3000);
    frusta_bounds bounds = c_bounds(FRUSTA_BOX, c_boxes);
    bounds.layers = layers.data();
    frusta_rules rules = {};
    EXPECT_EQ(kept_by(c, bounds, &rules), kept_by(rig.frustum(), boxes));

    const std::array thresholds = {200.F, 120.F};
    std::vector<std::uint8_t> levels(3000);
    std::vector<std::uint8_t> c_levels(3000);
    rules = {6, true, 30, 80, 1000, 100, thresholds.data(), 2, c_levels.data(), 3000, 0.2F};
    const View view = {rig.frustum(), {6, true, 30, 80, 1000, 100, {thresholds, levels, 0.2F}}};
    EXPECT_EQ(kept_by(c, bounds, &rules), kept_by(view, boxes, {.layers = layers}));
    EXPECT_EQ(c_levels, levels);
    EXPECT_GT(std::count(levels.begin(), levels.end(), 1), 0);
}

TEST(C, WritesMasksAndBorrowsThreads) {
    const frusta_frustum c = c_frustum();
    const frusta_frustum everything = {};
    const std::array<frusta_view, 2> views = {{{&c, nullptr}, {&everything, nullptr}}};
    const frusta_bounds bounds = c_bounds(FRUSTA_BOX, c_boxes);
    Indices masks(3000);
    std::vector<std::uint64_t> words(47);
    frusta_output to_masks = {nullptr, nullptr, masks.data(), masks.size(), 0};
    frusta_output to_bits = {nullptr, words.data(), nullptr, words.size(), 0};
    EXPECT_EQ(frusta_cull(views.data(), 2, &bounds, &to_masks, nullptr), FRUSTA_OK);
    EXPECT_EQ(frusta_cull(views.data(), 1, &bounds, &to_bits, nullptr), FRUSTA_OK);
    for (std::size_t i = 0; i < 3000; ++i) {
        ASSERT_EQ(masks[i], frusta_intersects_box(&c, &c_boxes[i]) ? 3U : 2U);
        ASSERT_EQ(words[i / 64] >> i % 64 & 1, masks[i] & 1);
    }

    const std::vector<Box> many = random_boxes(50000, 100, 5, 3);
    std::uint32_t tasks = 0;
    const frusta_parallel parallel = {[](void* total, std::uint32_t count, frusta_task task, void* context) {
                                          *static_cast<std::uint32_t*>(total) += count;
                                          Threads()(count, {task, context});
                                      },
                                      &tasks};
    EXPECT_EQ(kept_by(c, c_bounds(FRUSTA_BOX, many.data(), 50000), nullptr, &parallel), kept_by(rig.frustum(), many));
    EXPECT_GT(tasks, 1U);
}

TEST(C, RefusesBadArgumentsAndLeavesTheOutput) {
    const frusta_frustum c = c_frustum();
    List list;
    list.c.count = 7;
    frusta_output output = {&list.c, nullptr, nullptr, 0, 0};
    const std::vector<frusta_view> views(33, {&c, nullptr});
    const frusta_bounds good = c_bounds(FRUSTA_BOX, c_boxes);
    frusta_bounds unknown_layout = good;
    unknown_layout.matrices = c_boxes;
    unknown_layout.matrix_layout = static_cast<frusta_matrix_layout>(3);
    for (const frusta_bounds& bad : {c_bounds({}, c_boxes), c_bounds(FRUSTA_BOX, nullptr), unknown_layout})
        EXPECT_EQ(frusta_cull(views.data(), 1, &bad, &output, nullptr), FRUSTA_BAD_ARGUMENT);
    EXPECT_EQ(frusta_cull(views.data(), 33, &good, &output, nullptr), FRUSTA_TOO_MANY_VIEWS);
    EXPECT_EQ(frusta_cull(nullptr, 1, &good, &output, nullptr), FRUSTA_BAD_ARGUMENT);
    output.view_masks = list.memory.data();
    EXPECT_EQ(frusta_cull(views.data(), 1, &good, &output, nullptr), FRUSTA_BAD_ARGUMENT);
    EXPECT_EQ(frusta_cull_boxes(&c, c_boxes, max_objects + 1, &list.c), FRUSTA_TOO_MANY_OBJECTS);
    EXPECT_EQ(frusta_cull_boxes(&c, nullptr, 1, &list.c), FRUSTA_BAD_ARGUMENT);
    EXPECT_EQ(frusta_cull_boxes(nullptr, c_boxes, 1, &list.c), FRUSTA_BAD_ARGUMENT);
    EXPECT_EQ(frusta_cull_boxes(&c, c_boxes, 1, nullptr), FRUSTA_BAD_ARGUMENT);
    EXPECT_EQ(frusta_scene_cull(nullptr, &c, &list.c), FRUSTA_BAD_ARGUMENT);
    EXPECT_EQ(list.c.count, 7U);
    EXPECT_STREQ(frusta_describe(FRUSTA_TOO_MANY_VIEWS), describe(Status::too_many_views));
    EXPECT_STREQ(frusta_describe(FRUSTA_OUT_OF_MEMORY), "the allocator failed");
}

TEST(C, EditsAScene) {
    frusta_scene* scene = nullptr;
    ASSERT_EQ(frusta_scene_create(&scene, nullptr), FRUSTA_OK);
    const std::unique_ptr<frusta_scene, decltype(&frusta_scene_destroy)> owner(scene, frusta_scene_destroy);
    std::vector<frusta_handle> handles(3000);
    EXPECT_EQ(frusta_scene_add_spheres(scene, c_spheres, counting(3000).data(), 3000, handles.data()), FRUSTA_OK);
    EXPECT_EQ(frusta_scene_optimize(scene, nullptr), FRUSTA_OK);
    EXPECT_EQ(kept_by(scene), kept_by(rig.frustum(), spheres));
    EXPECT_EQ(frusta_scene_move_boxes(scene, handles.data(), c_boxes, 3000), FRUSTA_OK);
    const Indices kept = kept_by(rig.frustum(), boxes);
    EXPECT_EQ(kept_by(scene), kept);

    EXPECT_EQ(frusta_scene_set_layers(scene, handles[kept[0]], 2), FRUSTA_OK);
    const frusta_frustum c = c_frustum();
    frusta_rules rules = {};
    rules.layers = 1;
    const frusta_view view = {&c, &rules};
    List list;
    frusta_output output = {&list.c, nullptr, nullptr, 0, 0};
    EXPECT_EQ(frusta_scene_cull_views(scene, &view, 1, &output, nullptr), FRUSTA_OK);
    EXPECT_EQ(list.c.count, kept.size() - 1);

    EXPECT_EQ(frusta_scene_remove(scene, &handles[1000], 2000), FRUSTA_OK);
    EXPECT_EQ(frusta_scene_move_spheres(scene, handles.data(), c_spheres, 3000), FRUSTA_STALE_HANDLE);
    EXPECT_EQ(kept_by(scene), kept_by(rig.frustum(), std::span(spheres).first(1000)));
    EXPECT_TRUE(frusta_scene_contains(scene, handles[999]));
    EXPECT_FALSE(frusta_scene_contains(scene, handles[1000]) || frusta_scene_contains(scene, {}));
    EXPECT_EQ(frusta_scene_reserve(scene, max_objects + 1), FRUSTA_TOO_MANY_OBJECTS);
    EXPECT_EQ(frusta_scene_size(scene), 1000U);
    EXPECT_EQ(frusta_scene_clear(scene), FRUSTA_OK);
    EXPECT_EQ(frusta_scene_size(scene), 0U);
}

frusta_allocator allocator_over(CountingResource& resource) {
    return {[](void* context, std::size_t size, std::size_t alignment) -> void* {
                EXPECT_TRUE(size > 0 && size % alignment == 0 && alignment >= sizeof(void*));
                try {
                    return static_cast<CountingResource*>(context)->allocate(size, alignment);
                } catch (const std::bad_alloc&) {
                    return nullptr;
                }
            },
            [](void* context, void* memory, std::size_t size, std::size_t alignment) {
                static_cast<CountingResource*>(context)->deallocate(memory, size, alignment);
            },
            &resource};
}

TEST(C, ReportsEachFailedAllocationAndChangesNothing) {
    const Indices ids = counting(3000);
    std::vector<frusta_handle> handles(3000);
    std::size_t failures = 0;
    for (std::size_t fail_at = 0; fail_at == failures; ++fail_at) {
        CountingResource memory;
        memory.fail_at = fail_at;
        const frusta_allocator allocator = allocator_over(memory);
        frusta_scene* scene = nullptr;
        const auto insist = [&](auto edit) {
            const std::size_t size = frusta_scene_size(scene);
            frusta_status status = edit();
            if (status == FRUSTA_OUT_OF_MEMORY) {
                ++failures;
                EXPECT_EQ(frusta_scene_size(scene), size);
                EXPECT_TRUE(scene == nullptr || kept_by(scene) == kept_by(rig.frustum(), std::span(boxes).first(size)));
                status = edit();
            }
            EXPECT_EQ(status, FRUSTA_OK);
        };
        insist([&] { return frusta_scene_create(&scene, &allocator); });
        insist([&] { return frusta_scene_add_boxes(scene, c_boxes, ids.data(), 100, handles.data()); });
        insist([&] { return frusta_scene_set_layers(scene, handles[0], 1); });
        insist([&] { return frusta_scene_reserve(scene, 1000); });
        insist([&] { return frusta_scene_add_boxes(scene, c_boxes + 100, &ids[100], 2900, &handles[100]); });
        EXPECT_EQ(kept_by(scene), kept_by(rig.frustum(), boxes));
        frusta_scene_destroy(scene);
        EXPECT_EQ(memory.bytes, 0U);
    }
    EXPECT_GT(failures, 4U);
}

} // namespace
} // namespace frusta::test
