// Culls one frame of a walk through a city of a million boxes, and prints what there is to draw.
#include "city_world.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <bit>
#include <cstdio>

int main() {
    const frusta::worlds::City city = frusta::worlds::city(1000000);
    example::World world = example::world_of(city);

    // All that frusta needs to use a job system's threads.
    const auto on_tbb = [](std::uint32_t count, frusta::Task task) { tbb::parallel_for(0U, count, task); };
    example::Frame frame;
    frame.cull(world, city.on_foot, example::pointer_of(city.on_foot), on_tbb);

    for (const frusta::DrawRange& range : frame.draws.ranges())
        std::printf("mesh %2u at level %u: %4u instances, from %.0f m on\n", range.key, range.level, range.count,
                    static_cast<double>(frame.draws.distances()[range.first]));
    for (const frusta::IndexList& cascade : frame.cascades) std::printf("a cascade: %zu casters\n", cascade.size());
    int lamp_draws = 0;
    for (const frusta::DrawList& lamp : frame.lamps)
        for (const std::uint8_t faces : lamp.faces()) lamp_draws += std::popcount(faces);
    std::printf("%zu lamps: %d draws into cube faces\n", frame.lamps.size(), lamp_draws);
    if (frame.picked)
        std::printf("picked object %u at %.1f m\n", frame.picked->id, static_cast<double>(frame.picked->distance));
    return !frame.draws.empty() && lamp_draws > 0 && frame.picked ? 0 : 1;
}
