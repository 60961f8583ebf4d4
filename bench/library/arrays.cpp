// Plain culling of arrays, against peers and against only reading the data.
#include "harness.hpp"
#include "peers.hpp"
#include "worlds/cloud.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace frusta::bench {
namespace {

using Peer = Kept (Peers::*)(Compaction);

struct Times {
    double structs, columns, filament, loop, reading;
};

Times time_kind(const Frustum& frustum, Peers& peers, const Bounds& structs, const Bounds& columns,
                const std::vector<Peer>& others, const Job& read) {
    IndexList list;
    std::vector<Job> jobs = {[&] { cull(frustum, structs, list); }, [&] { cull(frustum, columns, list); }, read};
    for (const Peer peer : others) {
        for (const Compaction compaction : {Compaction::branchless, Compaction::skipping}) {
            jobs[compaction == Compaction::skipping ? 1 : 0]();
            expect_alike(list, (peers.*peer)(compaction), "a peer");
            jobs.emplace_back([&peers, peer, compaction] { (peers.*peer)(compaction); });
        }
    }
    std::vector<double> times = race(jobs);
    for (double& time : times) time /= static_cast<double>(structs.count);
    return {times[0], times[1], std::min(times[3], times[4]), *std::min_element(times.begin() + 5, times.end()),
            times[2]};
}

void print(const std::string& label, std::size_t count, const Times& t) {
    const double filament_goal = instruction_set() == InstructionSet::avx512 ? 5 : 3;
    std::vector<std::string> cells = {label};
    for (const double ours : {t.structs, t.columns}) {
        const bool large = count > 1000000;
        cells.insert(cells.end(), {figure(ours),
                                   large ? figure(t.filament / ours) + "x" : at_least(t.filament / ours, filament_goal),
                                   large ? figure(t.loop / ours) + "x" : at_least(t.loop / ours, 2),
                                   large ? at_most(ours / t.reading, 1.2) : figure(ours / t.reading) + "x"});
    }
    row(cells);
}

std::array<float, 16> turned_and_placed(float angle, Vec3 position) {
    return {std::cos(angle), 0, -std::sin(angle), 0, 0,          1,          0,          0,
            std::sin(angle), 0, std::cos(angle),  0, position.x, position.y, position.z, 1};
}

void instance_rows(std::size_t count) {
    const std::vector<Box> world = worlds::cloud(count);
    const Frustum frustum = Frustum::from_camera(worlds::cloud_camera(0.1, world));
    const std::vector<Box> boxes(count, {{-0.5F, 0, -0.5F}, {0.5F, 1, 0.5F}});
    const std::vector<Sphere> spheres = worlds::spheres_around(boxes);
    std::vector<std::array<float, 16>> full;
    std::vector<std::array<float, 12>> rows(count);
    for (const Box& box : world) {
        full.push_back(turned_and_placed(box.min.x, box.min));
        for (std::size_t k = 0; k < 12; ++k) rows[full.size() - 1][k] = full.back()[k % 4 * 4 + k / 4];
    }
    std::vector<std::string> cells = {count_name(count)};
    const auto time = [&](const auto& local, const auto& matrices, MatrixLayout layout) {
        IndexList list;
        const auto times = race({[&] {
                                     cull(frustum, instances(local, {matrices, layout}), list);
                                 },
                                 [&] { read_all(local, matrices); }});
        std::vector<std::uint32_t> expected;
        for (std::uint32_t i = 0; i < count; ++i)
            if (frustum.intersects(transformed(local[i], full[i]))) expected.push_back(i);
        expect_alike(list, expected, "transformed()");
        cells.push_back(figure(times[0] / static_cast<double>(count)) + " ns, " + at_most(times[0] / times[1], 1.5));
    };
    time(spheres, full, MatrixLayout::columns_4x4);
    time(spheres, rows, MatrixLayout::rows_3x4);
    time(boxes, full, MatrixLayout::columns_4x4);
    time(boxes, rows, MatrixLayout::rows_3x4);
    row(cells);
}

} // namespace

void arrays() {
    heading(
        "Arrays: nanoseconds an object, times faster than peers, and time over only reading",
        {"Work", "Plain array", "Filament", "GCC's loop", "Reading", "Columns", "Filament", "GCC's loop", "Reading"});
    for (const std::size_t count : {1000, 30000, 1000000, 16000000}) {
        for (const bool clustered : {false, true}) {
            std::vector<Box> boxes = worlds::cloud(count);
            if (clustered) worlds::cluster(boxes);
            const Layouts world(std::move(boxes));
            for (const int percent : {1, 10, 90}) {
                const Frustum frustum = Frustum::from_camera(worlds::cloud_camera(percent / 100.0, world.boxes));
                Peers peers(world, frustum);
                const Times spheres =
                    time_kind(frustum, peers, world.spheres, world.spheres_in_columns(),
                              {&Peers::filament_spheres, &Peers::vectorised_spheres}, [&] { read_all(world.spheres); });
                const Times box_times = time_kind(
                    frustum, peers, world.boxes, world.boxes_in_columns(),
                    {&Peers::filament_boxes, &Peers::vectorised_centered_boxes, &Peers::vectorised_corner_boxes},
                    [&] { read_all(world.boxes); });
                const auto label = [&](const char* kind) {
                    return fmt::format("{} {}, {}, {}%", count_name(count), kind, clustered ? "clustered" : "shuffled",
                                       percent);
                };
                print(label("spheres"), count, spheres);
                print(label("boxes"), count, box_times);
                if (count != 1000000 || clustered || percent != 10) continue;
                chart("1M spheres, against the best loop GCC vectorises", spheres.loop / spheres.structs);
                chart("1M boxes, against the best loop GCC vectorises", box_times.loop / box_times.structs);
                chart("1M spheres, against Filament", spheres.filament / spheres.structs);
                chart("1M boxes, against Filament", box_times.filament / box_times.structs);
            }
        }
    }
}

void instances_and_single_tests() {
    heading("Local bounds with matrices, a tenth kept: time an object, and over only reading",
            {"Objects", "Spheres, 4x4", "Spheres, 3x4", "Boxes, 4x4", "Boxes, 3x4"});
    for (const std::size_t count : {1000, 30000, 1000000, 16000000}) instance_rows(count);

    heading("Against loops that test one bound at a time: a million, shuffled, a tenth kept",
            {"Work", "frusta, ns", "Peer, ns", "Ratio"});
    const Layouts world(worlds::cloud(1000000));
    const Frustum frustum = Frustum::from_camera(worlds::cloud_camera(0.1, world.boxes));
    Peers peers(world, frustum);
    IndexList list;
    const auto compare = [&](const char* label, Kept (Peers::*peer)(), double goal, const Job& ours) {
        const auto times = race({ours, [&] { (peers.*peer)(); }});
        expect_alike(list, (peers.*peer)(), label);
        row({label, figure(times[0] / 1e6), figure(times[1] / 1e6), at_least(times[1] / times[0], goal)});
        chart(label, times[1] / times[0]);
    };
    compare("One box at a time, against cglm", &Peers::cglm_boxes, 3, [&] {
        list.overwrite(world.boxes.size(), [&](std::uint32_t* indices) {
            std::size_t kept = 0;
            for (std::uint32_t i = 0; i < world.boxes.size(); ++i)
                if (frustum.intersects(world.boxes[i])) indices[kept++] = i;
            return kept;
        });
    });
    compare("1M spheres, against the tutorial loop", &Peers::tutorial_spheres, 40,
            [&] { cull(frustum, world.spheres, list); });
}

} // namespace frusta::bench
