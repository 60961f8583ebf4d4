// Worlds and habits that are hard on a tree. A scene must never be much worse than an array.
#include "harness.hpp"
#include "worlds/cloud.hpp"
#include "worlds/random.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace frusta::bench {
namespace {

using worlds::Random;

struct Trial {
    const char* name;
    std::function<void(Box&, Random&)> reshape = [](Box& /*box*/, Random& /*random*/) {};
    double moving = 0; // this share teleports in each frame
    enum class Who { the_same, the_same_shuffled, others, replaced } who = Who::the_same;
    bool one_at_a_time = false;
    enum class Eye { still, jumping, sees_all, sees_nothing } eye = Eye::still;
};

using Who = Trial::Who;
using Eye = Trial::Eye;

Frustum view_of(Eye eye, Camera camera, Random& random) {
    if (eye == Eye::jumping) camera.direction = {random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
    if (eye == Eye::sees_all || eye == Eye::sees_nothing) {
        camera.position = {0, 0, 1e4};
        camera.direction = {0, 0, eye == Eye::sees_all ? -1.0 : 1.0};
        camera.far_distance = 2e4;
    }
    return Frustum::from_camera(camera);
}

void edit(Scene& scene, const Trial& trial, std::span<Handle> handles, std::span<const Box> places,
          std::span<const std::uint32_t> ids) {
    if (trial.who == Who::replaced && trial.one_at_a_time) {
        for (std::size_t i = 0; i < handles.size(); ++i) {
            scene.remove(handles[i]);
            handles[i] = scene.add(places[i], ids[i]);
        }
    } else if (trial.who == Who::replaced) {
        scene.remove(handles);
        scene.add(places, ids, handles);
    } else if (trial.one_at_a_time) {
        for (std::size_t i = 0; i < handles.size(); ++i) scene.move(handles[i], places[i]);
    } else {
        scene.move(handles, places);
    }
}

// The mean time of a frame with a scene, over that with an array. The two take turns within each frame.
std::string run(const Trial& trial, std::size_t count) {
    std::vector<Box> boxes = worlds::cloud(count);
    const Camera camera = worlds::cloud_camera(0.1, boxes);
    Random random(1);
    for (Box& box : boxes) trial.reshape(box, random);
    Scene scene;
    std::vector<Handle> handles;
    handles.reserve(count);
    for (const Box& box : boxes) handles.push_back(scene.add(box, static_cast<std::uint32_t>(handles.size())));
    scene.optimize();

    const auto moving = static_cast<std::size_t>(trial.moving * static_cast<double>(count));
    std::vector<std::uint32_t> chosen(count);
    std::iota(chosen.begin(), chosen.end(), 0);
    std::vector<Handle> batch(moving);
    std::vector<Box> places = worlds::cloud(count, 2);
    places.resize(moving);
    std::array<IndexList, 2> lists;
    std::array<double, 2> totals = {};
    for (int frame = 0; frame < 100; ++frame) {
        const std::size_t pool = trial.who == Who::the_same ? 0 : trial.who == Who::the_same_shuffled ? moving : count;
        for (std::size_t i = 0; i < std::min(moving, pool); ++i)
            std::swap(chosen[i], chosen[i + random.below(pool - i)]);
        for (std::size_t i = 0; i < moving; ++i) batch[i] = handles[chosen[i]];
        if (moving > 0) std::rotate(places.begin(), places.begin() + 1, places.end());
        const Frustum frustum = view_of(trial.eye, camera, random);
        const std::array times = {nanoseconds([&] {
                                      edit(scene, trial, batch, places, std::span(chosen).first(moving));
                                      scene.optimize();
                                      scene.cull(frustum, lists[0]);
                                  }),
                                  nanoseconds([&] {
                                      for (std::size_t i = 0; i < moving; ++i) boxes[chosen[i]] = places[i];
                                      cull(frustum, boxes, lists[1]);
                                  })};
        for (std::size_t i = 0; i < moving; ++i) handles[chosen[i]] = batch[i];
        for (std::size_t i = 0; i < 2 && frame >= 60; ++i) totals[i] += times[i];
    }
    expect_alike(lists[0], lists[1], "the flat scan");
    return figure(totals[0] / totals[1]) + "x";
}

void stretch(Box& box, std::size_t axis, double length) {
    box.max.*std::array{&Vec3::x, &Vec3::y, &Vec3::z}[axis] += static_cast<float>(length);
}

} // namespace

void awkward_scenes() {
    const std::vector<Trial> trials = {
        {.name = "At rest, between flat scans that empty the cache"},
        {"Long thin boxes", [](Box& box, Random& random) { stretch(box, random.below(3), 50); }},
        {"Sizes from 0.0001 to 100",
         [](Box& box, Random& random) {
             box.max = box.min;
             const double size = std::pow(10, random.uniform(-4, 2));
             for (std::size_t axis = 0; axis < 3; ++axis) stretch(box, axis, size);
         }},
        {"One in a hundred huge, infinite or NaN",
         [](Box& box, Random& random) {
             if (random.below(100) == 0)
                 stretch(box, random.below(3), std::array<double, 3>{1e20, infinity, NAN}[random.below(3)]);
         }},
        {.name = "Everything visible", .eye = Eye::sees_all},
        {.name = "Nothing visible", .eye = Eye::sees_nothing},
        {.name = "A camera that jumps", .eye = Eye::jumping},
        {.name = "A tenth teleport", .moving = 0.1},
        {.name = "A tenth teleport, one call each", .moving = 0.1, .one_at_a_time = true},
        {.name = "All teleport, one call each", .moving = 1, .one_at_a_time = true},
        {.name = "All teleport, in a new order each frame", .moving = 1, .who = Who::the_same_shuffled},
        {.name = "Another hundredth each frame", .moving = 0.01, .who = Who::others},
        {.name = "Another tenth each frame", .moving = 0.1, .who = Who::others},
        {.name = "A hundredth removed and added each frame", .moving = 0.01, .who = Who::replaced},
        {.name = "A tenth removed and added each frame", .moving = 0.1, .who = Who::replaced},
        {.name = "The same, one call each", .moving = 0.1, .who = Who::replaced, .one_at_a_time = true},
    };
    heading("Awkward scenes: a frame's time over that of writing an array and scanning it", {"World", "10k", "1M"});
    for (const Trial& trial : trials) row({trial.name, run(trial, 10000), run(trial, 1000000)});
}

} // namespace frusta::bench
