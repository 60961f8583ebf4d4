// Meshlets, against the loop that meshoptimizer documents.
#include "worlds/meshlets.hpp"

#include "harness.hpp"
#include "peers.hpp"

#include <fmt/format.h>

#include <cmath>

namespace frusta::bench {
namespace {

void compare(const worlds::MeshletMesh& mesh, const char* name, double distance, double field_of_view) {
    // The instances are turned, so that the branches of the loop do not repeat.
    constexpr std::size_t count = 64;
    std::vector<std::array<float, 16>> matrices;
    for (std::size_t i = 0; i < count; ++i) {
        const float sine = 2 * std::sin(static_cast<float>(i));
        const float cosine = 2 * std::cos(static_cast<float>(i));
        matrices.push_back({cosine, sine, 0, 0, 0, 0, 2, 0, sine, -cosine, 0, 0, 5, 6, 7, 1});
    }
    const Vec3 eye = {5, 6, 7 + 2 * static_cast<float>(distance)};
    const Frustum view =
        Frustum::from_camera({{eye.x, eye.y, eye.z}, {0, 0, -1}, {0, 1, 0}, field_of_view, 16.0 / 9, 0.1, 100});
    const Planes planes = planes_of(view);
    const Meshlets prepared(mesh.bounds);
    IndexList list;
    std::vector<std::uint32_t> room(mesh.bounds.size());
    const auto loop = [&](bool branchless) {
        for (const auto& world : matrices) keep(meshlet_loop(planes, eye, mesh.bounds, world, room, branchless).size());
    };
    const auto times = race({[&] {
                                 for (const auto& world : matrices) prepared.cull(view, world, list);
                             },
                             [&] { loop(false); }, [&] { loop(true); }});
    for (const bool branchless : {false, true}) {
        const Kept theirs = meshlet_loop(planes, eye, mesh.bounds, matrices.back(), room, branchless);
        expect(std::ranges::includes(list, theirs) && list.size() <= theirs.size() + theirs.size() / 100 + 2,
               "frusta and the loop keep other meshlets");
    }
    const auto all = static_cast<double>(count * mesh.bounds.size());
    row({std::to_string(mesh.bounds.size()), name, fmt::format("{}%", 100 * list.size() / mesh.bounds.size()),
         figure(times[0] / all), at_least(std::min(times[1], times[2]) / times[0], 5)});
}

} // namespace

void meshlets() {
    heading("Meshlets of an instance", {"Meshlets", "View", "Kept", "Nanoseconds each", "meshoptimizer's loop"});
    for (const std::size_t count : {100, 2000, 40000}) {
        const worlds::MeshletMesh mesh = worlds::lumpy_ball(count);
        compare(mesh, "All of it", 4, 1);
        compare(mesh, "A part", 2, 0.5);
    }
}

} // namespace frusta::bench
