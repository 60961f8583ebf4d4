// Engines cull on fibers, so every call has to run on a stack of 32 KiB.
#include "c/culling.hpp"
#include "support/cameras.hpp"
#include "support/paths.hpp"
#include "support/ray_caster.hpp"

#include <gtest/gtest.h>

// A sanitizer's frames are several times larger.
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define FRUSTA_SANITIZED
#endif
#endif

#if defined(__GLIBC__) && !defined(FRUSTA_SANITIZED) && !defined(__SANITIZE_ADDRESS__)
#include <ucontext.h>

#include <numeric>

namespace frusta::test {
namespace {

// The rest of the fiber is the caller's.
constexpr std::size_t most_bytes = std::size_t{27} << 10;

// Runs `call` on a stack of its own, and returns how deep it wrote.
std::size_t stack_used_by(const std::function<void()>& call) {
    static const std::function<void()>* current = nullptr;
    current = &call;
    constexpr std::byte unused{0xa5};
    std::vector stack(std::size_t{256} << 10, unused);
    ucontext_t caller;
    ucontext_t fiber;
    getcontext(&fiber);
    fiber.uc_stack = {.ss_sp = stack.data(), .ss_flags = 0, .ss_size = stack.size()};
    fiber.uc_link = &caller;
    makecontext(
        &fiber, [] { (*current)(); }, 0);
    swapcontext(&caller, &fiber);
    current = nullptr;
    return static_cast<std::size_t>(stack.end() - std::ranges::find_if(stack, [](std::byte b) { return b != unused; }));
}

#define EXPECT_SMALL_STACK(...) EXPECT_LE(stack_used_by([&] { __VA_ARGS__; }), most_bytes) << #__VA_ARGS__

TEST(Stack, IsMeasured) {
    EXPECT_GT(stack_used_by([] {
                  std::array<volatile char, most_bytes> large;
                  for (volatile char& byte : large) byte = 1;
              }),
              most_bytes);
}

TEST(Stack, OfMakingVolumes) {
    const Frustum eye = camera_a.frustum();
    const Frustum other = Rig{.eye = {1, 0, 0}, .direction = {1, 0, -5}}.frustum().relative_to({1, 2, 3});
    const auto view = camera_a.view().as<double>();
    const auto projection = flat_camera.projection().as<double>();
    const std::array<Vec3, 3> door = {{{0, 0, -5}, {1, 0, -5}, {0, 1, -5}}};
    EXPECT_SMALL_STACK(Frustum::from_matrices(view, projection, Depth::zero_to_one, {1, 2, 3}));
    EXPECT_SMALL_STACK(Frustum::from_matrix(projection, Depth::zero_to_one));
    EXPECT_SMALL_STACK(Frustum::from_camera({.vertical_fov = 1, .aspect = 1}));
    for (const Frustum& volume : {eye, Frustum::enclosing(eye, other), flat_camera.frustum()}) {
        const frusta_frustum c = to_c(volume);
        const frusta_frustum c_other = to_c(other);
        frusta_frustum out;
        EXPECT_SMALL_STACK(frusta_enclosing(&out, &c, &c_other));
        EXPECT_SMALL_STACK(frusta_slice(&out, &c, 10, 20));
        EXPECT_SMALL_STACK(frusta_through(&out, &c, reinterpret_cast<const frusta_vec3*>(door.data()), 3));
        EXPECT_SMALL_STACK(frusta_widened_by_pixels(&out, &c, 1, 100, 100));
        EXPECT_SMALL_STACK(frusta_spot_light_casters(&out, &c, {0, 0, 5}, {0, 1, 0}, 0.1F, 50));
        EXPECT_SMALL_STACK(frusta_cube_casters(&out, &c, {0, 30, 5}, 50));
        EXPECT_SMALL_STACK(frusta_narrowed(&out, &c, 0, 0, 0.5F, 0.5F));
        EXPECT_SMALL_STACK(volume.clipped({{0, 0, 1}, -5}));
        EXPECT_SMALL_STACK(volume.seen_from(other));
        EXPECT_SMALL_STACK(volume.intersects_exact(Box{{2000, -1e9F, -1e9F}, {1e9F, 1e9F, -1}}));
    }
}

TEST(Stack, OfCullingWithEveryRule) {
    const std::vector<Box> boxes = random_boxes(140000, 100, 20, 1);
    const std::vector matrices(boxes.size(), Mat4().as<float>());
    Scene scene = resting_scene(boxes);
    for (std::uint32_t i = 0; i < 1000; ++i) scene.add(boxes[i], i);
    std::vector<std::uint8_t> levels(boxes.size());
    const std::array thresholds = {100.0F};
    const Rules rules = {1, true, 5, 90, 1000, 2, {thresholds, levels}};
    const std::vector views = {View{Rig().frustum().shadow_casters(PointLight{{0, 0, 0}, 90}), rules},
                               View{Rig{.eye = {9, 0, 0}}.frustum(), rules},
                               View{Frustum::from_planes(std::array{Plane{{1, 1, 1}, 0}})}};
    const std::array c_frusta = {to_c(views[0].frustum), to_c(views[1].frustum)};
    const frusta_rules c_rules = {1, true, 5,       90, 1000, 2, thresholds.data(), 1, levels.data(), levels.size(),
                                  0, 0,    nullptr, 0,  {}};
    const std::array c_views = {frusta_view{&c_frusta[0], &c_rules}, frusta_view{&c_frusta[1], &c_rules}};
    frusta_bounds c_bounds = {};
    c_bounds.shape = FRUSTA_BOX;
    c_bounds.count = boxes.size();
    c_bounds.structs = boxes.data();
    c_bounds.matrices = matrices.data();
    std::vector<IndexList> lists(views.size());
    Indices masks(boxes.size());
    frusta_output c_output = {nullptr, nullptr, masks.data(), masks.size(), 0, {}};
    IndexBuffer too_small = {std::span(masks).first(100)};
    auto in_turn = [](std::uint32_t count, Task task) {
        for (std::uint32_t i = 0; i < count; ++i) task(i);
    };
    for_each_instruction_set([&](const std::string& set) {
        SCOPED_TRACE(set);
        for (const Bounds& bounds : {Bounds(boxes), instances(boxes, matrices)}) {
            EXPECT_SMALL_STACK(cull(views, bounds, lists, {.parallel = in_turn}));
            EXPECT_SMALL_STACK(cull(views[0], bounds, too_small));
            EXPECT_SMALL_STACK(cull(views[1].frustum, bounds, too_small));
            EXPECT_SMALL_STACK(cull(views, bounds, too_small));
        }
        EXPECT_SMALL_STACK(scene.cull(views, lists, in_turn));
        EXPECT_SMALL_STACK(scene.cull(views, too_small));
        EXPECT_SMALL_STACK(explain(views[0].frustum, Box{{0, 0, -11}, {1, 1, -10}}, rules));
        EXPECT_SMALL_STACK(frusta_cull(c_views.data(), 2, &c_bounds, &c_output, nullptr));
    });
}

TEST(Stack, OfQueriesAndDrawListsAmongMovers) {
    const std::vector<Box> boxes = random_boxes(70000, 100, 5, 1);
    std::vector<std::uint8_t> levels(boxes.size());
    const std::array thresholds = {100.0F};
    const Rules rules = {1, true, 0.1F, 90, 1000, 2, {thresholds, levels}};
    const std::vector views = {View{Rig().frustum().cube_casters({{0, 0, 0}, 9}), rules},
                               View{Rig{.eye = {1, 0, 0}, .far_distance = 20}.frustum(), rules}};
    const std::array c_frusta = {to_c(views[0].frustum), to_c(views[1].frustum)};
    const frusta_rules c_rules = {1, true, 0, 90, 1000, 2, thresholds.data(), 1, nullptr, 0, 0, 0, nullptr, 0, {}};
    const std::array c_views = {frusta_view{&c_frusta[0], &c_rules}, frusta_view{&c_frusta[1], &c_rules}};
    std::array<frusta_draw_list*, 2> c_lists = {};
    for (frusta_draw_list*& list : c_lists) frusta_draw_list_create(&list, nullptr);
    const Indices keys(boxes.size());
    std::array<DrawList, 2> lists;
    // Enough times for the queries to fit the movers' trees.
    const auto expect_small = [&](const std::function<void(frusta_scene&)>& query) {
        frusta_scene scene = {{c::Memory(c::heap)}};
        add_all(scene.value, boxes);
        EXPECT_SMALL_STACK(for (int i = 0; i < 16; ++i) query(scene));
    };
    for_each_instruction_set([&](const std::string& set) {
        SCOPED_TRACE(set);
        expect_small([&](frusta_scene& scene) { scene.value.cull(views, lists); });
        expect_small([&](frusta_scene& scene) {
            frusta_scene_cull_draw_lists(&scene, c_views.data(), 2, c_lists.data(), nullptr);
        });
        expect_small([&](frusta_scene& scene) { scene.value.overlapping(Sphere{{}, 5}, BitMask{}); });
        expect_small([&](frusta_scene& scene) {
            scene.value.raycast({{}, {1, 2, 3}}, [](Hit /*bound*/) { return infinity; });
        });
        expect_small([&](frusta_scene& scene) {
            if (scene.value.stats().moving != 0) scene.value.shrink_to_fit();
        });
        EXPECT_SMALL_STACK(cull(views, boxes, lists));
        EXPECT_SMALL_STACK(overlapping(Sphere{{}, 50}, boxes, lists[0]));
        EXPECT_SMALL_STACK(lists[1].group(keys));
        EXPECT_SMALL_STACK(
            Meshlets(std::vector(9000, MeshletBounds{{{0, 0, -5}, 1}, {}, {}, 1, 0})).cull(views, {}, lists));
    });
    for (frusta_draw_list* list : c_lists) frusta_draw_list_destroy(list);
}

TEST(Stack, OfOcclusion) {
    const std::vector<Box> boxes = random_boxes(140000, 100, 3, 1);
    TriangleMesh folded = wall(-9, 9, -9, 9, 0, 60);
    for (Vec3& point : folded.positions)
        point = {point.x + 3 * std::sin(2 * point.x), point.y, 5 * std::cos(2 * point.x) - 8};
    OccluderMesh mesh;
    EXPECT_SMALL_STACK(mesh = OccluderMesh(folded.positions, folded.indices, Faces::both));
    Occluders occluders;
    for (const Box& box : boxes) occluders.add(box);
    occluders.add(mesh);
    const Scene scene = resting_scene(boxes);
    std::vector<std::uint8_t> levels(boxes.size());
    const std::array thresholds = {100.0F};
    Occlusion occlusion;
    const Rules rules = {1, true, 5, 90, 1000, 2, {thresholds, levels}, &occlusion};
    const std::vector views = {View{Rig().frustum(), rules}, View{Rig{.eye = {1, 0, 0}}.frustum(), rules}};
    const Frustum both = Frustum::enclosing(views[0].frustum, views[1].frustum);
    std::vector<IndexList> lists(views.size());
    for_each_instruction_set([&](const std::string& set) {
        SCOPED_TRACE(set);
        EXPECT_SMALL_STACK(occlusion.draw(both, occluders));
        EXPECT_SMALL_STACK(EXPECT_EQ(cull(views, boxes, lists).status, Status::ok));
        EXPECT_SMALL_STACK(scene.cull(views, lists));
    });
}

TEST(Stack, OfScenesTrackersAndBounds) {
    const std::vector<Box> boxes = random_boxes(140000, 100, 1, 1);
    Indices ids(boxes.size());
    std::iota(ids.begin(), ids.end(), 0);
    std::vector<Handle> handles(boxes.size());
    Scene scene;
    EXPECT_SMALL_STACK(scene.add(boxes, ids, handles));
    EXPECT_SMALL_STACK(scene.optimize());
    EXPECT_SMALL_STACK(scene.move(std::span(handles).first(30000), std::vector(30000, boxes[0])));
    EXPECT_SMALL_STACK(for (int frame = 0; frame < 200; ++frame) scene.optimize());
    EXPECT_EQ(scene.stats().moving, 0U);
    EXPECT_SMALL_STACK(scene.validate());
    EXPECT_SMALL_STACK(scene.remove(handles));

    VisibilityTracker tracker;
    EXPECT_SMALL_STACK(tracker.update(ids));
    for (std::uint32_t& id : ids) id *= 0x9e3779b1;
    EXPECT_SMALL_STACK(tracker.update(ids));

    SkinBounds skin;
    for (std::uint16_t joint = 0; joint < 600; ++joint) skin.add({1, 2, 3}, std::array{Influence{joint, 1}});
    const std::vector joints(600, Mat4().as<float>());
    EXPECT_SMALL_STACK(skin.posed(joints));
    EXPECT_SMALL_STACK(bounding_sphere(strided(boxes, &Box::min)));
}

} // namespace
} // namespace frusta::test

#endif
