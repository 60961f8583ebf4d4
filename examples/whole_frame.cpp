// Culls a city of a million boxes for all the views of a frame, in one call.
#include "whole_frame.hpp"

#include "worlds/city.hpp"

#include <cstdio>

int main() {
    const frusta::worlds::City city = frusta::worlds::city(1000000);
    frusta::Scene scene;
    for (std::uint32_t id = 0; id < city.boxes.size(); ++id) scene.add(city.boxes[id], id);
    scene.optimize(example::on_tbb);

    std::array<frusta::IndexList, example::view_count> lists;
    const frusta::CullResult result = scene.cull(example::views_of_frame(city.camera), lists, example::on_tbb);

    const std::array names = {"camera", "cascade 1", "cascade 2", "cascade 3", "cascade 4", "lamp 1", "lamp 2"};
    for (std::size_t view = 0; view < lists.size(); ++view)
        std::printf("%-10s %7zu objects\n", names[view], lists[view].size());
    return result.status == frusta::Status::ok && result.visible > 0 ? 0 : 1;
}
