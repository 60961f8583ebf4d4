// Spheres, rays, lamps and draw lists, against Bullet, Embree and what an engine would write.
#include "harness.hpp"
#include "loaded.hpp"
#include "peers.hpp"
#include "worlds/city.hpp"
#include "worlds/cloud.hpp"
#include "worlds/random.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <numbers>

namespace frusta::bench {
namespace {

constexpr std::size_t query_count = 4096;

struct World {
    std::string name;
    std::vector<Box> boxes;
    float reach; // of a sphere that touches about ten boxes
    float tilt;  // how far rays point up or down
};

// Just above some box, so that queries go where the objects are.
Vec3 somewhere(std::span<const Box> boxes, worlds::Random& random) {
    const Vec3 corner = boxes[random.below(boxes.size())].max;
    return {corner.x + 0.5F, corner.y + 0.5F, corner.z + 0.5F};
}

// Bullet's tree as it was inserted, and as optimizeTopDown() leaves it. Either may be the faster.
struct BulletTrees : std::array<BulletTree, 2> {
    explicit BulletTrees(std::span<const Box> boxes) : array{BulletTree(boxes), BulletTree(boxes)} {
        back().optimize();
    }
};

void spheres(const World& world, Loaded& loaded, BulletTrees& bullet) {
    worlds::Random random(1);
    std::vector<Sphere> queries(query_count);
    for (Sphere& query : queries) query = {somewhere(world.boxes, random), world.reach};
    IndexList list;
    for (const std::size_t moving : {std::size_t{0}, world.boxes.size() / 7}) {
        Walkers walkers(loaded, world.boxes, some_of(world.boxes.size(), moving));
        const Job ours = [&] {
            if (moving != 0) walkers.step(loaded.scene);
            for (const Sphere& query : queries) loaded.scene.overlapping(query, list);
        };
        std::array<std::size_t, 2> steps = {};
        const auto theirs = [&](std::size_t tree) {
            const std::vector<Box>& places = walkers.places[steps[tree]++ % 2];
            for (std::size_t i = 0; i < moving; ++i) bullet[tree].move(walkers.indices[i], places[i]);
            for (const Sphere& query : queries) bullet[tree].overlapping(query);
        };
        const auto times = race({ours, [&] { theirs(0); }, [&] { theirs(1); }});
        steps[0] = 0;
        theirs(0);
        double found = 0;
        for (const Sphere& query : queries) {
            found += static_cast<double>(loaded.scene.overlapping(query, list).visible) / query_count;
            expect_alike(list, bullet[0].overlapping(query), "Bullet");
        }
        row({world.name,
             fmt::format("4,096 spheres that touch {:.0f} each, {}", found,
                         moving == 0 ? "at rest" : "and moving a seventh of the objects"),
             figure(times[0] / 1e3),
             at_least(std::min(times[1], times[2]) / times[0], moving == 0 ? 10 : 5) + " Bullet"});
    }
}

void rays(const World& world, const Scene& scene, BulletTrees& bullet) {
    worlds::Random random(2);
    std::vector<Ray> queries(query_count);
    const auto any = [&random] { return static_cast<float>(random.uniform(-1, 1)); };
    for (Ray& ray : queries) ray = {somewhere(world.boxes, random), {any(), world.tilt * any(), any()}};
    const EmbreeScene embree(world.boxes);
    const std::vector<std::function<float(const Ray&)>> casters = {
        [&](const Ray& ray) {
            return scene.raycast(ray).value_or(Hit{0, 1e30F}).distance;
        },
        [&](const Ray& ray) { return embree.raycast(ray); },
        [&](const Ray& ray) { return bullet[0].raycast(ray, false); },
        [&](const Ray& ray) { return bullet[0].raycast(ray, true); },
        [&](const Ray& ray) { return bullet[1].raycast(ray, false); },
        [&](const Ray& ray) { return bullet[1].raycast(ray, true); }};
    std::vector<Job> jobs;
    for (const auto& cast : casters) {
        jobs.emplace_back([&] {
            for (const Ray& ray : queries) keep(cast(ray));
        });
        const auto differs = [&](const Ray& ray) { return std::abs(cast(ray) - casters[0](ray)) > 1e-3F * cast(ray); };
        expect(std::ranges::count_if(queries, differs) <= 2, "a peer's rays hit other boxes");
    }
    const auto times = race(jobs);
    row({world.name, "4,096 rays", figure(times[0] / 1e3),
         at_least(std::ranges::min(std::span(times).subspan(2)) / times[0], 5) + " Bullet, " +
             at_least(times[1] / times[0], 1) + " Embree"});
}

std::array<Frustum, 6> faces_of(const PointLight& lamp) {
    constexpr std::array<DVec3, 6> axes = {{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
    const auto [x, y, z] = lamp.position;
    const auto face = [&, eye = DVec3{x, y, z}](std::size_t i) {
        return Frustum::from_camera({eye, axes[i], axes[(i + 2) % 6], std::numbers::pi / 2, 1, 1e-3, lamp.range});
    };
    return {face(0), face(1), face(2), face(3), face(4), face(5)};
}

void lamps() {
    const worlds::City city = worlds::city(200000);
    const Frustum camera = Frustum::from_camera(city.camera);
    worlds::Random random(3);
    std::vector<PointLight> lights;
    std::vector<std::array<Frustum, 6>> faces;
    while (lights.size() < 64) {
        const PointLight lamp = {somewhere(city.boxes, random), 25};
        if (!camera.intersects(lamp.position)) continue;
        lights.push_back(lamp);
        faces.push_back(faces_of(lamp));
    }
    const Loaded at_rest(city.boxes);
    Loaded loaded(city.boxes);
    Walkers walkers(loaded, city.boxes, some_of(city.boxes.size(), 30000));
    DrawList casters;
    std::array<IndexList, 6> lists;
    const auto six_views = [&](const Scene& scene) {
        for (const auto& views : faces) scene.cull(views, lists);
    };
    const auto times = race({[&] {
                                 walkers.step(loaded.scene);
                                 for (const PointLight& lamp : lights)
                                     loaded.scene.cull(camera.cube_casters(lamp), casters);
                             },
                             [&] {
                                 for (const PointLight& lamp : lights) {
                                     const auto views = faces_of(lamp);
                                     at_rest.scene.cull(views, lists);
                                     cull(views, walkers.places[0], lists);
                                 }
                             },
                             [&] {
                                 walkers.step(loaded.scene);
                                 six_views(loaded.scene);
                             },
                             [&] { six_views(at_rest.scene); }});
    for (std::size_t i = 0; i < lights.size(); ++i) {
        loaded.scene.cull(camera.cube_casters(lights[i]), casters);
        loaded.scene.cull(faces[i], lists);
        for (std::size_t at = 0; at < casters.size(); ++at) {
            const auto lists_it = [&](const IndexList& list) {
                return std::ranges::count(list, casters.ids()[at]) != 0;
            };
            expect(lists_it(lists[static_cast<std::size_t>(std::countr_zero(casters.faces()[at]))]),
                   "a caster has a wrong face");
        }
    }
    row({"city, 200k", "Casters and faces for 64 lamps, and moving 15%", figure(times[0] / 1e3),
         at_least(times[1] / times[0], 10) + " six views each that scan the movers"});
    row({"city, 200k", "384 small views, and moving 15%", figure(times[2] / 1e3),
         at_most(times[2] / times[3], 3) + " of at rest"});
}

void grouping(std::uint32_t meshes) {
    const std::vector<Box> boxes = worlds::cloud(500000);
    const Loaded loaded(boxes);
    worlds::Random random(4);
    std::vector<std::uint32_t> keys(boxes.size());
    for (std::uint32_t& key : keys) key = static_cast<std::uint32_t>(random.below(meshes));
    const std::array thresholds = {40.0F, 20.0F, 12.0F};
    const View view = {Frustum::from_camera(worlds::cloud_camera(0.1, boxes)),
                       {.viewport_height = 1080, .lod = {thresholds}}};
    DrawList list;
    loaded.scene.cull(view, list);
    const auto sort_keys = [&] {
        std::vector<std::uint64_t> all(list.size());
        for (std::size_t i = 0; i < all.size(); ++i)
            all[i] = std::uint64_t{keys[list.ids()[i]] << 8 | list.levels()[i]} << 32 |
                     std::bit_cast<std::uint32_t>(list.distances()[i]);
        return all;
    };
    const std::vector<std::uint64_t> ready = sort_keys();
    std::vector<std::uint64_t> sorted;
    IndexList plain;
    const auto times = race({[&] { loaded.scene.cull(view, list); },
                             [&] {
                                 loaded.scene.cull(view, list);
                                 list.group(keys);
                             },
                             [&] { std::ranges::sort(sorted = ready); }});
    expect(sort_keys() == sorted, "the draw list is out of order");
    row({"cloud, 500k", fmt::format("Grouping and ordering {} results of {} meshes", count_name(list.size()), meshes),
         figure((times[1] - times[0]) / 1e3), at_least(times[2] / (times[1] - times[0]), 5) + " `std::sort`"});
    if (meshes > 100) row({"cloud, 500k", "Culling them, with their distances and levels", figure(times[0] / 1e3), ""});
}

} // namespace

void queries() {
    heading("Queries, lamps and draw lists", {"World", "Work", "Microseconds", "Ratio"});
    for (const World& world : {World{"cloud, 300k", worlds::cloud(300000), 4.5F, 1},
                               World{"city, 1M", worlds::city(1000000).boxes, 8, 0.1F}}) {
        Loaded loaded(world.boxes);
        BulletTrees bullet(world.boxes);
        rays(world, loaded.scene, bullet);
        spheres(world, loaded, bullet);
    }
    lamps();
    for (const std::uint32_t meshes : {20, 2000}) grouping(meshes);
}

} // namespace frusta::bench
