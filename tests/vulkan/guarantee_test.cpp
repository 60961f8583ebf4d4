// Nothing visible is lost and little else is kept: on the device, and on the weakest arithmetic that Vulkan allows.
#include "fixture.hpp"
#include "support/queries.hpp"
#include "weak_arithmetic.hpp"

namespace frusta::vulkan {
namespace {

using namespace test;

// Moves a point of the view out to the float planes, where only the shader's own margin is left to keep it.
Touch on_the_float_planes(Touch touch, const PlaneSet& planes) {
    Real step = 1e15;
    for (std::uint32_t i = 0; i < planes.count; ++i) {
        const HalfSpace outwards = {{planes.x[i], planes.y[i], planes.z[i]}, planes.offset[i]};
        const Real slope = dot(outwards.normal, touch.outwards);
        if (outwards.at(touch.point) > 0) return touch;
        if (slope > 0) step = std::min(step, -outwards.at(touch.point) / slope);
    }
    if (step < 1e15) touch.point = touch.point + step * touch.outwards;
    return touch;
}

Touch in_local_space(const Touch& touch, const Mat4& world) {
    const Point a = world.blend(0, 1, 0).normal, b = world.blend(1, 1, 0).normal, c = world.blend(2, 1, 0).normal;
    const Point p = touch.point - world * Point{0, 0, 0};
    const Point local = 1 / dot(a, cross(b, c)) * (p.x * cross(b, c) + p.y * cross(c, a) + p.z * cross(a, b));
    return {local, unit(touch.outwards.x * a + touch.outwards.y * b + touch.outwards.z * c), touch.scale};
}

// Hard cameras, each with a run of bounds that it must keep.
template <class Bound>
struct Grazing {
    static constexpr std::uint32_t run = 2 * cluster_size;
    std::vector<Frustum> frusta;
    std::vector<Bound> bounds;
    std::vector<Affine> matrices;

    Grazing(Random& random, bool instanced) {
        while (frusta.size() < max_views) {
            const Rig rig = hard_rig(random);
            const Frustum frustum = rig.frustum();
            TrueView view(rig);
            view.matrix = worst_rounding(view.matrix, random);
            std::vector<Touch> touches;
            for (int attempt = 0; attempt < 1000 && touches.size() < cluster_size + 1; ++attempt) {
                const auto touch = view.touch(random);
                if (!touch) continue;
                touches.push_back(attempt % 2 == 0 ? *touch : on_the_float_planes(*touch, frustum.culling_planes()));
            }
            if (touches.size() <= cluster_size) continue;
            frusta.push_back(frustum);
            for (const Touch& touch : touches) add(touch, random, instanced);
            // The second cluster is one bound over and over, so that the cluster's box grazes too.
            bounds.resize(frusta.size() * run, Bound(bounds.back()));
            if (instanced) matrices.resize(bounds.size(), Affine(matrices.back()));
        }
    }

