// Times frusta::vulkan beside the usual shaders, by timestamp queries. It needs no files.
#include "bench.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace host = frusta::vulkan::host;

std::vector<double> host::race(const Gpu& gpu, const std::vector<std::function<double()>>& jobs) {
    // The first half of the rounds lets the clocks settle.
    const std::size_t rounds = gpu.is_software() ? 1 : 200;
    std::vector<std::vector<double>> times(jobs.size(), std::vector<double>(rounds));
    for (std::size_t round = 0; round < 2 * rounds; ++round)
        for (std::size_t i = 0; i < jobs.size(); ++i) times[i][round % rounds] = jobs[i]();
    std::vector<double> medians;
    for (std::vector<double>& all : times) {
        std::ranges::sort(all);
        medians.push_back(all[rounds / 2]);
    }
    return medians;
}

int main(int argc, char** argv) try {
    char* end = nullptr;
    const std::size_t objects = argc > 1 ? std::strtoull(argv[1], &end, 10) : 16'000'000;
    if (argc > 2 || (end != nullptr && *end != 0) || objects == 0 || objects > 32'000'000)
        throw std::runtime_error("the only argument is the number of spheres, from 1 to 32000000");
    host::Gpu gpu;
    std::printf("%s\n", gpu.properties().deviceName);
    if (gpu.is_software()) std::printf("This is a CPU, not a GPU. The answers are checked, but no goal applies.\n");
    host::time_spheres(gpu, objects);
    host::time_pyramid(gpu);
} catch (const std::exception& error) {
    std::fprintf(stderr, "frusta_gpu_bench: %s\n", error.what());
    return 1;
}
