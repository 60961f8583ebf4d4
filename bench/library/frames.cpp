// The options of a frame, against plain culling.
#include "examples/city_world.hpp"
#include "harness.hpp"
#include "worlds/city.hpp"
#include "worlds/cloud.hpp"
#include "worlds/random.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <cmath>

namespace frusta::bench {
namespace {

void many_views(bool clustered) {
    std::vector<Box> boxes = worlds::cloud(16000000);
    if (clustered) worlds::cluster(boxes);
    const std::vector<Sphere> spheres = worlds::spheres_around(boxes);
    Camera camera = worlds::cloud_camera(0.1, boxes);
    std::array<Frustum, 8> views;
    for (std::size_t i = 0; i < views.size(); ++i) {
        camera.direction = {std::sin(static_cast<double>(i)), 0.3, std::cos(static_cast<double>(i))};
        views[i] = Frustum::from_camera(camera);
    }
    std::array<IndexList, 8> together;
    std::array<IndexList, 8> apart;
    const auto times = race({[&] { cull(views, spheres, together); },
                             [&] {
                                 for (std::size_t i = 0; i < views.size(); ++i) cull(views[i], spheres, apart[i]);
                             }});
    for (std::size_t i = 0; i < views.size(); ++i) expect_alike(together[i], apart[i], "a pass of its own");
    row({clustered ? "8 views in one pass, 16M spheres, clustered" : "8 views in one pass, 16M spheres, shuffled",
         figure(times[0] / 1e3), at_least(times[1] / times[0], 2) + " as fast as eight passes"});
}

// Compares a cull with rules to a plain one, and checks it against explain().
template <class Bound>
void with_rules(const char* label, const View& view, const std::vector<Bound>& bounds,
                const std::vector<std::uint32_t>& layers, double limit) {
    IndexList list;
    const auto times =
        race({[&] { cull(view.frustum, bounds, list); }, [&] { cull(view, bounds, list, {.layers = layers}); }});
    std::vector<std::uint32_t> expected;
    for (std::uint32_t i = 0; i < bounds.size(); ++i)
        if (explain(view.frustum, bounds[i], view.rules, layers[i]).reason == Verdict::Reason::kept)
            expected.push_back(i);
    expect_alike(list, expected, "explain()");
    row({label, figure(times[1] / 1e3), at_most(times[1] / times[0], limit) + " of plain culling"});
}

void making_volumes(const Camera& camera) {
    const std::vector<Box> boxes = worlds::cloud(1000);
    const Frustum frustum = Frustum::from_camera(camera);
    const Frustum small_view = Frustum::from_camera(worlds::cloud_camera(0.1, boxes));
    const std::array<float, 16> matrix = {0.8F, 0.2F,  0.5F,    0.5F,  0, 1.6F, -0.3F, -0.3F,
                                          0.5F, -0.4F, -0.801F, -0.8F, 3, 4,    4.5F,  5};
    IndexList list;
    const auto times = race({[&] { cull(small_view, boxes, list); },
                             [&] { keep(Frustum::from_matrix(matrix, Depth::zero_to_one).valid()); },
                             [&] {
                                 keep(frustum.shadow_casters(DirectionalLight{{0.3F, -1, 0.2F}}).valid());
                             },
                             [&] {
                                 keep(frustum.shadow_casters(PointLight{{30, 200, 20}}).valid());
                             }});
    const std::array labels = {"", "Making a frustum", "Making the sun's shadow volume",
                               "Making a lamp's shadow volume"};
    for (std::size_t i = 1; i < labels.size(); ++i)
        row({labels[i], figure(times[i] / 1e3), at_most(times[i] / times[0], 1) + " of culling 1,000 boxes"});
}

void whole_frame() {
    const worlds::City city = worlds::city(1000000);
    example::World world = example::world_of(city);
    example::Frame frame;
    const double time = race({[&] { frame.cull(world, city.on_foot, example::pointer_of(city.on_foot)); }})[0];
    IndexList expected;
    cull(View{Frustum::from_camera(city.on_foot), {.occlusion = &frame.occlusion}}, city.boxes, expected);
    expect_alike(frame.draws.ids(), expected, "the flat scan");
    row({"The whole frame of the example: occlusion, a draw list, 4 cascades, 64 lamps and a pick", figure(time / 1e3),
         ""});
}

} // namespace

void frames() {
    heading("A frame's options, a tenth in view", {"Work", "Microseconds", "Ratio"});
    for (const bool clustered : {false, true}) many_views(clustered);

    const std::vector<Box> boxes = worlds::cloud(1000000);
    const Camera camera = worlds::cloud_camera(0.1, boxes);
    const Frustum frustum = Frustum::from_camera(camera);
    worlds::Random random(1);
    std::vector<std::uint32_t> layers(boxes.size());
    for (std::uint32_t& mask : layers) mask = 1U << random.below(4);
    std::vector<std::uint8_t> levels(boxes.size());
    const std::array thresholds = {60.0F, 20.0F, 10.0F};
    const View detailed = {frustum, {.layers = 7, .viewport_height = 1080, .lod = {thresholds, levels}}};
    with_rules("Layers and level of detail, 1M spheres", detailed, worlds::spheres_around(boxes), layers, 1.5);
    with_rules("Layers and level of detail, 1M boxes", detailed, boxes, layers, 1.5);
    with_rules("The exact test, 1M boxes", {frustum, {.exact = true}}, boxes, layers, 1.3);

    const auto on_tbb = [](std::uint32_t count, Task task) { tbb::parallel_for(0U, count, task); };
    IndexList alone;
    IndexList together;
    const auto times =
        race({[&] { cull(frustum, boxes, alone); }, [&] { cull(frustum, boxes, together, {.parallel = on_tbb}); }});
    expect_alike(together, alone, "one thread");
    row({"1M boxes on oneTBB's threads", figure(times[1] / 1e3),
         at_least(times[0] / times[1], 1.7) + " as fast as one thread"});

    making_volumes(camera);
    whole_frame();
}

} // namespace frusta::bench
