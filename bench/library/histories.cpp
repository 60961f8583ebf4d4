// What a scene costs after the histories that are hardest on it.
#include "harness.hpp"
#include "loaded.hpp"
#include "worlds/city.hpp"
#include "worlds/cloud.hpp"
#include "worlds/random.hpp"

#include <fmt/format.h>

#include <numeric>

namespace frusta::bench {
namespace {

constexpr std::size_t million = 1000000;

void streaming(const worlds::City& city, double percent) {
    const auto tile = static_cast<std::size_t>(percent / 100 * million);
    std::vector<Box> boxes = city.boxes;
    worlds::cluster_on_the_ground(boxes, tile);
    Loaded loaded(boxes);
    const std::vector<std::uint32_t> ids = some_of(million, million);
    const Frustum view = Frustum::from_camera(city.camera);
    worlds::Random random(1);
    IndexList list;
    std::vector<double> edits;
    for (int frame = 0; frame < 500; ++frame) {
        const std::size_t first = random.below(million / tile) * tile;
        const auto handles = std::span(loaded.handles).subspan(first, tile);
        edits.push_back(nanoseconds([&] {
            loaded.scene.remove(handles);
            loaded.scene.add(std::span(boxes).subspan(first, tile), std::span(ids).subspan(first, tile), handles);
            loaded.scene.optimize();
        }));
    }
    IndexList flat;
    const auto times = race({[&] { loaded.scene.cull(view, list); }, [&] { cull(view, boxes, flat); }});
    expect_alike(list, flat, "the flat scan");
    row({fmt::format("A query while a tile of {}% is replaced in each frame, which takes {} ms", percent,
                     figure(median(edits) / 1e6)),
         figure(times[0] / 1e3), at_least(times[1] / times[0], 8) + " the flat scan"});
}

void all_moving(const worlds::City& city, const char* name, std::size_t first_moving, bool shuffled) {
    Loaded loaded(city.boxes);
    Walkers few(loaded, city.boxes, some_of(million, first_moving));
    for (int frame = 0; frame < 60; ++frame) few.step(loaded.scene);
    std::vector<std::uint32_t> order = some_of(million, million);
    worlds::Random random(1);
    for (std::size_t i = million; i > 1 && shuffled; --i) std::swap(order[i - 1], order[random.below(i)]);
    Walkers all(loaded, city.boxes, order);
    for (int frame = 0; frame < 60; ++frame) all.step(loaded.scene);
    const Frustum view = Frustum::from_camera(city.camera);
    std::vector<Box> array(million);
    std::array<IndexList, 2> lists;
    const auto times = race({[&] {
                                 all.step(loaded.scene);
                                 loaded.scene.cull(view, lists[0]);
                             },
                             [&] {
                                 std::swap(all.places[0], all.places[1]);
                                 std::ranges::copy(all.places[0], array.begin());
                                 cull(view, array, lists[1]);
                             }});
    std::vector<std::uint32_t> expected;
    for (const std::uint32_t i : lists[1]) expected.push_back(order[i]);
    expect_alike(lists[0], expected, "the flat scan");
    row({name, figure(times[0] / 1e3), at_most(times[0] / times[1], 1.25) + " of an array in that order"});
}

void shrinking() {
    const std::vector<Box> boxes = worlds::cloud(10 * million);
    Loaded loaded(boxes);
    loaded.scene.remove(std::span(loaded.handles).subspan(1000));
    for (int frame = 0; frame < 60; ++frame) loaded.scene.optimize();
    const Loaded fresh{std::span(boxes).first(1000)};
    const Frustum view = Frustum::from_camera(worlds::cloud_camera(0.1, boxes));
    std::array<IndexList, 2> lists;
    const auto times = race({[&] { loaded.scene.cull(view, lists[0]); }, [&] { fresh.scene.cull(view, lists[1]); }});
    expect_alike(lists[0], lists[1], "a fresh build");
    const std::size_t held = loaded.scene.stats().bytes;
    loaded.scene.shrink_to_fit();
    row({fmt::format("A query 60 frames after 10M shrank to 1k; `shrink_to_fit()` turns {} MB into {} MB",
                     held / million, figure(static_cast<double>(loaded.scene.stats().bytes) / million)),
         figure(times[0] / 1e3), at_most(times[0] / times[1], 2) + " of a fresh build's"});
}

void arrival(const worlds::City& city) {
    std::array<double, 2> worst = {};
    int frames = 0;
    for (std::size_t spread = 0; spread < 2; ++spread) {
        Loaded loaded{std::span(city.boxes).first(million * 3 / 4)};
        for (auto id = static_cast<std::uint32_t>(loaded.scene.size()); id < million; ++id)
            loaded.scene.add(city.boxes[id], id);
        for (frames = 0; loaded.scene.stats().moving != 0; ++frames)
            worst[spread] = std::max(
                worst[spread], nanoseconds([&] { loaded.scene.optimize({}, spread == 0 ? max_objects : 20000); }));
    }
    row({fmt::format("The worst of the {} frames in which a quarter arrives, with a budget of 20,000", frames),
         figure(worst[1] / 1e3), figure(worst[1] / worst[0]) + "x of all at once"});
}

void exact_rule(const char* name, const Frustum& view, Vec3 size) {
    std::vector<Box> boxes = worlds::cloud(million);
    for (auto& [low, high] : boxes) {
        const Vec3 center = {5 * low.x, 5 * low.y, 5 * low.z};
        low = {center.x - size.x / 2, center.y - size.y / 2, center.z - size.z / 2};
        high = {center.x + size.x / 2, center.y + size.y / 2, center.z + size.z / 2};
    }
    IndexList list;
    const auto times = race({[&] { cull(view, boxes, list); },
                             [&] {
                                 cull(View{view, {.exact = true}}, boxes, list);
                             }});
    std::vector<std::uint32_t> expected;
    for (std::uint32_t i = 0; i < million; ++i)
        if (view.intersects_exact(boxes[i])) expected.push_back(i);
    expect_alike(list, expected, "intersects_exact()");
    row({name, figure(times[1] / 1e3), at_most(times[1] / times[0], 10) + " of plain culling"});
}

} // namespace

void histories() {
    heading("Hard histories and shapes, a million boxes", {"Work", "Microseconds", "Ratio"});
    const worlds::City city = worlds::city(million);
    for (const double percent : {0.5, 1.0, 2.0}) streaming(city, percent);
    all_moving(city, "All move, after a tenth did", million / 10, false);
    all_moving(city, "All move in a shuffled order, after they moved in the order of adding", million, true);
    shrinking();
    arrival(city);
    const Frustum view = Frustum::from_camera({{}, {0.48, -0.36, -0.8}, {0, 1, 0}, 1.05, 16.0 / 9, 0.5, 800});
    exact_rule("The exact rule on poles 100,000 tall", view, {1, 100000, 1});
    exact_rule("The exact rule on boxes of size 500, against a cascade",
               view.slice(50, 200).shadow_casters(DirectionalLight{{0.3F, -1, 0.2F}}), {500, 500, 500});
}

} // namespace frusta::bench
