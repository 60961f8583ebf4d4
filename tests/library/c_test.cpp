// The C interface gives what the C++ one gives, and an error code for all that can go wrong.
#include "support/cameras.hpp"
#include "support/paths.hpp"

#include <frusta/frusta.h>
#include <gtest/gtest.h>

#include <bit>
#include <cstring>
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
    expect_same(frusta_from_double_matrices(&out, Matrix(view).elements.data(), Matrix(projection).elements.data(),
                                            FRUSTA_DEPTH_ZERO_TO_ONE, nullptr),
                cpp);
    expect_same(frusta_from_double_matrix(&out, Matrix(view_projection).elements.data(), FRUSTA_DEPTH_ZERO_TO_ONE),
                cpp);
    const frusta_camera camera = {{1, 2, 3}, {0, 0, -1}, {0, 1, 0}, 1, 2, 5, 0, {}};
    expect_same(frusta_from_camera(&out, &camera), Frustum::from_camera({{1, 2, 3}, {0, 0, -1}, {0, 1, 0}, 1, 2, 5}));
    expect_same(frusta_relative_to(&out, &c, origin.data()), cpp.relative_to({10, 20, 30}));
    expect_same(frusta_widened_by_pixels(&out, &c, 9, 100, 50), cpp.widened_by_pixels(9, 100, 50));
    const Frustum sideways = cpp.seen_from({-9, 0, 0}, {1, 0, 0}).slice(20, 50);
    frusta_seen_from(&out, &c, {-9, 0, 0}, {1, 0, 0});
    frusta_seen_from_camera(&out, &c, &out);
    expect_same(frusta_slice(&out, &out, 20, 50), sideways);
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

TEST(C, TestsSingleBounds) {
    const Frustum cpp = rig.frustum();
    const frusta_frustum c = c_frustum();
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
        const CenteredBox centered = {spheres[i].center, {9, 1, 5}};
        const Cube cube = {spheres[i].center, 7};
        const auto c_centered = std::bit_cast<frusta_centered_box>(centered);
        const auto c_cube = std::bit_cast<frusta_cube>(cube);
        ASSERT_EQ(frusta_intersects_centered_box(&c, &c_centered), cpp.intersects(centered));
        ASSERT_EQ(frusta_intersects_cube(&c, &c_cube), cpp.intersects(cube));
        ASSERT_EQ(frusta_intersects_centered_box_exact(&c, &c_centered), cpp.intersects_exact(centered));
        ASSERT_EQ(frusta_intersects_cube_exact(&c, &c_cube), cpp.intersects_exact(cube));
        ASSERT_EQ(frusta_classify_point(&c, &c_boxes[i].min), static_cast<int>(cpp.classify(boxes[i].min)));
        ASSERT_EQ(frusta_classify_centered_box(&c, &c_centered), static_cast<int>(cpp.classify(centered)));
        ASSERT_EQ(frusta_classify_cube(&c, &c_cube), static_cast<int>(cpp.classify(cube)));
        ASSERT_EQ(frusta_classify_sphere(&c, &c_spheres[i]), static_cast<int>(cpp.classify(spheres[i])));
        ASSERT_EQ(frusta_classify_box(&c, &c_boxes[i]), static_cast<int>(cpp.classify(boxes[i])));
        ASSERT_EQ(frusta_classify_oriented_box(&c, &c_turned), static_cast<int>(cpp.classify(turned)));
    }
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
    rules = {6, true, 30, 80, 1000, 100, thresholds.data(), 2, c_levels.data(), 3000, 0.2F, 0, nullptr, 0, {}};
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
    frusta_output to_masks = {nullptr, nullptr, masks.data(), masks.size(), 0, {}};
    frusta_output to_bits = {nullptr, words.data(), nullptr, words.size(), 0, {}};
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

