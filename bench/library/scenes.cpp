// Scenes, against our own flat scan and against Bullet.
#include "harness.hpp"
#include "loaded.hpp"
#include "peers.hpp"
#include "worlds/city.hpp"
#include "worlds/cloud.hpp"
#include "worlds/random.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <numeric>

namespace frusta::bench {
namespace {

constexpr std::size_t million = 1000000;

struct World {
    std::string name;
    std::vector<Box> boxes;
    Frustum frustum;
    double rest_goal;
};

// Buildings around real places, on a flat map in kilometres, seen from above Europe. Empty without the data.
World places() {
    const char* folder = std::getenv("FRUSTA_SCENES");
    std::ifstream file(std::string(folder != nullptr ? folder : "") + "/geonames/places.derived.csv");
    std::vector<std::array<double, 2>> towns;
    file.ignore(100, '\n');
    char comma = 0;
    for (double latitude = 0, longitude = 0; file >> latitude >> comma >> longitude;)
        towns.push_back({111 * longitude, -111 * latitude});
    if (towns.empty()) return {};
    worlds::Random random(1);
    std::vector<Box> boxes(million);
    for (std::size_t i = 0; i < million; ++i) {
        const auto& [x, z] = towns[i * towns.size() / million];
        const Vec3 corner = {static_cast<float>(x + random.uniform(-2, 2)), 0,
                             static_cast<float>(z + random.uniform(-2, 2))};
        boxes[i] = {corner, {corner.x + 0.1F, static_cast<float>(random.uniform(0.01, 0.2)), corner.z + 0.1F}};
    }
    const Camera camera = {.position = {-600, 20, -4400},
                           .direction = {1, -0.05, -0.6},
                           .vertical_fov = 1.05,
                           .aspect = 16.0 / 9,
                           .near_distance = 1};
    return {"places", boxes, Frustum::from_camera(worlds::keeping(0.1, boxes, camera)), 20};
}

// Every `step`-th object moves in each frame, in a scene and in an array.
class Motion {
public:
    Motion(const World& world, std::size_t step)
        : world_(world), step_(step), loaded_(world.boxes), array_(world.boxes) {
        for (std::size_t i = 0; i < array_.size(); i += step) {
            handles_.push_back(loaded_.handles[i]);
            places_.push_back(shifted(array_[i], 0.05F));
        }
    }

    void scene_frame() {
        loaded_.scene.move(handles_, places_);
        loaded_.scene.optimize();
        loaded_.scene.cull(world_.frustum, scene_list_);
    }

    void array_frame() {
        if (step_ == 1) std::ranges::copy(places_, array_.begin());
        for (std::size_t i = 0; step_ > 1 && i < places_.size(); ++i) array_[i * step_] = places_[i];
        cull(world_.frustum, array_, array_list_);
    }

