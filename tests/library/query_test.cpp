// What a shape touches and what a ray hits, against plain loops.
#include "support/cameras.hpp"
#include "support/paths.hpp"
#include "support/queries.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <numeric>

namespace frusta::test {
namespace {

constexpr std::array odd_values = {NAN, infinity, -infinity, 1e30F, -3e38F, 0.0F};

Box moved_by(const Box& box, Point offset) {
    return {rounded(precise(box.min) + offset), rounded(precise(box.max) + offset)};
}
Sphere moved_by(const Sphere& sphere, Point offset) {
    return {rounded(precise(sphere.center) + offset), sphere.radius};
}

void spoil(Box& box, Random& random) {
    if (random.below(4) == 0) std::swap(box.min.x, box.max.x);
    box.max.y = odd_values[random.below(odd_values.size())];
    if (random.below(8) == 0) box = Box::empty();
}
void spoil(Sphere& sphere, Random& random) { sphere.radius = odd_values[random.below(odd_values.size())]; }

// The same bounds at rest, among movers that have their trees, and half of each.
template <class Bound>
struct World {
    std::vector<Bound> bounds;
    Indices layers;
    std::array<Scene, 3> scenes;

    World(std::vector<Bound> near_origin, Point center, bool with_odd_bounds, Random& random)
        : bounds(std::move(near_origin)) {
        for (Bound& bound : bounds) {
            bound = moved_by(bound, center);
            if (with_odd_bounds && random.below(500) == 0) spoil(bound, random);
            layers.push_back(1U << random.below(3));
        }
        for (std::size_t i = 0; i < scenes.size(); ++i) {
            for (std::uint32_t id = 0; id < bounds.size(); ++id) {
                scenes[i].add(bounds[id], id, layers[id]);
                if (id + 1 == bounds.size() * i / 2) scenes[i].optimize();
            }
        }
    }
};

template <class Body>
void for_worlds(bool with_odd_bounds, Body body) {
    std::uint64_t seed = 0;
    for_each_instruction_set([&](const std::string& set) {
        for (const Real distance : {0.0, 1e5}) {
            SCOPED_TRACE(set + ", seed " + std::to_string(++seed));
            Random random(seed);
            const Point center = distance * random_direction(random);
            body(World(random_boxes(3000, 60, 3, seed), center, with_odd_bounds, random), center, random);
            body(World(random_spheres(3000, 60, 3, seed), center, with_odd_bounds, random), center, random);
        }
    });
}

template <class Bound, class Shape>
void expect_what_touches(const World<Bound>& world, const Shape& shape, std::uint32_t layers) {
    IndexList list;
    ASSERT_EQ(overlapping(shape, world.bounds, list, layers, world.layers).status, Status::ok);
    const Indices found = to_vector(list);
    for (std::uint32_t i = 0; i < world.bounds.size(); ++i) {
        const Real apart = (world.layers[i] & layers) != 0 ? gap(shape, world.bounds[i]) : infinity;
        const bool listed = std::ranges::binary_search(found, i);
        ASSERT_TRUE(listed ? apart < 1e-3 : apart > 0) << "bound " << i << " is " << apart << " away";
    }
    for (const Scene& scene : world.scenes) {
        ASSERT_EQ(scene.overlapping(shape, list, layers).visible, found.size());
        ASSERT_EQ(sorted(list), found);
    }
}

Vec3 surface_point(const Box& box) { return box.min; }
Vec3 surface_point(const Sphere& sphere) { return sphere.center; }

TEST(Overlapping, FindsWhatTouchesAndLittleElse) {
    for_worlds(true, [](const auto& world, Point center, Random& random) {
        for (int i = 0; i < 24; ++i) {
            const std::uint32_t layers = i % 3 == 0 ? 5 : all_layers;
            const Vec3 point = rounded(center + random.uniform(0, 70) * random_direction(random));
            const auto& bound = world.bounds[random.below(world.bounds.size())];
            const Real to_bound = gap(Sphere{point, 0}, bound);
            const Real radius = i % 4 == 0 && to_bound < 200 ? to_bound : log_uniform(random, 0.01, 20);
            expect_what_touches(world, Sphere{point, float_above(std::max<Real>(radius, 0))}, layers);
            const Vec3 corner = is_empty(Box{surface_point(bound), {}}) || i % 2 == 0 ? point : surface_point(bound);
            if (std::isinf(corner.x)) continue;
            expect_what_touches(world, Box{rounded(precise(corner) - radius * random_direction(random)), corner},
                                layers);
        }
    });
}

TEST(Overlapping, TakesEveryLayoutAndOutput) {
    const std::vector<Box> boxes = random_boxes(9000, 60, 3, 1);
    const Sphere sphere = {{1, 2, 3}, 30};
    IndexList list;
    overlapping(sphere, boxes, list);
    const Indices expected = to_vector(list);
    ASSERT_GT(expected.size(), 500U);

    std::vector<CenteredBox> centered(boxes.size());
    std::ranges::transform(boxes, centered.begin(), centered_around);
    const std::vector identities(boxes.size(), Mat4().as<float>());
    for (const Bounds& bounds : {Bounds(centered), instances(boxes, identities)}) {
        overlapping(sphere, bounds, list);
        EXPECT_EQ(to_vector(list), expected);
    }

    const Scene scene = resting_scene(boxes);
    std::vector<std::uint64_t> words(boxes.size() / 64 + 1);
    EXPECT_EQ(scene.overlapping(sphere, BitMask{words}).visible, expected.size());
    for (const std::uint32_t id : expected) EXPECT_TRUE(words[id / 64] >> id % 64 & 1);
    Indices few(10);
    IndexBuffer buffer = {few};
    const CullResult result = scene.overlapping(sphere, buffer);
    EXPECT_EQ(result.status, Status::output_too_small);
    EXPECT_EQ(result.visible, expected.size());
    for (const std::uint32_t id : few) EXPECT_TRUE(std::ranges::binary_search(expected, id));
}

TEST(Overlapping, TakesOddShapes) {
    const std::vector<Box> boxes = random_boxes(enough_for_a_tree, 60, 3, 1);
    const Scene scene = resting_scene(boxes);
    const auto expect = [&](const auto& shape, Status status, std::size_t count) {
        IndexList list;
        for (const CullResult result : {overlapping(shape, boxes, list), scene.overlapping(shape, list)}) {
            EXPECT_EQ(result.status, status);
            EXPECT_EQ(result.visible, count);
        }
    };
    expect(Box::empty(), Status::ok, 0);
    expect(Box{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}}, Status::ok, boxes.size());
    expect(Sphere{{}, infinity}, Status::ok, boxes.size());
    expect(Sphere{{}, -1000}, Status::ok, boxes.size());
    expect(Sphere{{1e30F, 0, 0}, 2e30F}, Status::ok, boxes.size());
    expect(Sphere{{NAN, 0, 0}, 1}, Status::not_finite, boxes.size());
    expect(Sphere{{}, NAN}, Status::not_finite, boxes.size());
    IndexList list;
    scene.overlapping(Sphere{{}, 1000}, list);
    EXPECT_EQ(Scene().overlapping(Sphere{{}, 1000}, list).status, Status::ok);
    EXPECT_TRUE(list.empty());
}

// Some run along an axis or a face, and some aim at a corner.
template <class Bound>
Ray random_ray(const World<Bound>& world, Point center, Random& random) {
    Ray ray = {rounded(center + random.uniform(0, 120) * random_direction(random)),
               rounded(log_uniform(random, 1e-3, 1e3) * random_direction(random))};
    const Vec3 corner = surface_point(world.bounds[random.below(world.bounds.size())]);
    switch (std::isfinite(corner.x) ? random.below(5) : 4) {
    case 0: return {{corner.x, corner.y, ray.origin.z}, {0, -0.0F, ray.direction.z}};
    case 1: return {{corner.x, ray.origin.y, ray.origin.z}, {0, ray.direction.y, ray.direction.z}};
    case 2: return {ray.origin, rounded(precise(corner) - precise(ray.origin))};
    case 3: return {ray.origin, ray.direction, static_cast<float>(60 / length(precise(ray.direction)))};
    default: return ray;
    }
}

TEST(Raycast, FindsTheNearestBound) {
    for (const bool with_odd_bounds : {false, true}) {
        for_worlds(with_odd_bounds, [](const auto& world, Point center, Random& random) {
            for (int i = 0; i < 30; ++i) {
                const Ray ray = random_ray(world, center, random);
                const std::uint32_t layers = i % 3 == 0 ? 5 : all_layers;
                Real nearest = infinity;
                for (std::size_t id = 0; id < world.bounds.size(); ++id)
                    if ((world.layers[id] & layers) != 0) nearest = std::min(nearest, entry(ray, world.bounds[id]));
                const std::optional<Hit> hit = world.scenes[0].raycast(ray, layers);
                ASSERT_LE(hit ? hit->distance : infinity, nearest * (1 + 1e-5)) << "ray " << i;
                for (const Scene& scene : world.scenes)
                    ASSERT_EQ(std::bit_cast<std::uint64_t>(scene.raycast(ray, layers).value_or(Hit())),
                              std::bit_cast<std::uint64_t>(hit.value_or(Hit())));
                if (!hit) continue;
                ASSERT_NE(world.layers[hit->id] & layers, 0U);
                ASSERT_LE(entry(ray, world.bounds[hit->id], 1e-3), hit->distance);
            }
        });
    }
}

TEST(Raycast, OffersBoundsFromNearToFarUntilNoneCanBeNearer) {
    for_worlds(false, [](const auto& world, Point center, Random& random) {
        for (int i = 0; i < 12; ++i) {
            const Ray ray = random_ray(world, center, random);
            const auto depth = static_cast<float>(5 / length(precise(ray.direction)));
            const std::uint32_t one_in = i % 2 == 0 ? 3 : 100000;
            const auto distance_of = [&](Hit bound) {
                return bound.id % one_in == 1 ? bound.distance + depth : infinity;
            };
            for (const Scene& scene : world.scenes) {
                std::vector<Hit> offered;
                const std::optional<Hit> hit = scene.raycast(ray, [&](Hit bound) {
                    offered.push_back(bound);
                    return distance_of(bound);
                });
                const float reach = hit ? hit->distance : infinity;
                ASSERT_TRUE(std::ranges::is_sorted(offered, {}, &Hit::distance));
                for (const Hit bound : offered) {
                    ASSERT_LE(bound.distance, reach * 1.00001F);
                    ASSERT_TRUE(distance_of(bound) >= reach || distance_of(bound) > ray.max_distance);
                }
                for (std::uint32_t id = 0; id < world.bounds.size(); ++id) {
                    if (entry(ray, world.bounds[id]) < reach) {
                        ASSERT_EQ(std::ranges::count(offered, id, &Hit::id), 1) << "ray " << i;
                    }
                }
            }
        }
    });
}

TEST(Raycast, OffersEveryBoundOfALongRowOrAPile) {
    for (const float step : {0.0F, 1.0F}) {
        std::vector<Box> boxes(3000);
        for (std::size_t i = 0; i < boxes.size(); ++i)
            boxes[i] = moved_by({{5, -1, -1}, {6, 1, 1}}, {step * static_cast<float>(i), 0, 0});
        Indices offered;
        EXPECT_FALSE(resting_scene(boxes).raycast({{}, {1, 0, 0}}, [&](Hit bound) {
            offered.push_back(bound.id);
            return infinity;
        }));
        Indices all(boxes.size());
        std::iota(all.begin(), all.end(), 0);
        EXPECT_EQ(offered, all);
    }
}

TEST(Raycast, MeasuresInLengthsOfTheDirection) {
    Scene scene;
    EXPECT_FALSE(scene.raycast({{}, {0, 0, -1}}));
    scene.add(Box{{-1, -1, -11}, {1, 1, -10}}, 7);
    scene.add(Sphere{{0, 0, 10}, 2}, 8);
    scene.add(Box{{NAN, 0, 0}, {}}, 9);
    const auto distance = [&](const Ray& ray) { return scene.raycast(ray).value_or(Hit{0, -1}).distance; };
    EXPECT_EQ(distance({{}, {0, 0, -2}}), 5);
    EXPECT_EQ(distance({{1, 1, 0}, {0, 0, -1}}), 10);
    EXPECT_EQ(distance({{}, {0, 0, -1}, 10}), 10);
    EXPECT_EQ(distance({{}, {0, 0, -1}, 9.9F}), -1);
    EXPECT_EQ(distance({{0, 0, -10.5F}, {0, 0, 1}}), 0);
    EXPECT_EQ(distance({{0, 0, -10.5F}, {0, 0, 0}}), 0);
    EXPECT_EQ(distance({{}, {0, 0, 0}}), -1);
    EXPECT_FLOAT_EQ(distance({{}, {0, 0, 4}}), 2);
    EXPECT_EQ(distance({{1.9F, 1.9F, 0}, {0, 0, 1}}), -1);
    EXPECT_EQ(distance({{}, {0, NAN, -1}}), -1);
    // Only the caller's test can tell where an object with a NaN is.
    EXPECT_EQ(scene.raycast({{}, {1, 0, 0}}, [](Hit /*bound*/) { return 3.0F; }).value().id, 9U);
}

TEST(Narrowed, KeepsWhatItsRectangleShows) {
    Random random(1);
    for (int i = 0; i < 400; ++i) {
        const bool hard = i % 2 == 0;
        const Rig rig = hard ? hard_rig(random) : ordinary_rig(random);
        const auto side = [&random] { return static_cast<float>(random.uniform(-1, 1)); };
        const ScreenRect rect = {side(), side(), side(), side()};
        const Frustum part = (i % 4 < 2 ? rig.frustum() : rig.frustum_from_two_matrices()).narrowed(rect);
        const TrueView truth(rig);
        const auto point_at = [&](Real x, Real y) -> std::optional<Box> {
            const Sight sight = truth.sight_through({x, y}, rig.direction);
            if (!(sight.from < sight.to)) return std::nullopt;
            const Point p =
                sight.at(random.uniform(static_cast<double>(sight.from),
                                        static_cast<double>(std::min(sight.to, 100 * std::abs(sight.from) + 100))));
            return Box{{float_below(p.x), float_below(p.y), float_below(p.z)},
                       {float_above(p.x), float_above(p.y), float_above(p.z)}};
        };
        for (const float x : {rect.left, rect.right}) {
            for (const float y : {rect.bottom, rect.top}) {
                const std::optional<Box> corner = point_at(x, y);
                ASSERT_TRUE(!corner || (part.intersects(*corner) && part.intersects_exact(*corner))) << i;
            }
        }
        const std::optional<Box> beside = point_at(std::max(rect.left, rect.right) + 0.05, rect.top);
        ASSERT_TRUE(!beside || part.classify(*beside) != Containment::inside) << i;
        ASSERT_TRUE(!beside || hard || !part.intersects(*beside)) << i;
    }
}

TEST(Narrowed, KeepsItsCamerasRulesAndCanSelectWhatIsWhollyInside) {
    const Frustum part = camera_a.frustum().narrowed({0, 0, 0.5F, 0.5F});
    const Sphere within = {{5, 5, -20}, 1};
    const Sphere on_edge = {{0, 5, -20}, 1};
    EXPECT_EQ(fate(part, Sphere{{-5, 5, -20}, 1}), "dropped");
    EXPECT_EQ(fate(part, on_edge), "kept");
    EXPECT_EQ(fate(part, on_edge, {.wholly_inside = true}), "dropped");
    EXPECT_EQ(explain(part, on_edge, {.wholly_inside = true}).reason, Verdict::Reason::partly_outside);
    EXPECT_EQ(fate(part, within, {.wholly_inside = true}), "kept");
    EXPECT_EQ(fate(part, Box{{4, 4, -21}, {6, 6, -19}}, {.wholly_inside = true}), "kept");
    // It is 47 pixels across on the whole screen.
    EXPECT_EQ(fate(part, within, {.viewport_height = 1000, .min_pixels = 45}), "kept");
    EXPECT_EQ(fate(part, within, {.viewport_height = 1000, .min_pixels = 55}), "dropped");
    EXPECT_EQ(fate(camera_a.frustum().narrowed({0.25F, 0.25F, 0.25F, 0.25F}), within), "kept");

    EXPECT_EQ(part.narrowed({NAN, 0, 1, 1}).status(), Status::not_finite);
    EXPECT_EQ(Frustum::from_planes(std::array{Plane{{1, 0, 0}, 0}}).narrowed({0, 0, 1, 1}).status(), Status::no_view);
}

} // namespace
} // namespace frusta::test