TEST(C, KeepsEverythingAfterABadArgument) {
    const frusta_frustum c = c_frustum();
    List list;
    frusta_output output = {&list.c, nullptr, nullptr, 0, 0, {}};
    const auto expect_all = [&](frusta_status status, std::size_t count) {
        EXPECT_EQ(status, FRUSTA_BAD_ARGUMENT);
        EXPECT_EQ(list.kept(), counting(count));
        frusta_cull_boxes(&c, c_boxes, 3000, &list.c);
    };
    const frusta_view view = {&c, nullptr};
    const frusta_bounds good = c_bounds(FRUSTA_BOX, c_boxes, 7);
    frusta_bounds unknown_layout = good;
    unknown_layout.matrices = c_boxes;
    std::memset(&unknown_layout.matrix_layout, 1, sizeof unknown_layout.matrix_layout);
    frusta_bounds from_a_later_version = good;
    from_a_later_version.reserved[2] = 1;
    for (const frusta_bounds& bad : {c_bounds({}, c_boxes, 7), c_bounds(FRUSTA_CUBE, c_boxes, 7),
                                     c_bounds(FRUSTA_BOX, nullptr, 7), unknown_layout, from_a_later_version})
        expect_all(frusta_cull(&view, 1, &bad, &output, nullptr), 7);
    frusta_rules later_rules = {};
    later_rules.reserved[0] = 1;
    const frusta_view later_view = {&c, &later_rules};
    expect_all(frusta_cull(&later_view, 1, &good, &output, nullptr), 7);
    expect_all(frusta_cull(nullptr, 1, &good, &output, nullptr), 7);
    expect_all(frusta_cull(&view, 1, nullptr, &output, nullptr), 0);
    expect_all(frusta_cull_boxes(&c, nullptr, 5, &list.c), 5);
    expect_all(frusta_cull_boxes(nullptr, c_boxes, 4, &list.c), 4);
    expect_all(frusta_scene_cull(nullptr, &c, &list.c), 0);
    output.view_masks = list.memory.data();
    expect_all(frusta_cull(&view, 1, &good, &output, nullptr), 7);
    EXPECT_EQ(frusta_cull_boxes(&c, c_boxes, 1, nullptr), FRUSTA_BAD_ARGUMENT);
    EXPECT_EQ(frusta_cull_boxes(&c, c_boxes, max_objects + 1, &list.c), FRUSTA_TOO_MANY_OBJECTS);
    EXPECT_EQ(list.c.count, 0U);

    Indices masks(8, 5);
    frusta_output to_masks = {nullptr, nullptr, masks.data(), masks.size(), 0, {}};
    EXPECT_EQ(frusta_cull(std::vector(33, view).data(), 33, &good, &to_masks, nullptr), FRUSTA_TOO_MANY_VIEWS);
    EXPECT_EQ(masks, (Indices{~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, 0}));
    EXPECT_STREQ(frusta_describe(FRUSTA_NO_EYE), describe(Status::no_eye));
    EXPECT_STREQ(frusta_describe(FRUSTA_OUT_OF_MEMORY), "the allocator failed");
}

// Whether a C value has the bytes of a C++ one.
template <class C, class Cpp>
bool same(const C& c, const Cpp& cpp) {
    using Bytes = std::array<std::byte, sizeof(C)>;
    return std::bit_cast<Bytes>(c) == std::bit_cast<Bytes>(cpp);
}

