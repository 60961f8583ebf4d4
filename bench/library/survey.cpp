// Everything else that a user can call, against the time to only read its data.
#include "harness.hpp"
#include "peers.hpp"
#include "worlds/cloud.hpp"
#include "worlds/random.hpp"

namespace frusta::bench {
namespace {

constexpr std::array<float, 16> turn = {0.6F, 0, -0.8F, 0, 0, 1, 0, 0, 0.8F, 0, 0.6F, 0, 1, 2, 3, 1};

void single_calls() {
    heading("Single calls, a tenth in view", {"Call", "Sphere, ns", "Box, ns", "Oriented box, ns"});
    const std::vector<Box> boxes = worlds::cloud(30000);
    const std::vector<Sphere> spheres = worlds::spheres_around(boxes);
    std::vector<OrientedBox> oriented;
    oriented.reserve(spheres.size());
    for (const Sphere& sphere : spheres)
        oriented.push_back({sphere.center, {Vec3{0.3F, 0.4F, 0}, {-0.4F, 0.3F, 0}, {0, 0, 0.5F}}});
    const Frustum frustum = Frustum::from_camera(worlds::cloud_camera(0.1, boxes));
    const auto time = [&](const char* label, auto call) {
        const auto each = [&call](const auto& bounds) -> Job {
            return [&] {
                for (const auto& bound : bounds) keep(call(bound));
            };
        };
        std::vector<std::string> cells = {label};
        for (const double total : race({each(spheres), each(boxes), each(oriented)}))
            cells.push_back(figure(total / static_cast<double>(boxes.size())));
        row(cells);
    };
    time("intersects", [&](const auto& bound) { return frustum.intersects(bound); });
    time("classify", [&](const auto& bound) { return frustum.classify(bound); });
    time("intersects_exact", [&](const auto& bound) { return frustum.intersects_exact(bound); });
}

void bounds_calls() {
    heading("Calls on bounds", {"Call", "Nanoseconds", "Over cglm's time"});
    const std::vector<Box> boxes = worlds::cloud(1000);
    const std::vector<Sphere> spheres = worlds::spheres_around(boxes);
    const std::vector<std::array<float, 16>> matrices(boxes.size(), turn);
    std::vector<Box> ours(boxes.size());
    std::vector<Box> theirs(boxes.size());
    const auto time = [&](const char* label, auto call, const Job& peer = {}) {
        std::vector<Job> jobs = {[&] {
            for (std::size_t i = 0; i < boxes.size(); ++i) call(i);
        }};
        if (peer) jobs.push_back(peer);
        const auto times = race(jobs);
        if (peer) expect_close(ours, theirs, label);
        row({label, figure(times[0] / static_cast<double>(boxes.size())),
             peer ? figure(times[0] / times[1]) + "x" : ""});
    };
    time(
        "transformed, a box", [&](std::size_t i) { ours[i] = transformed(boxes[i], matrices[i]); },
        [&] { cglm_transform(boxes, matrices, theirs); });
    time("transformed, a sphere", [&](std::size_t i) { keep(transformed(spheres[i], matrices[i]).radius); });
    const OrientedBox oriented = {{1, 2, 3}, {Vec3{0.3F, 0.4F, 0}, {-0.4F, 0.3F, 0}, {0, 0, 0.5F}}};
    time("transformed, an oriented box", [&](std::size_t i) { keep(transformed(oriented, matrices[i]).center.x); });
    time(
        "merged, boxes", [&](std::size_t i) { ours[i] = merged(boxes[i], boxes[0]); },
        [&] { cglm_merge(boxes, boxes[0], theirs); });
    time("merged, spheres", [&](std::size_t i) { keep(merged(spheres[i], spheres[0]).radius); });
    time("bounding_box of a sphere", [&](std::size_t i) { ours[i] = bounding_box(spheres[i]); });

    SkinBounds skin;
    time("SkinBounds::add, a vertex on four joints", [&](std::size_t i) {
        const auto joint = [i](std::size_t k) {
            return Influence{static_cast<std::uint16_t>((i / 16 + k) % 64), 0.25F};
        };
        skin.add(boxes[i].min, std::array{joint(0), joint(1), joint(2), joint(3)});
    });
    time("SkinBounds::posed, 64 joints", [&](std::size_t i) { ours[i] = skin.posed(matrices); });
    const std::vector<float> weights(8, 0.1F);
    time("morphed, 8 targets", [&](std::size_t i) { ours[i] = morphed(boxes[i], std::span(boxes).first(8), weights); });
    const Frustum frustum = Frustum::from_camera(worlds::cloud_camera(0.1, boxes));
    time("explain", [&](std::size_t i) { keep(explain(frustum, boxes[i], {.max_distance = 10}).reason); });
}

void volumes() {
    heading("Making volumes", {"Call", "Microseconds"});
    const Camera camera = {.position = {1, 2, 3},
                           .direction = {0.2, -0.1, -1},
                           .vertical_fov = 1,
                           .aspect = 1.5,
                           .near_distance = 0.1,
                           .far_distance = 100};
    const Frustum frustum = Frustum::from_camera(camera);
    const Frustum other_eye = frustum.relative_to({0.06, 0, 0});
    const std::array<float, 16> lens = {1, 0, 0, 0, 0, 1.5F, 0, 0, 0, 0, -1.001F, -1, 0, 0, -0.1F, 0};
    const std::array<Vec3, 4> door = {{{0, 0, -10}, {2, 0, -10}, {2, 3, -10}, {0, 3, -10}}};
    const auto time = [](const char* label, auto make) {
        row({label, figure(race({[&] { keep(make().valid()); }})[0] / 1e3)});
    };
    time("from_matrices", [&] { return Frustum::from_matrices(turn, lens, Depth::zero_to_one); });
    time("from_camera", [&] { return Frustum::from_camera(camera); });
    time("relative_to", [&] { return frustum.relative_to({1e4, 0, 0}); });
    time("widened", [&] { return frustum.widened(1); });
    time("slice", [&] { return frustum.slice(10, 20); });
    time("through", [&] { return frustum.through(door); });
    time("shadow_casters of a spot light", [&] {
        return frustum.shadow_casters(SpotLight{{0, 20, -30}, {0, -1, 0}, 0.5F, 40});
    });
    time("enclosing", [&] { return Frustum::enclosing(frustum, other_eye); });
}

// Adds one cell to each row of the table of batches.
using Cells = std::vector<std::vector<std::string>>;

void batches_of(std::size_t count, Cells& rows) {
    const Layouts world(worlds::cloud(count));
    const Frustum frustum = Frustum::from_camera(worlds::cloud_camera(0.1, world.boxes));
    struct Entity {
        Box box;
        std::array<float, 10> rest;
    };
    std::vector<Entity> entities(count);
    std::vector<CenteredBox> centered(count);
    std::vector<Box> with_gaps = world.boxes;
    for (std::size_t i = 0; i < count; ++i) {
        entities[i].box = world.boxes[i];
        centered[i] = {world.centers[i], world.half_extents[i]};
        if (i % 10 == 0) with_gaps[i] = Box::empty();
    }
    std::vector<std::uint32_t> memory(count);
    std::vector<std::uint64_t> words(count / 64 + 1);
    IndexBuffer buffer = {memory};
    IndexList list;

    std::size_t next_row = 0;
    const auto time = [&](const char* label, const auto& data, const Job& job) {
        const auto times = race({job, [&] { read_all(data); }});
        if (next_row == rows.size()) rows.push_back({label});
        rows[next_row++].push_back(figure(times[0] / static_cast<double>(count)) +
                                   (count >= 1000 ? " (" + figure(times[0] / times[1]) + "x)" : ""));
    };
    const auto time_view = [&](const char* label, const View& view) {
        time(label, world.boxes, [&] { cull(view, world.boxes, list); });
    };
    time("Spheres", world.spheres, [&] { cull(frustum, world.spheres, list); });
    time("Points", world.centers, [&] { cull(frustum, world.centers, list); });
    std::vector<DVec3> surveyed;
    for (const auto [x, y, z] : world.centers) surveyed.push_back({x, y, z});
    time("Points in double", surveyed, [&] { cull(frustum, surveyed, list); });
    time("Boxes", world.boxes, [&] { cull(frustum, world.boxes, list); });
    time("Centred boxes", centered, [&] { cull(frustum, centered, list); });
    time("Boxes in 64-byte structs", entities, [&] { cull(frustum, strided(entities, &Entity::box), list); });
    time("Boxes, a tenth of them empty", with_gaps, [&] { cull(frustum, with_gaps, list); });
    time("Boxes to a buffer", world.boxes, [&] { cull(frustum, world.boxes, buffer); });
    time("Boxes to a bit mask", world.boxes, [&] { cull(frustum, world.boxes, BitMask{words}); });
    time("Boxes to view masks", world.boxes, [&] { cull(frustum, world.boxes, ViewMasks{memory}); });
    time_view("Boxes with distance and size limits",
              {frustum, {.max_distance = 150, .viewport_height = 1080, .min_pixels = 2}});
    time_view("Boxes, the sun's casters", {frustum.shadow_casters(DirectionalLight{{0.3F, -1, 0.2F}})});
    time_view("Boxes, one tilted half-space", {Frustum::from_planes(std::array{Plane{{1, 1, 1}, 0}})});
    time("bounding_box of points", world.centers, [&] { keep(bounding_box(world.centers).min.x); });
    time("radius_about_origin", world.centers, [&] { keep(radius_about_origin(world.centers)); });
    time("bounding_sphere", world.centers, [&] { keep(bounding_sphere(world.centers).radius); });

    // Two frames of ids in no order, a twentieth of which differ.
    for (const auto& [label, spacing] :
         {std::pair("VisibilityTracker, a tenth of the ids in view", 10), {"VisibilityTracker, hashes as ids", 0}}) {
        worlds::Random random(1);
        std::array<std::vector<std::uint32_t>, 2> frames;
        for (std::size_t i = 0; i < count; ++i) {
            frames[0].push_back(static_cast<std::uint32_t>(random.below(spacing == 0 ? UINT32_MAX : spacing * count)));
            frames[1].push_back(frames[0].back() + (i % 20 == 0 ? 1 : 0));
        }
        VisibilityTracker tracker;
        std::size_t frame = 0;
        time(label, frames[0], [&] { tracker.update(frames[++frame % 2]); });
    }
}

} // namespace

void survey() {
    single_calls();
    bounds_calls();
    volumes();
    Cells rows;
    std::vector<std::string> columns = {"Work"};
    for (const std::size_t count : {10, 100, 1000, 100000, 16000000}) {
        columns.push_back(count_name(count));
        batches_of(count, rows);
    }
    heading("Batches: nanoseconds an element, and time over only reading", columns);
    for (const auto& cells : rows) row(cells);
}

} // namespace frusta::bench