    // The scene's time, then the array's.
    std::vector<double> time() {
        for (int frame = 0; frame < 100; ++frame) scene_frame();
        auto times = race({[this] { scene_frame(); }, [this] { array_frame(); }});
        expect_alike(scene_list_, array_list_, "the flat scan");
        return times;
    }

private:
    const World& world_;
    std::size_t step_;
    Loaded loaded_;
    std::vector<Box> array_, places_;
    std::vector<Handle> handles_;
    IndexList scene_list_, array_list_;
};

void print(const World& world, const char* work, double time, const std::string& flat, const std::string& bullet) {
    row({world.name, work, figure(time / 1e3), flat, bullet});
}

void churn(const World& world, double flat_scan) {
    Loaded loaded(world.boxes);
    std::vector<Box> boxes = world.boxes;
    worlds::Random random(2);
    IndexList list;
    std::vector<double> frames;
    std::vector<std::uint32_t> replaced(boxes.size() / 1000);
    for (int frame = 0; frame < 2000; ++frame) {
        for (std::uint32_t& i : replaced) {
            i = static_cast<std::uint32_t>(random.below(boxes.size()));
            boxes[i] = shifted(world.boxes[random.below(boxes.size())], 2);
        }
        frames.push_back(nanoseconds([&] {
            for (const std::uint32_t i : replaced) {
                loaded.scene.remove(loaded.handles[i]);
                loaded.handles[i] = loaded.scene.add(boxes[i], i);
            }
            loaded.scene.optimize();
            loaded.scene.cull(world.frustum, list);
        }));
    }
    const Loaded fresh(boxes);
    IndexList fresh_list;
    const auto times =
        race({[&] { loaded.scene.cull(world.frustum, list); }, [&] { fresh.scene.cull(world.frustum, fresh_list); }});
    expect_alike(list, fresh_list, "a fresh build");
    const double worst = std::ranges::max(frames);
    print(world, "Churn, the median frame", median(frames), at_most(median(frames) / flat_scan, 2), "");
    print(world, "Churn, the worst frame", worst, at_most(worst / flat_scan, 2), "");
    print(world, "A query after churn", times[0], at_most(times[0] / times[1], 1.5) + " of a fresh build's", "");
}

void million_rows(const World& world) {
    std::vector<double> builds(3);
    for (double& time : builds) {
        std::optional<Loaded> loaded;
        time = nanoseconds([&] { loaded.emplace(world.boxes); });
    }
    std::optional<BulletTree> bullet;
    const double bullet_build = nanoseconds([&] { bullet.emplace(world.boxes); });
    print(world, "Adding all, and optimize()", median(builds), "", at_least(bullet_build / median(builds), 20));

    const Loaded loaded(world.boxes);
    const Planes planes = planes_of(world.frustum);
    IndexList list;
    IndexList flat_list;
    const double inserted = race({[&] { bullet->cull(planes); }})[0];
    bullet->optimize();
    const auto rest = race({[&] { loaded.scene.cull(world.frustum, list); },
                            [&] { cull(world.frustum, world.boxes, flat_list); }, [&] { bullet->cull(planes); }});
    expect_alike(list, flat_list, "the flat scan");
    expect_alike(list, bullet->cull(planes), "Bullet");
    const double bullet_query = std::min(inserted, rest[2]);
    print(world, "At rest", rest[0], at_least(rest[1] / rest[0], world.rest_goal),
          at_least(bullet_query / rest[0], 200));

    float step = 0.05F;
    const double bullet_frame = race({[&] {
        step = -step;
        for (std::uint32_t i = 0; i < world.boxes.size(); i += 10) bullet->move(i, shifted(world.boxes[i], step));
        bullet->cull(planes);
    }})[0];
    const auto tenth = Motion(world, 10).time();
    print(world, "A tenth moving", tenth[0], at_least(tenth[1] / tenth[0], 2.5),
          at_least(bullet_frame / tenth[0], 100));
    const auto all = Motion(world, 1).time();
    print(world, "All moving", all[0], at_most(all[0] / all[1], 1.25), "");
    churn(world, rest[1]);

    if (world.name != "city") return;
    chart("Building a city of 1M, against Bullet", bullet_build / median(builds));
    chart("The city with a tenth moving, against Bullet", bullet_frame / tenth[0]);
    chart("The city at rest, against Bullet", bullet_query / rest[0]);
}

World cloud_of(std::size_t count) {
    const std::vector<Box> boxes = worlds::cloud(count);
    return {"cloud", boxes, Frustum::from_camera(worlds::cloud_camera(0.1, boxes)), 10};
}

void size_row(std::size_t count) {
    const World world = cloud_of(count);
    Meter meter;
    std::optional<Loaded> loaded;
    const double build = nanoseconds([&] { loaded.emplace(world.boxes, &meter); });
    IndexList list;
    IndexList flat_list;
    const auto rest =
        race({[&] { loaded->scene.cull(world.frustum, list); }, [&] { cull(world.frustum, world.boxes, flat_list); }});
    expect_alike(list, flat_list, "the flat scan");
    const auto objects = static_cast<double>(count);
    const auto moving = [&](std::size_t step) {
        const auto times = Motion(world, step).time();
        return figure(times[0] / times[1]) + "x";
    };
    row({count_name(count), figure(rest[0] / 1e3), at_most(rest[0] / rest[1], 1.2), moving(10), moving(1),
         figure(build / objects),
         figure(static_cast<double>(meter.peak) / objects) + (count >= million ? " (limit 56)" : "")});
}

} // namespace

void scenes() {
    heading("Scenes of a million boxes, a tenth in view", {"World", "Work", "Microseconds", "Our flat scan", "Bullet"});
    million_rows(cloud_of(million));
    const worlds::City city = worlds::city(million);
    million_rows({"city", city.boxes, Frustum::from_camera(city.camera), 20});
    if (const World world = places(); !world.boxes.empty()) million_rows(world);
}

void scene_sizes() {
    heading("Scenes of every size, on the cloud",
            {"Boxes", "Query, microseconds", "Over a flat scan: at rest", "A tenth moving", "All moving",
             "Build, ns an object", "Peak bytes an object"});
    for (const std::size_t count : {100, 300, 600, 1000, 10000, 100000, 1000000, 16000000}) size_row(count);
}

} // namespace frusta::bench