TEST(C, MakesBounds) {
    Random random(1);
    const Mat4 world = random_affine(random);
    const auto floats = world.as<float>();
    const auto doubles = world.as<double>();
    const auto expect_transform = [&]<class C>(frusta_status (*transform)(C*, const C*, const float*),
                                               frusta_shape shape, const auto& bound) {
        const C given = std::bit_cast<C>(bound);
        C out;
        EXPECT_TRUE(transform(&out, &given, floats.data()) == FRUSTA_OK && same(out, transformed(bound, floats)));
        EXPECT_TRUE(frusta_transform_double(shape, &out, &given, doubles.data()) == FRUSTA_OK &&
                    same(out, transformed(bound, doubles)));
        EXPECT_EQ(transform(&out, nullptr, floats.data()), FRUSTA_BAD_ARGUMENT);
    };
    const CenteredBox centered = {{1, 2, 3}, {4, 5, 6}};
    const OrientedBox oriented = {{1, 2, 3}, {Vec3{9, 9, 0}, {-5, 5, 0}, {0, 0, 7}}};
    expect_transform(frusta_transform_sphere, FRUSTA_SPHERE, spheres[0]);
    expect_transform(frusta_transform_box, FRUSTA_BOX, boxes[0]);
    expect_transform(frusta_transform_centered_box, FRUSTA_CENTERED_BOX, centered);
    expect_transform(frusta_transform_cube, FRUSTA_CUBE, Cube{{1, 2, 3}, 4});
    expect_transform(frusta_transform_oriented_box, FRUSTA_ORIENTED_BOX, oriented);

    frusta_box box = frusta_empty_box();
    frusta_sphere sphere;
    EXPECT_TRUE(frusta_is_empty_box(&box) && !frusta_is_empty_box(c_boxes));
    const auto expect_box = [&](frusta_status status, const Box& expected) {
        EXPECT_TRUE(status == FRUSTA_OK && same(box, expected));
    };
    const auto expect_sphere = [&](frusta_status status, const Sphere& expected) {
        EXPECT_TRUE(status == FRUSTA_OK && same(sphere, expected));
    };
    const auto c_centered = std::bit_cast<frusta_centered_box>(centered);
    const auto c_oriented = std::bit_cast<frusta_oriented_box>(oriented);
    const Strided<Vec3> centers = strided(spheres, &Sphere::center);
    expect_box(frusta_merge_boxes(&box, c_boxes, c_boxes + 1), merged(boxes[0], boxes[1]));
    expect_sphere(frusta_merge_spheres(&sphere, c_spheres, c_spheres + 1), merged(spheres[0], spheres[1]));
    expect_box(frusta_box_of_sphere(&box, c_spheres), bounding_box(spheres[0]));
    expect_box(frusta_box_of_centered_box(&box, &c_centered), bounding_box(centered));
    expect_box(frusta_box_of_oriented_box(&box, &c_oriented), bounding_box(oriented));
    expect_box(frusta_box_of_points(&box, c_boxes, 10, 0), bounding_box(Strided<Vec3>(c_boxes, 10)));
    expect_sphere(frusta_sphere_of_points(&sphere, c_spheres, 3000, 16), bounding_sphere(centers));
    float radius = 0;
    EXPECT_EQ(frusta_radius_about_origin(&radius, c_spheres, 3000, 16, {1, 2, 3}), FRUSTA_OK);
    EXPECT_EQ(radius, radius_about_origin(centers, {1, 2, 3}));
    const std::array weights = {0.5F, -2.0F};
    expect_box(frusta_morph(&box, c_boxes, c_boxes + 1, weights.data(), 2),
               morphed(boxes[0], std::span(boxes).subspan(1, 2), weights));

    frusta_skin* c_skin = nullptr;
    ASSERT_EQ(frusta_skin_create(&c_skin, nullptr), FRUSTA_OK);
    const frusta_influence influence = {1, 1};
    EXPECT_EQ(frusta_skin_add(c_skin, {1, 2, 3}, &influence, 1), FRUSTA_OK);
    SkinBounds skin;
    skin.add({1, 2, 3}, std::array{Influence{1, 1}});
    std::array joints = {floats, floats};
    const Box posed = skin.posed(joints, boxes[0]);
    EXPECT_EQ(frusta_transpose(joints[1].data(), joints[1].data()), FRUSTA_OK);
    expect_box(frusta_skin_pose(&box, c_skin, joints.data(), 2, 0, FRUSTA_ROWS_4X4, c_boxes), posed);
    frusta_skin_destroy(c_skin);
    std::array<double, 16> transposed;
    EXPECT_EQ(frusta_transpose_double(transposed.data(), doubles.data()), FRUSTA_OK);
    EXPECT_EQ(transposed, Matrix::from_transposed(doubles).elements);
}

TEST(C, ReadsAFrustum) {
    const Frustum cpp = rig.frustum().relative_to({1, 2, 3});
    const frusta_frustum c = to_c(cpp);
    frusta_plane plane;
    frusta_vec3 corner;
    frusta_plane_set planes;
    frusta_sphere range;
    std::array<double, 3> origin;
    EXPECT_TRUE(frusta_get_plane(&plane, &c, FRUSTA_TOP, FRUSTA_OUTWARDS) &&
                same(plane, cpp.plane(Side::top, Facing::outwards).value()));
    EXPECT_TRUE(frusta_get_corner(&corner, &c, FRUSTA_LEFT, FRUSTA_TOP, FRUSTA_FAR) &&
                same(corner, cpp.corner(Side::left, Side::top, Side::far_plane).value()));
    EXPECT_FALSE(frusta_get_corner(&corner, &c, FRUSTA_LEFT, FRUSTA_NEAR, FRUSTA_FAR));
    EXPECT_TRUE(frusta_get_culling_planes(&planes, &c) == FRUSTA_OK && same(planes, cpp.culling_planes()));
    EXPECT_TRUE(frusta_get_origin(origin.data(), &c) == FRUSTA_OK && origin[2] == 3);
    EXPECT_FALSE(frusta_get_culling_sphere(&range, &c) || frusta_is_empty(&c));
    frusta_frustum made = {};
    EXPECT_EQ(frusta_frustum_status(&made), FRUSTA_NO_VIEW);
    frusta_point_light_casters(&made, &c, {0, 0, 0}, 30);
    EXPECT_TRUE(frusta_frustum_status(&made) == FRUSTA_OK && frusta_get_culling_sphere(&range, &made) &&
                range.radius == 30);
    frusta_slice(&made, &c, 500, 600);
    EXPECT_TRUE(frusta_is_empty(&made));
}

