// Two passes lose no sample, whatever the image and the history.
#include "fixture.hpp"
#include "host/box_renderer.hpp"
#include "host/uploaded_depth.hpp"
#include "support/paths.hpp"

#include <numeric>

namespace frusta::vulkan {
namespace {

using namespace test;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

float depth_at(const Rig& rig, Real distance) {
    const Mat4 matrix = rig.projection();
    return static_cast<float>(matrix.blend(2, 1, 0).at({0, 0, -distance}) /
                              matrix.blend(0, 0, 1).at({0, 0, -distance}));
}

DepthCamera camera_of(const Rig& rig, float line_width = 1) {
    return {
        TrueView(rig).matrix.as<float>(), rig.reversed_z ? VK_COMPARE_OP_GREATER : VK_COMPARE_OP_LESS, {}, line_width};
}

// With nothing in the history, the second list is all that may show in this depth image.
template <class Bound>
Indices not_hidden(const std::vector<Bound>& bounds, const Frustum& view, const DepthCamera& camera, VkExtent2D size,
                   const std::vector<float>& depths) {
    const Culler& own = culler({.shape = shape_of<Bound>, .occlusion = true});
    const host::UploadedDepth depth(gpu(), own, size);
    const host::Buffer buffer = gpu().upload(bounds);
    const host::Job job(gpu(), own, {.capacity = count_of(bounds), .bounds = {buffer}, .pyramid = depth.memory});
    job.first_pass(view);
    EXPECT_EQ(job.visible(0), Indices{});
    depth.replace(depths, camera);
    job.second_pass(view);
    return job.visible(1);
}

TEST(Pyramid, KeepsTheLastRowOfAnOddImage) {
    for (const bool reversed : {false, true}) {
        const Rig rig = {.reversed_z = reversed};
        const float wall = depth_at(rig, 10);
        const std::vector<Box> boxes = {{{-1, 5, -20.1F}, {1, 19, -20}}, {{-1, -19, -20.1F}, {1, 11, -20}},
                                        {{-1, -1, -6}, {1, 1, -5}},      {{-1, -1, -20}, {1, 1, 1}},
                                        {{nan, -1, -21}, {1, 1, -20}},   {{-1, -1, -11}, {1, 1, -10}}};
        EXPECT_EQ(
            not_hidden(boxes, rig.frustum(), camera_of(rig), {1, 5}, {wall, wall, wall, wall, depth_at(rig, 100)}),
            (Indices{0, 2, 3, 4, 5}));
    }
}

TEST(Pyramid, AllowsForWideLinesAndWidenedViews) {
    const Rig rig;
    std::vector depths(100, depth_at(rig, 10));
    depths[52] = depth_at(rig, 100);
    const auto is_kept = [&](const Sphere& sphere, const Frustum& view, float line_width) {
        return !not_hidden<Sphere>({sphere}, view, camera_of(rig, line_width), {100, 1}, depths).empty();
    };
    // In pixel 50, and between the centres of pixels 51 and 52.
    const Sphere aside = {{0.2F, 0, -20}, 0.01F};
    const Sphere between = {{0.9F, 0, -20}, 0.01F};
    EXPECT_FALSE(is_kept(aside, rig.frustum(), 1));
    EXPECT_TRUE(is_kept(aside, rig.frustum(), 4.2F));
    EXPECT_TRUE(is_kept(aside, rig.frustum().widened(0.7F), 1));
    EXPECT_TRUE(is_kept(aside, rig.frustum().widened_by_pixels(2, 100, 100), 1));
    EXPECT_TRUE(is_kept(between, rig.frustum(), 1));
    EXPECT_FALSE(is_kept(between, rig.frustum(), 0));
}

// Walls with one open pixel here and there.
TEST(Pyramid, FindsSinglePixelsInImagesOfAnySize) {
    Random random(1);
    const std::vector<VkExtent2D> sizes = {{1, 1},    {2, 3},     {63, 65},  {64, 64},
                                           {129, 77}, {641, 359}, {4097, 5}, {3, 8200}};
    for (const VkExtent2D size : sizes) {
        const Rig rig = {.reversed_z = random.below(2) == 0};
        std::vector depths(std::size_t{size.width} * size.height, depth_at(rig, 10));
        std::vector<std::array<Real, 2>> holes;
        for (const std::size_t pixel : {depths.size() - 1, random.below(depths.size()), random.below(depths.size())}) {
            depths[pixel] = depth_at(rig, 100);
            const std::size_t row = pixel / size.width;
            holes.push_back({(2.0L * (pixel % size.width) + 1) / size.width - 1, (2.0L * row + 1) / size.height - 1});
        }
        std::vector<Box> boxes;
        Indices must_keep;
        Indices may_keep;
        for (std::uint32_t i = 0; i < 3000; ++i) {
            const auto [x, y] = holes[i % 3];
            const auto near = [&](Real hole, std::uint32_t pixels) {
                return std::clamp<Real>(hole + log_uniform(random, 0.3, 200) * random.uniform(-2, 2) / pixels,
                                        -0.999999, 0.999999);
            };
            const auto [left, right] = std::minmax({near(x, size.width), near(x, size.width)});
            const auto [bottom, top] = std::minmax({near(y, size.height), near(y, size.height)});
            boxes.push_back({rounded({20 * left, 20 * bottom, -20}), rounded({20 * right, 20 * top, -20})});
            const std::array sides = {left, right, bottom, top};
            const auto reaches_a_hole = [&](Real pixels) {
                return std::ranges::any_of(holes, [&](const auto& hole) {
                    return std::max(sides[0] - hole[0], hole[0] - sides[1]) * size.width <= 2 * pixels &&
                           std::max(sides[2] - hole[1], hole[1] - sides[3]) * size.height <= 2 * pixels;
                });
            };
            if (reaches_a_hole(0.5)) must_keep.push_back(i);
            if (reaches_a_hole(0.65)) may_keep.push_back(i);
        }
        const Indices kept = not_hidden(boxes, rig.frustum(), camera_of(rig), size, depths);
        EXPECT_TRUE(std::ranges::includes(kept, must_keep)) << size.width << " by " << size.height;
        EXPECT_LE(kept.size(), may_keep.size() + 30) << size.width << " by " << size.height;
    }
}

TEST(TwoPasses, ListAReusedIndexAndANewViewInTheSameFrame) {
    const Rig rig;
    const Rig turned = {.direction = {0, 0, 1}};
    const Culler& own = culler({.occlusion = true});
    const host::UploadedDepth depth(gpu(), own, {4, 4});
    const host::Buffer bounds =
        gpu().upload(std::array{Sphere{{0, 0, -9}, 1}, Sphere{{0, 0, -20}, 1}, Sphere{{0, 0, 5}, 1}});
    const host::Job job(gpu(), own, {.capacity = 3, .bounds = {bounds}, .pyramid = depth.memory});
    const auto frame = [&](const Rig& camera) {
        job.first_pass(camera.frustum());
        depth.replace(std::vector(16, depth_at(camera, 10)), camera_of(camera));
        job.second_pass(camera.frustum());
        return std::vector{job.visible(0), job.visible(1)};
    };
    using Lists = std::vector<Indices>;
    EXPECT_EQ(frame(rig), (Lists{{}, {0}}));
    EXPECT_EQ(frame(rig), (Lists{{0}, {}}));
    const Sphere in_front = {{0, 0, -5}, 1};
    gpu().run([&](VkCommandBuffer commands) {
        vkCmdUpdateBuffer(commands, bounds.buffer, sizeof in_front, sizeof in_front, &in_front);
    });
    EXPECT_EQ(frame(rig), (Lists{{0}, {1}}));
    EXPECT_EQ(frame(turned), (Lists{{}, {2}}));
}

void expect_same_pixels(const host::BoxRenderer::Target& target, bool orthographic, std::uint64_t seed) {
    Random random(seed);
    std::vector<Box> boxes = random_boxes(3000, 50, 2, seed);
    // Walls, each with a poster in its plane and another wall just beside it.
    for (std::size_t i = 0; i < 120; i += 3) {
        const auto [x, y, z] = boxes[i].min;
        boxes[i] = {{x - 15, y - 15, z}, {x, y + 15, z + 1}};
        boxes[i + 1] = {{x - 3, y, z + 1}, {x - 1, y + 2, z + 1}};
        boxes[i + 2] = {{x + 0.05F, y - 15, z}, {x + 15, y + 15, z + 1}};
    }
    const std::uint32_t count = count_of(boxes);
    const host::Buffer bounds = gpu().upload(boxes);
    const host::BoxRenderer renderer(gpu(), target, bounds);
    const Culler& own = culler({.shape = Shape::box, .entries = Entries::instances, .occlusion = true});
    const host::Buffer memory = gpu().buffer(pyramid_bytes(target.size));
    const Pyramid pyramid(own, renderer.depth().as_depth(), memory);
    const host::Buffer mesh = gpu().upload(host::BoxRenderer::meshes);
    const host::Buffer zero = gpu().upload(Indices{0});
    const host::Job job(gpu(), own,
                        {.capacity = count,
                         .bounds = {bounds},
                         .meshes = {mesh},
                         .mesh_count = 1,
                         .mesh_indices = {zero, 0},
                         .pyramid = memory});
    gpu().run([&](VkCommandBuffer commands) {
        vkCmdFillBuffer(commands, job.history.buffer, 0, job.history.size, 0x9e3779b1);
    });
    Indices all(count);
    std::iota(all.begin(), all.end(), 0);
    const std::array everything = {gpu().upload(Indices{36, count, 0, 0, 0}), gpu().upload(all)};

    Rig rig = {.near_distance = 0.5,
               .far_distance = 300,
               .orthographic = orthographic,
               .reversed_z = target.compare == VK_COMPARE_OP_GREATER_OR_EQUAL};
    if (orthographic) rig.left = rig.bottom = -(rig.right = rig.top = 40);
    std::size_t in_frustum = 0;
    std::size_t drawn = 0;
    for (int frame = 0; frame < 9; ++frame) {
        if (frame % 3 == 0) rig.eye = frame == 0 ? Point{0, 0, 70} : random.uniform(20, 70) * random_direction(random);
        rig.direction = Point{0.1L * frame, 0, 0} - rig.eye;
        // The index of some object is used again for one in front of everything.
        const Point ahead = rig.eye + 2 * unit(rig.direction);
        boxes[120 + random.below(count - 120)] = {rounded(ahead), rounded(ahead + Point{0.3, 0.3, 0.3})};
        for (std::size_t first = 0; first < count; first += 1000)
            gpu().run([&](VkCommandBuffer commands) {
                vkCmdUpdateBuffer(commands, bounds.buffer, first * sizeof(Box), 1000 * sizeof(Box), &boxes[first]);
            });

        const auto matrix = TrueView(rig).matrix.as<float>();
        const DepthCamera camera = {matrix, target.compare, target.viewport, 0};
        gpu().run([&](VkCommandBuffer commands) {
            host::check(job.batch.record_first_pass(commands, rig.frustum(), count));
            renderer.clear(commands);
            renderer.draw_depth(commands, matrix, {job.draws[0], job.lists[0]});
            host::check(pyramid.record_build(commands, camera));
            host::check(job.batch.record_second_pass(commands, rig.frustum(), count));
            renderer.draw_depth(commands, matrix, {job.draws[1], job.lists[1]});
            if (frame == 3) host::check(pyramid.record_build(commands, camera));
            if (frame == 3) host::check(job.batch.record_history(commands, rig.frustum(), count));
            for (std::size_t list = 0; list < 2; ++list)
                renderer.draw_colors(commands, matrix, {job.draws[list], job.lists[list]});
        });
        const Indices culled = renderer.pixels();
        gpu().run([&](VkCommandBuffer commands) {
            renderer.clear(commands);
            renderer.draw_depth(commands, matrix, {everything[0], everything[1]});
            renderer.draw_colors(commands, matrix, {everything[0], everything[1]});
        });
        ASSERT_TRUE(culled == renderer.pixels()) << "seed " << seed << ", frame " << frame;
        ASSERT_NE(std::ranges::max(culled), 0U);
        if (frame % 3 != 2) continue;
        in_frustum += cpu_list(rig.frustum(), boxes).size();
        drawn += job.visible(0).size() + job.visible(1).size();
    }
    EXPECT_LT(drawn, in_frustum * (orthographic ? 3 : 2) / 4) << "seed " << seed;
}

TEST(TwoPasses, DrawEverySampleAsTheCameraJumpsAndIndicesAreReused) {
    constexpr VkCompareOp reversed = VK_COMPARE_OP_GREATER_OR_EQUAL;
    constexpr VkCompareOp standard = VK_COMPARE_OP_LESS_OR_EQUAL;
    expect_same_pixels({{321, 199}, reversed}, false, 1);
    expect_same_pixels({{130, 67}, standard, VK_FORMAT_D32_SFLOAT, VK_SAMPLE_COUNT_4_BIT}, false, 2);
    expect_same_pixels({{97, 131}, reversed, VK_FORMAT_D32_SFLOAT, VK_SAMPLE_COUNT_4_BIT}, true, 3);
    expect_same_pixels(
        {{200, 150}, standard, VK_FORMAT_D16_UNORM, VK_SAMPLE_COUNT_1_BIT, VkViewport{20, 140, 170, -125, 0.1F, 0.9F}},
        false, 4);
}

TEST(Refusals, OfPyramids) {
    const Culler& own = culler({.occlusion = true});
    const host::UploadedDepth depth(gpu(), own, {10, 10});
    const auto status_after = [&](const std::function<void(DepthImage&)>& change) {
        DepthImage image = depth.image.as_depth();
        change(image);
        return Pyramid(own, image, depth.memory).status();
    };
    EXPECT_EQ(status_after([](DepthImage& image) { image.size.width = 11; }), Status::buffer_too_small);
    EXPECT_EQ(status_after([](DepthImage& image) { image.size.width = 0; }), Status::bad_image);
    EXPECT_EQ(status_after([](DepthImage& image) { image.format = VK_FORMAT_R8_UNORM; }), Status::bad_image);
    EXPECT_EQ(status_after([](DepthImage& image) { image.view = VK_NULL_HANDLE; }), Status::missing_handle);
    EXPECT_EQ(Pyramid(culler({}), depth.image.as_depth(), depth.memory).status(), Status::bad_options);

    // A bad camera does not leave the last frame's pyramid to hide things.
    const host::Buffer bounds = gpu().upload(std::array{Sphere{{0, 0, -20}, 1}});
    const host::Job job(gpu(), own, {.capacity = 1, .bounds = {bounds}, .pyramid = depth.memory});
    DepthCamera not_finite = camera_of({});
    not_finite.view_projection.elements[5] = nan;
    job.first_pass(camera_a());
    for (const DepthCamera& camera : {DepthCamera{}, not_finite}) {
        depth.replace(std::vector(100, 0.0F), camera_of({}));
        job.second_pass(camera_a());
        EXPECT_EQ(job.visible(1), Indices{});
        gpu().run([&](VkCommandBuffer commands) {
            EXPECT_EQ(depth.pyramid.record_build(commands, camera), Status::bad_camera);
        });
        job.second_pass(camera_a());
        EXPECT_EQ(job.visible(1), Indices{0});
    }
}

} // namespace
} // namespace frusta::vulkan
