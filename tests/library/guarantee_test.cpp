// The four points of the guarantee, on every path and instruction set.
#include "kernels/layout.hpp"
#include "support/cameras.hpp"
#include "support/paths.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

namespace frusta::test {
namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float huge = std::numeric_limits<float>::max();

struct Grazing {
    std::vector<Sphere> spheres;
    std::vector<Box> boxes;
    std::vector<CenteredBox> centered;
    std::vector<OrientedBox> oriented;

    Grazing(const TrueView& view, Random& random, int tries) {
        for (int i = 0; i < tries; ++i) {
            const auto touch = view.touch(random);
            if (!touch) continue;
            spheres.push_back(grazing_sphere(*touch, random));
            boxes.push_back(grazing_box(*touch, random));
            centered.push_back(centered_around(boxes.back()));
            oriented.push_back(grazing_oriented_box(*touch, random));
        }
    }
};

template <class Bound>
void expect_all_kept(const Frustum& frustum, const std::vector<Bound>& bounds) {
    if constexpr (BatchShape<Bound>) {
        for (const auto& [path, kept] : cull_every_way(frustum, bounds)) ASSERT_EQ(kept.size(), bounds.size()) << path;
        IndexList list;
        ASSERT_EQ(cull(View{frustum, {.exact = true}}, bounds, list).visible, bounds.size()) << "exact batch";
        // Many views judge a whole chunk by the box around it, which grazes the view if the chunk is all one bound.
        for (std::size_t i = 0; i < std::min<std::size_t>(bounds.size(), 3); ++i) {
            const Strided<Bound> chunk(&bounds[i], detail::chunk_size(std::same_as<Bound, Sphere>), 0);
            std::array<IndexList, 2> lists;
            ASSERT_EQ(cull(std::array{frustum, frustum}, chunk, lists).visible, 2 * chunk.count) << "one chunk";
        }
    }
    for (const Bound& bound : bounds) ASSERT_TRUE(frustum.intersects_exact(bound));
}

// `make` gives a frustum for a camera, and may change the view to one that the frustum has to cover.
template <class Make>
void expect_nothing_lost(int cameras, Make make) {
    for_each_instruction_set([&](const std::string& set) {
        std::size_t tested = 0;
        for (int seed = 0; seed < cameras && !testing::Test::HasFailure(); ++seed) {
            SCOPED_TRACE(set + ", seed " + std::to_string(seed));
            Random random(seed);
            Rig rig = seed % 4 == 0 ? ordinary_rig(random) : hard_rig(random);
            TrueView view(rig);
            const Frustum frustum = make(rig, view, random);
            ASSERT_TRUE(frustum.valid());
            const Grazing grazing(view, random, 150);
            expect_all_kept(frustum, grazing.spheres);
            expect_all_kept(frustum, grazing.boxes);
            expect_all_kept(frustum, grazing.centered);
            expect_all_kept(frustum, grazing.oriented);
            tested += grazing.spheres.size();
        }
        EXPECT_GT(tested, 100U * cameras);
    });
}

TEST(NothingVisibleIsLost, FromAnyMatrixThatRoundsTheSame) {
    expect_nothing_lost(600, [](const Rig& rig, TrueView& view, Random& random) {
        if (random.below(2) == 0) view.matrix = worst_rounding(view.matrix, random);
        return rig.frustum();
    });
}

TEST(NothingVisibleIsLost, FromAMatrixScaledAsAWholeDownToDenormals) {
    expect_nothing_lost(60, [](const Rig& /*any*/, TrueView& view, Random& random) {
        view = TrueView(ordinary_rig(random));
        // A process that flushes denormals to zero would be left with no matrix at all.
        const volatile float least_normal = std::numeric_limits<float>::min();
        const Real scale = std::array{1e20L, 1e-20L, least_normal / 2 > 0 ? 1e-39L : 1e-30L}[random.below(3)];
        for (auto& row : view.matrix.rows)
            for (Real& entry : row) entry *= scale;
        return Frustum::from_matrix(view.matrix.as<float>(), view.depth);
    });
}

TEST(NothingVisibleIsLost, FromAMatrixInDoubleThatTheShaderGetsInFloat) {
    expect_nothing_lost(100, [](const Rig& rig, TrueView& view, Random& /*random*/) {
        const auto doubles = view.matrix.as<double>();
        view.matrix = Mat4(view.matrix.as<float>());
        return Frustum::from_matrix(doubles, rig.depth);
    });
}

TEST(NothingVisibleIsLost, FromTwoMatricesHoweverTheyAreApplied) {
    expect_nothing_lost(400, [](const Rig& rig, TrueView& view, Random& random) {
        const auto v = rig.view().as<float>();
        const auto p = rig.projection().as<float>();
        std::array<float, 16> product = {};
        for (std::size_t i = 0; i < 64; ++i) product[i / 4] += p[i % 4 * 4 + i / 4 % 4] * v[i / 16 * 4 + i % 4];
        const std::array ways = {worst_rounding(Mat4(p), random) * worst_rounding(Mat4(v), random), Mat4(product),
                                 Mat4((Mat4(p) * Mat4(v)).as<float>())};
        view.matrix = ways[random.below(ways.size())];
        return Frustum::from_matrices(v, p, rig.depth);
    });
}

TEST(NothingVisibleIsLost, FromACamera) {
    expect_nothing_lost(150, [](const Rig& any, TrueView& view, Random& /*random*/) {
        const auto doubles = [](Point p) {
            return DVec3{static_cast<double>(p.x), static_cast<double>(p.y), static_cast<double>(p.z)};
        };
        const Camera camera = {doubles(any.eye),
                               doubles(any.direction),
                               doubles(any.up),
                               2 * std::atan(static_cast<double>(std::min(std::abs(any.right), Real{1000}))),
                               1.5,
                               static_cast<double>(any.near_distance),
                               static_cast<double>(any.far_distance)};
        const Real tangent = std::tan(Real{camera.vertical_fov} / 2);
        view = TrueView({any.eye,
                         any.direction,
                         any.up,
                         {1, 1, 1},
                         -1.5 * tangent,
                         1.5 * tangent,
                         -tangent,
                         tangent,
                         camera.near_distance,
                         camera.far_distance,
                         Depth::zero_to_one,
                         false,
                         false,
                         true});
        return Frustum::from_camera(camera);
    });
}

// One or two planes leave whole lines in view, so their margin cannot be folded into them.
TEST(NothingVisibleIsLost, FromAnyNumberOfPlanes) {
    for_each_instruction_set([](const std::string& set) {
        for (int seed = 0; seed < 200; ++seed) {
            SCOPED_TRACE(set + ", seed " + std::to_string(seed));
            Random random(seed);
            const Point axis = random_direction(random);
            std::vector<Plane> planes(1 + random.below(seed % 2 == 0 ? 3 : 32));
            for (Plane& plane : planes)
                plane = {rounded(log_uniform(random, 0.01, 100) * (random_direction(random) + axis)),
                         static_cast<float>(random.uniform(1, 100))};
            std::vector<Sphere> spheres;
            std::vector<Box> boxes;
            for (int i = 0; i < 100; ++i) {
                // From the origin, which is inside, towards a distant point of one plane, as far as the first plane
                // hit.
                const Point normal = precise(planes[0].normal);
                Touch touch = {log_uniform(random, 1, 1e9) * unit(cross(normal, random_direction(random))) -
                                   1e6 * unit(normal),
                               {},
                               1};
                for (const Plane& plane : planes) {
                    const Real along = dot(precise(plane.normal), touch.point);
                    if (along + plane.offset < 0)
                        touch = {-plane.offset / along * touch.point, -1 * unit(precise(plane.normal)), 1};
                }
                spheres.push_back(grazing_sphere(touch, random));
                boxes.push_back(grazing_box(touch, random));
            }
            expect_all_kept(Frustum::from_planes(planes), spheres);
            expect_all_kept(Frustum::from_planes(planes), boxes);
        }
    });
}

TEST(NothingVisibleIsLost, ToASlopeTooSmallForAFloat) {
    // The first plane is x >= -1e-46 * y.
    const std::array planes = {Plane{{1e30F, 1e-16F, 0}, 0}, Plane{{0, 1, 0}, 0}, Plane{{0, 0, 1}, 0}};
    expect_all_kept(Frustum::from_planes(planes), std::vector{Sphere{{-0.9e-16F, 1e30F, 1}, 0}});
}

TEST(NothingVisibleIsLost, AmongInstances) {
    for_each_instruction_set([](const std::string& set) {
        for (int seed = 0; seed < 300; ++seed) {
            Random random(seed);
            const Rig rig = seed % 2 == 0 ? ordinary_rig(random) : hard_rig(random);
            std::vector<std::array<float, 16>> matrices;
            std::vector<Box> boxes;
            std::vector<CenteredBox> centered;
            std::vector<Sphere> spheres;
            for (int i = 0; i < 80; ++i) {
                const auto touch = TrueView(rig).touch(random);
                if (!touch) continue;
                // A model far from its own origin, placed so that one of its points is the touching one.
                Mat4 world = random_affine(random);
                const Point shift = touch->point - world * (log_uniform(random, 0.01, 1e4) * random_direction(random));
                world.rows[0][3] += shift.x, world.rows[1][3] += shift.y, world.rows[2][3] += shift.z;
                matrices.push_back(world.as<float>());
                const Mat4 m(matrices.back());
                const auto row = [&m](std::size_t r) { return m.blend(r, 1, 0).normal; };
                const Point d = touch->point - m * Point{0, 0, 0};
                const Point local =
                    1 / dot(row(0), cross(row(1), row(2))) *
                    (d.x * cross(row(1), row(2)) + d.y * cross(row(2), row(0)) + d.z * cross(row(0), row(1)));
                const Touch local_touch = {
                    local, unit(touch->outwards.x * row(0) + touch->outwards.y * row(1) + touch->outwards.z * row(2)),
                    1e-4};
                spheres.push_back(grazing_sphere(local_touch, random));
                boxes.push_back(grazing_box(local_touch, random));
                centered.push_back(centered_around(boxes.back()));
            }
            IndexList list;
            for (const Bounds& bounds :
                 {instances(spheres, matrices), instances(boxes, matrices), instances(centered, matrices)})
                ASSERT_EQ(cull(rig.frustum(), bounds, list).visible, matrices.size()) << set << ", seed " << seed;
        }
    });
}

TEST(NothingVisibleIsLost, UnderAScaleWhoseSquareOverflows) {
    const Frustum frustum = Rig().frustum();
    for (std::size_t flat = 0; flat < 3; ++flat) {
        // A disc 1e20 across, turned in its own plane, that passes through the view.
        const std::size_t a = (flat + 1) % 3;
        const std::size_t b = (flat + 2) % 3;
        Mat4 world;
        world.rows[a][a] = world.rows[a][b] = world.rows[b][b] = 1e20;
        world.rows[b][a] = -1e20;
        world.rows[2][3] = -10;
        world.rows[a][3] += 1000;
        for_each_instruction_set([&](const std::string& set) {
            IndexList list;
            EXPECT_EQ(cull(frustum, instances(Sphere{{}, 1}, std::vector(1, world.as<float>())), list).visible, 1U)
                << set;
        });
    }
}

// The same bounds against the same planes with the margin taken out. If this lost none, the tests above would
// prove nothing.
TEST(NothingVisibleIsLost, OnlyThanksToTheMargin) {
    std::size_t lost = 0;
    std::size_t tested = 0;
    for (int seed = 0; seed < 200; ++seed) {
        Random random(seed);
        const Rig rig = hard_rig(random);
        const Frustum frustum = rig.frustum();
        for (const Sphere& sphere : Grazing(TrueView(rig), random, 100).spheres) {
            bool kept = true;
            for (int side = 0; side < 6; ++side) {
                const Plane p = frustum.plane(static_cast<Side>(side)).value_or(Plane{});
                kept &= p.normal.x * sphere.center.x + p.normal.y * sphere.center.y + p.normal.z * sphere.center.z +
                            p.offset >=
                        -sphere.radius;
            }
            lost += kept ? 0 : 1;
            ++tested;
        }
    }
    EXPECT_GT(lost, tested / 10);
}

TEST(LittleElseIsKept, OnOrdinaryCameras) {
    for (int seed = 0; seed < 40; ++seed) {
        Random random(seed);
        const Rig rig = ordinary_rig(random);
        // Points spread evenly through a view 2% larger all round, which puts many near the planes.
        const Point forward = unit(rig.direction);
        const Mat4 view = rig.view();
        std::vector<Sphere> points;
        for (int i = 0; i < 10000; ++i) {
            const double share = random.uniform(0, 1);
            const Real depth = 1.02 * rig.far_distance * (rig.orthographic ? share : std::cbrt(share));
            const Real scale = rig.orthographic ? 1 : depth;
            const Real x = rig.left + (rig.right - rig.left) * random.uniform(-0.02, 1.02);
            const Real y = rig.bottom + (rig.top - rig.bottom) * random.uniform(-0.02, 1.02);
            points.push_back({rounded(rig.eye + depth * forward +
                                      scale * (x * view.blend(0, 1, 0).normal + y * view.blend(1, 1, 0).normal)),
                              0});
        }
        const TrueView truth(rig);
        const auto needed = std::ranges::count_if(points, [&](const Sphere& point) { return truth.passes(point); });
        ASSERT_GT(needed, 7000);
        IndexList list;
        for (const Frustum& frustum :
             {rig.frustum(), Frustum::from_matrices(view.as<float>(), rig.projection().as<float>(), rig.depth)})
            EXPECT_LE(cull(frustum, points, list).visible, needed + needed / 100) << "seed " << seed;
    }
}

TEST(LittleElseIsKept, BeyondTheSidesOfHardCameras) {
    for (int seed = 0; seed < 2000; ++seed) {
        Random random(seed);
        const Rig rig = hard_rig(random);
        if (std::abs(rig.right) > 10 && !rig.orthographic) continue;
        const auto touch = TrueView(rig).touch(random);
        const auto planes = TrueView(rig).planes();
        if (!touch || std::none_of(planes.begin(), planes.begin() + 4, [&](const HalfSpace& side) {
                return dot(unit(side.normal), touch->outwards) < -0.999999999999;
            }))
            continue;
        const Real size =
            length(touch->point) + length(rig.eye) + (rig.orthographic ? std::abs(rig.right) + rig.far_distance : 0);
        EXPECT_FALSE(rig.frustum().intersects(rounded(touch->point + 1e-4 * size * touch->outwards)))
            << "seed " << seed;
    }
}

TEST(Classify, SaysInsideOnlyOfWhatIs) {
    std::size_t inside = 0;
    for (int seed = 0; seed < 1000; ++seed) {
        Random random(seed);
        const Rig rig = seed % 2 == 0 ? ordinary_rig(random) : hard_rig(random);
        const Frustum frustum = rig.frustum();
        for (int i = 0; i < 30; ++i) {
            auto touch = TrueView(rig).touch(random);
            if (!touch) continue;
            // Bounds that hold a point of the surface, and otherwise lie inwards of it.
            touch->outwards = -1 * touch->outwards;
            ASSERT_EQ(frustum.classify(grazing_sphere(*touch, random)), Containment::partial) << seed;
            ASSERT_EQ(frustum.classify(grazing_box(*touch, random)), Containment::partial) << seed;
            ASSERT_EQ(frustum.classify(grazing_oriented_box(*touch, random)), Containment::partial) << seed;
            inside +=
                frustum.classify(rounded(touch->point + 0.01 * touch->scale * touch->outwards)) == Containment::inside
                    ? 1
                    : 0;
        }
    }
    EXPECT_GT(inside, 2000U);
}

// Each odd bound goes among ordinary ones, in full runs and in the last part of one.
template <class Bound>
void expect_among_others(const Frustum& frustum, std::vector<Bound> bounds, const Bound& odd, bool kept) {
    bounds[5] = bounds[bounds.size() - 2] = odd;
    for_each_instruction_set([&](const std::string& set) {
        EXPECT_EQ(frustum.intersects(odd), kept) << set;
        const auto results = cull_every_way(frustum, bounds);
        for (const auto& result : results) EXPECT_EQ(result.kept, results[0].kept) << set << ", " << result.path;
    });
}

void expect_kept(const Frustum& frustum, const Box& box, bool kept = true) {
    expect_among_others(frustum, random_boxes(140, 100, 5, 1), box, kept);
}
void expect_kept(const Frustum& frustum, const Sphere& sphere, bool kept = true) {
    expect_among_others(frustum, random_spheres(140, 100, 5, 1), sphere, kept);
}

template <class Bound>
void expect_nan_kept(const Frustum& frustum, const Bound& outside) {
    ASSERT_FALSE(frustum.intersects(outside));
    for (std::size_t i = 0; i < sizeof outside / sizeof(float); ++i) {
        for (const float value : {nan, -nan}) {
            auto floats = std::bit_cast<std::array<float, sizeof outside / sizeof(float)>>(outside);
            floats[i] = value;
            const auto bound = std::bit_cast<Bound>(floats);
            EXPECT_EQ(frustum.classify(bound), Containment::partial);
            EXPECT_TRUE(frustum.intersects_exact(bound));
            if constexpr (BatchShape<Bound>) {
                expect_among_others(frustum, std::vector(70, outside), bound, true);
                IndexList list;
                const std::array one = {bound};
                EXPECT_EQ(cull(frustum, instances(one, std::vector{Mat4().as<float>()}), list).visible, 1U);
                EXPECT_EQ(cull(View{frustum,
                                    {.exact = true,
                                     .min_distance = 900,
                                     .max_distance = 1,
                                     .viewport_height = 1,
                                     .min_pixels = 9}},
                               one, list)
                              .visible,
                          1U);
            }
        }
    }
}

TEST(DoubtMeansDraw, WithANanAnywhere) {
    for (const Frustum& frustum : {Rig().frustum(), Frustum::from_planes(std::array{Plane{{1, 1, -1}, 0}})}) {
        expect_nan_kept(frustum, Vec3{1, 2, 500});
        expect_nan_kept(frustum, Sphere{{1, 2, 500}, 1});
        expect_nan_kept(frustum, Box{{1, 2, 500}, {2, 3, 501}});
        expect_nan_kept(frustum, CenteredBox{{1, 2, 500}, {1, 1, 1}});
        expect_nan_kept(frustum, Cube{{1, 2, 500}, 1});
        expect_nan_kept(frustum, OrientedBox{{1, 2, 500}, {Vec3{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}});
    }
}

TEST(DoubtMeansDraw, WithInfiniteAndHugeBounds) {
    const Frustum frustum = Rig().frustum();
    for (const float big : {infinity, huge, 1e30F}) {
        expect_kept(frustum, Sphere{{0, 0, 1000}, big});
        expect_kept(frustum, Sphere{{big, 0, -10}, 1}, false);
        expect_kept(frustum, Box{{-big, -big, -big}, {big, big, big}});
        expect_kept(frustum, Box{{-big, -1, -big}, {big, -1, big}});
        expect_kept(frustum, Box{{-1, -big, -11}, {1, big, -9}});
        expect_kept(frustum, Box{{-1, -big, 9}, {1, big, 11}}, false);
        expect_kept(frustum, Box{{-big, -big, 5}, {big, big, big}}, false);
        expect_kept(frustum, Box{{200, -1, -11}, {big, 1, -9}}, false);
        EXPECT_TRUE(frustum.intersects_exact(Box{{5, -1, -11}, {big, 1, -9}}));
    }
    Rig endless;
    endless.direction = {1, 1, -1};
    endless.far_distance = infinity;
    expect_kept(endless.frustum(), Sphere{{huge, huge, -huge}, 1});
    expect_kept(endless.frustum(), Sphere{{-2e38F, -2e38F, -2e38F}, huge});
    expect_kept(endless.frustum(), Box{{3e38F, 3e38F, -huge}, {huge, huge, -3e38F}});
}

TEST(DoubtMeansDraw, WithNegativeSizesAndTheEmptyBox) {
    const Frustum frustum = Rig().frustum();
    expect_kept(frustum, Sphere{{0, 0, -100.5F}, -1});
    expect_kept(frustum, Sphere{{0, 0, -102}, -1}, false);
    expect_kept(frustum, Box{{1000, 1000, 1000}, {-1000, -1000, -1000}});
    expect_kept(frustum, Box{{huge, huge, huge}, {-huge, -huge, -huge}});
    expect_kept(frustum, Box{{infinity, -1, -11}, {-infinity, 1, -9}});
    expect_kept(frustum, Box{{-1, -1, 11}, {1, 1, 9}}, false);
    expect_among_others(frustum, std::vector<CenteredBox>(70), CenteredBox{{0, 0, -101}, {-1, -1, -2}}, true);
    for (const Frustum& any : {frustum, Frustum(), Frustum::from_planes(std::array{Plane{{1, 1, 1}, 0}})}) {
        expect_kept(any, Box::empty(), false);
        EXPECT_EQ(any.classify(Box::empty()), Containment::outside);
        IndexList list;
        EXPECT_EQ(cull(any, instances(Box::empty(), std::vector(70, Mat4().as<float>())), list).visible, 0U);
    }
}

// Runs of neighbours may be settled early, which one odd bound among them has to prevent.
TEST(ThePathsAgree, OnRunsOfNeighbours) {
    const auto check = [](auto bounds, const auto& shift) {
        Random random(1);
        constexpr std::array odd_values = {nan, -nan, infinity, -infinity, huge, 0.0F, 300.0F, -300.0F, -20.0F};
        Vec3 place = {};
        for (std::size_t i = 0; i < bounds.size(); ++i) {
            if (i % 200 == 0) place = rounded(random.uniform(0, 120) * random_direction(random) - Point{0, 0, 40});
            auto floats =
                std::bit_cast<std::array<float, sizeof bounds[i] / sizeof(float)>>(shift(bounds[i], precise(place)));
            if (random.below(300) == 0)
                floats[random.below(floats.size())] = odd_values[random.below(odd_values.size())];
            if (random.below(3000) == 0)
                std::copy_n(std::bit_cast<std::array<float, 6>>(Box::empty()).begin(), floats.size(), floats.begin());
            bounds[i] = std::bit_cast<std::remove_cvref_t<decltype(bounds[i])>>(floats);
        }
        const Frustum camera = Rig{.direction = {0.2, 0.1, -1}}.frustum();
        for_each_instruction_set([&](const std::string& set) {
            for (const Frustum& frustum : {camera, camera.shadow_casters(PointLight{{90, 70, 10}}), Frustum()}) {
                const auto results = cull_every_way(frustum, bounds);
                for (const auto& result : results)
                    ASSERT_TRUE(result.kept == results[0].kept) << set << ", " << result.path;
            }
        });
    };
    check(random_spheres(60001, 3, 4, 1), [](Sphere sphere, Point by) {
        return Sphere{rounded(precise(sphere.center) + by), sphere.radius};
    });
    check(random_boxes(60001, 3, 4, 1), [](Box box, Point by) {
        return Box{rounded(precise(box.min) + by), rounded(precise(box.max) + by)};
    });
}

TEST(ThePathsAgree, WithEachOtherAndTheReference) {
    const auto check = [](const Rig& rig, auto bounds) {
        for (const HalfSpace& plane : TrueView(rig).planes())
            std::erase_if(bounds, [&](const auto& bound) {
                return std::abs(reach_inside(plane, bound)) < 0.01 * length(plane.normal);
            });
        Indices expected;
        for (std::uint32_t i = 0; i < bounds.size(); ++i)
            if (TrueView(rig).passes(bounds[i])) expected.push_back(i);
        ASSERT_GT(expected.size(), 20U);
        for_each_instruction_set([&](const std::string& set) {
            for (const auto& [path, kept] : cull_every_way(rig.frustum(), bounds))
                ASSERT_EQ(kept, expected) << set << ", " << path;
        });
    };
    for (int seed = 0; seed < 8; ++seed) {
        Random random(seed);
        Rig rig;
        rig.direction = random_direction(random);
        rig.near_distance = 10;
        check(rig, random_spheres(5001, 100, 10, seed));
        check(rig, random_boxes(5001, 100, 10, seed));
    }
}

} // namespace
} // namespace frusta::test