TEST(C, ExplainsAndTracks) {
    const frusta_frustum c = c_frustum();
    frusta_rules rules = {};
    rules.max_distance = 50;
    const frusta_view view = {&c, &rules};
    frusta_verdict verdict;
    for (std::size_t i = 0; i < 300; ++i) {
        const Verdict of_box = explain(rig.frustum(), boxes[i], {.max_distance = 50});
        ASSERT_EQ(frusta_explain_box(&verdict, &view, &c_boxes[i], 1), FRUSTA_OK);
        ASSERT_STREQ(frusta_describe_reason(verdict.reason), describe(of_box.reason));
        ASSERT_TRUE(verdict.has_side == of_box.side.has_value() && verdict.amount == of_box.amount &&
                    same(verdict.plane, of_box.plane));
        ASSERT_STREQ(frusta_describe_side(verdict.side), describe(of_box.side.value_or(Side::left)));
    }
    rules.min_pixels = 1;
    EXPECT_EQ(frusta_explain_sphere(&verdict, &view, c_spheres, 1), FRUSTA_NO_VIEWPORT_HEIGHT);

    frusta_tracker* tracker = nullptr;
    ASSERT_EQ(frusta_tracker_create(&tracker, nullptr), FRUSTA_OK);
    for (const Indices& frame : {Indices{5, 3}, Indices{9, 5, 7}})
        EXPECT_EQ(frusta_tracker_update(tracker, frame.data(), frame.size()), FRUSTA_OK);
    std::size_t count = 0;
    const std::uint32_t* entered = frusta_tracker_entered(tracker, &count);
    EXPECT_EQ(Indices(entered, entered + count), (Indices{7, 9}));
    const std::uint32_t* left = frusta_tracker_left(tracker, &count);
    EXPECT_EQ(Indices(left, left + count), Indices{3});
    frusta_tracker_destroy(tracker);
}

TEST(C, TellsItsVersionAndItsKernels) {
    EXPECT_EQ(frusta_version(), FRUSTA_VERSION);
    const frusta_instruction_set best = frusta_current_instruction_set();
    EXPECT_STREQ(frusta_describe_instruction_set(best), describe(instruction_set()));
    // WebAssembly has no other kernels than its own.
    EXPECT_EQ(frusta_use_instruction_set(FRUSTA_PORTABLE), best != FRUSTA_WASM_SIMD);
    EXPECT_EQ(instruction_set(), best != FRUSTA_WASM_SIMD ? InstructionSet::portable : InstructionSet::wasm_simd);
    EXPECT_TRUE(frusta_use_instruction_set(best));
    // New fields come out of `reserved`, so that programs need not be built again.
    static_assert(sizeof(void*) != 8 ||
                  (sizeof(frusta_rules) == 128 && sizeof(frusta_bounds) == 152 && sizeof(frusta_output) == 72));
}

TEST(C, EditsOneObjectAtATime) {
    frusta_scene* scene = nullptr;
    ASSERT_EQ(frusta_scene_create(&scene, nullptr), FRUSTA_OK);
    frusta_handle first;
    frusta_handle second;
    frusta_box box;
    frusta_sphere sphere;
    EXPECT_EQ(frusta_scene_add_box(scene, c_boxes, 1, UINT32_MAX, &first), FRUSTA_OK);
    EXPECT_EQ(frusta_scene_add_sphere(scene, c_spheres, 2, 4, &second), FRUSTA_OK);
    EXPECT_EQ(frusta_scene_move_sphere(scene, first, c_spheres + 1), FRUSTA_OK);
    EXPECT_EQ(frusta_scene_move_box(scene, second, c_boxes + 1), FRUSTA_OK);
    EXPECT_EQ(frusta_scene_move_box(scene, {}, c_boxes), FRUSTA_STALE_HANDLE);
    EXPECT_TRUE(frusta_scene_get_sphere(&sphere, scene, first) && same(sphere, spheres[1]));
    EXPECT_TRUE(frusta_scene_get_box(&box, scene, second) && same(box, boxes[1]));
    EXPECT_FALSE(frusta_scene_get_box(&box, scene, first));
    frusta_scene_stats stats;
    EXPECT_TRUE(frusta_scene_get_stats(&stats, scene) == FRUSTA_OK && stats.resting == 0 && stats.moving == 2 &&
                stats.bytes > 0);
    EXPECT_STREQ(frusta_scene_validate(scene), nullptr);
    frusta_scene_destroy(scene);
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
    frusta_output output = {&list.c, nullptr, nullptr, 0, 0, {}};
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