    void add(Touch touch, Random& random, bool instanced) {
        if (instanced) {
            // A sphere stays tight only where nothing is stretched.
            const Rig rigid = {.eye = touch.point + touch.scale * random_direction(random),
                               .direction = random_direction(random)};
            matrices.push_back((random.below(2) == 0 ? rigid.view() : random_affine(random)).as<float>());
            touch = in_local_space(touch, Mat4(matrices.back()));
        }
        if constexpr (std::same_as<Bound, Sphere>) {
            bounds.push_back(grazing_sphere(touch, random));
        } else {
            bounds.push_back(grazing_box(touch, random));
        }
    }
};

template <class Bound>
void expect_nothing_lost(bool instanced) {
    Random random(instanced ? 1 : 2);
    std::size_t lost_on_the_device = 0, lost_on_weak_arithmetic = 0;
    for (int round = 0; round < 12; ++round) {
        const Grazing<Bound> world(random, instanced);
        const Options options = {.clusters = instanced || round % 2 == 0, .views = max_views};
        const std::vector<Indices> lists = gpu_lists(world.frusta, world.bounds, options, world.matrices);
        for (std::uint32_t view = 0; view < max_views; ++view) {
            const PackedView packed = pack(world.frusta[view]);
            for (std::uint32_t i = view * world.run; i < (view + 1) * world.run; ++i) {
                lost_on_the_device += !std::ranges::binary_search(lists[view], i);
                const Affine* matrix = instanced ? &world.matrices[i] : nullptr;
                for (const int rounding : roundings)
                    lost_on_weak_arithmetic += !weak_test(rounding, packed, world.bounds[i], matrix).kept;
            }
        }
    }
    EXPECT_EQ(lost_on_the_device, 0U);
    EXPECT_EQ(lost_on_weak_arithmetic, 0U);
}

TEST(NothingIsLost, OfSpheres) { expect_nothing_lost<Sphere>(false); }
TEST(NothingIsLost, OfBoxes) { expect_nothing_lost<Box>(false); }
TEST(NothingIsLost, OfLocalSpheres) { expect_nothing_lost<Sphere>(true); }
TEST(NothingIsLost, OfLocalBoxes) { expect_nothing_lost<Box>(true); }

TEST(NothingIsLost, AtTheEndOfALampsRange) {
    Random random(5);
    for (int i = 0; i < 3000; ++i) {
        const Vec3 lamp = rounded(log_uniform(random, 1e-3, 1e6) * random_direction(random));
        const auto range = static_cast<float>(log_uniform(random, 1e-3, 1e6));
        const Point outwards = random_direction(random);
        const Touch touch = {precise(lamp) + range * outwards, outwards, range};
        const PackedView view = pack(Frustum::from_planes({}).shadow_casters(PointLight{lamp, range}));
        const int rounding = roundings[i % roundings.size()];
        ASSERT_TRUE(weak_test(rounding, view, grazing_sphere(touch, random), nullptr).kept) << i;
        ASSERT_TRUE(weak_test(rounding, view, grazing_box(touch, random), nullptr).kept) << i;
    }
}

TEST(NothingIsLost, AtTheLimitsOfTheRules) {
    Random random(6);
    for (int i = 0; i < 4000; ++i) {
        const Vec3 eye = rounded(log_uniform(random, 1e-3, 1e6) * random_direction(random));
        const Frustum view =
            Frustum::from_camera({{eye.x, eye.y, eye.z}, {0, 0, -1}, {0, 1, 0}, 2 * std::atan(0.5), 1, 1e-3});
        const Real distance = log_uniform(random, 1e-3, 1e6);
        const Sphere sphere = {rounded(precise(eye) + distance * random_direction(random)),
                               static_cast<float>(distance * log_uniform(random, 1e-6, 0.9))};
        const Real nearest = gap(Sphere{eye, 0}, sphere);
        const PackedRules rules =
            pack_rules(view, {.min_distance = float_below(nearest + 2 * sphere.radius),
                              .max_distance = float_above(nearest),
                              .viewport_height = 1000,
                              .min_pixels = float_below(2000 * sphere.radius / std::max<Real>(nearest, 1e-9))});
        ASSERT_TRUE(weak_rule_test(roundings[i % 4], rules, sphere, nullptr).kept) << i;
        const Box box = {sphere.center, rounded(precise(sphere.center) + sphere.radius * random_direction(random))};
        ASSERT_TRUE(weak_rule_test(roundings[i % 4],
                                   pack_rules(view, {.max_distance = float_above(gap(Sphere{eye, 0}, box))}), box,
                                   nullptr)
                        .kept)
            << i;
    }
}

// A bound holds the point that a pixel's centre shows, and otherwise lies beside it or behind it.
TEST(NothingIsLost, AtTheDepthOrTheEdgeOfAPixel) {
    Random random(7);
    int hidden_behind = 0;
    for (int i = 0; i < 6000; ++i) {
        Rig rig = i % 2 == 0 ? hard_rig(random) : ordinary_rig(random);
        rig.depth = Depth::zero_to_one;
        TrueView view(rig);
        const DepthCamera camera = {
            view.matrix.as<float>(), rig.reversed_z ? VK_COMPARE_OP_GREATER : VK_COMPARE_OP_LESS, {}, 0};
        view.matrix = worst_rounding(view.matrix, random);
        const std::size_t pixel = random.below(4);
        const Sight sight =
            view.sight_through({pixel % 2 == 0 ? -0.5L : 0.5L, pixel < 2 ? -0.5L : 0.5L}, rig.direction);
        if (!(sight.from < sight.to)) continue;
        const Real step =
            std::min(sight.to - sight.from, 1e6 * std::abs(sight.from) + 1) * log_uniform(random, 1e-5, 0.5);
        const Point point = sight.at(sight.from + step);
        const auto depth =
            static_cast<float>(view.matrix.blend(2, 1, 0).at(point) / view.matrix.blend(0, 0, 1).at(point));
        const Touch touch = {point, random.below(2) == 0 ? unit(sight.direction) : random_direction(random),
                             step * length(sight.direction) / 100};
        ASSERT_TRUE(weak_pyramid_test(roundings[i % 4], camera, pixel, depth, grazing_sphere(touch, random)).kept) << i;
        ASSERT_TRUE(weak_pyramid_test(roundings[i % 4], camera, pixel, depth, grazing_box(touch, random)).kept) << i;
        hidden_behind +=
            !weak_pyramid_test(FE_UPWARD, camera, pixel, depth, Sphere{rounded(sight.at(sight.from + 2 * step)), 0})
                 .kept;
    }
    EXPECT_GT(hidden_behind, 1500);
}

TEST(NothingIsLost, ToDenormalsReadAsZero) {
    // Each bound reaches the plane only through a denormal times a huge number.
    const std::array<Plane, 3> corner = {{{{1e-39F, 1, 0}, 0}, {{1, 0, 0}, 0}, {{0, 0, 1}, 0}}};
    const Box far_along = {{3e38F, -0.2F, 1}, {3e38F, -0.2F, 1}};
    EXPECT_TRUE(weak_test(FE_TOWARDZERO, pack(Frustum::from_planes(corner)), far_along, nullptr).kept);

    const Plane above = {{0, 1, 0}, -1e-4F};
    const PackedView view = pack(Frustum::from_planes({&above, 1}));
    const Affine squash = {0, 1e-38F, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
    EXPECT_TRUE(weak_test(FE_TOWARDZERO, view, Box{{1e35F, 0, 0}, {1e35F, 0, 0}}, &squash).kept);
    EXPECT_TRUE(weak_test(FE_TOWARDZERO, view, Sphere{{1e35F, 0, 0}, 0}, &squash).kept);
}

TEST(NothingIsLost, ToArithmeticThatLeavesTheFiniteFloats) {
    Random random(3);
    const auto extreme = [&] {
        constexpr float largest = std::numeric_limits<float>::max();
        const std::array<float, 6> special = {0,       1,        largest,
                                              largest, infinity, std::numeric_limits<float>::quiet_NaN()};
        const float size = random.below(12) == 0 ? special[random.below(special.size())]
                                                 : static_cast<float>(log_uniform(random, 1e-44, 3e38));
        return random.below(2) == 0 ? size : -size;
    };
    std::array<int, 7> faults = {};
    for (int camera = 0; camera < 200; ++camera) {
        const Rig rig = hard_rig(random);
        const PointLight lamp = {rounded(rig.eye), std::abs(extreme())};
        const PackedView view = pack(camera % 2 == 0 ? rig.frustum() : rig.frustum().shadow_casters(lamp));
        const std::array thresholds = {std::abs(extreme())};
        const PackedRules rules = pack_rules(
            rig.frustum(), {all_layers, false, extreme(), extreme(), std::abs(extreme()), extreme(), {thresholds}});
        const DepthCamera drawn_with = {TrueView(rig).matrix.as<float>(), VK_COMPARE_OP_LESS};
        for (int i = 0; i < 200; ++i) {
            const Box box = {{extreme(), extreme(), extreme()}, {extreme(), extreme(), extreme()}};
            Affine matrix = {};
            matrix[15] = 1;
            for (int entry = 0; entry < 4; ++entry) matrix[random.below(16)] = extreme();
            const Affine* world = i % 2 == 0 ? &matrix : nullptr;
            const Sphere sphere = {box.min, box.max.x};
            Affine scaled = Mat4().as<float>();
            scaled[0] = scaled[5] = scaled[10] = extreme();
            scaled[random.below(15)] = extreme();
            const std::array answers = {
                weak_test(FE_UPWARD, view, box, world),
                weak_test(FE_UPWARD, view, sphere, world),
                weak_rule_test(FE_UPWARD, rules, box, world),
                weak_rule_test(FE_UPWARD, rules, sphere, world),
                weak_pyramid_test(FE_UPWARD, drawn_with, 0, 0.5F, box),
                weak_pyramid_test(FE_UPWARD, drawn_with, 0, 0.5F, sphere),
                weak_cone_test(FE_UPWARD, rules, {sphere, box.max, {0, 1, extreme()}, 0.5F, 0}, scaled)};
            for (std::size_t test = 0; test < answers.size(); ++test) faults[test] += !answers[test].stayed_finite;
        }
    }
    EXPECT_EQ(faults, decltype(faults){});
}

TEST(LittleElseIsKept, ByOrdinaryCameras) {
    Random random(4);
    for (int camera = 0; camera < 20; ++camera) {
        const test::Rig rig = ordinary_rig(random);
        const TrueView view(rig);
        std::vector<Sphere> spheres;
        std::vector<Box> boxes;
        std::size_t spheres_passed = 0, boxes_passed = 0;
        for (int i = 0; i < 4000; ++i) {
            const Real size = 0.01 * rig.far_distance * random.uniform(0, 1);
            const Point p = rig.eye + 0.6 * rig.far_distance * random.uniform(0, 2) *
                                          (unit(rig.direction) + 0.7 * random_direction(random));
            spheres_passed += view.passes(spheres.emplace_back(Sphere{rounded(p), static_cast<float>(size)}));
            boxes_passed += view.passes(boxes.emplace_back(Box{rounded(p), rounded(p + Point{size, size, size})}));
        }
        EXPECT_LE(gpu_lists(rig.frustum(), spheres)[0].size(), spheres_passed + spheres_passed / 100);
        EXPECT_LE(gpu_lists(rig.frustum(), boxes)[0].size(), boxes_passed + boxes_passed / 100);
    }
}

} // namespace
} // namespace frusta::vulkan
