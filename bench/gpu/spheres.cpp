// Culling spheres, beside a buffer copy and the usual culling shader.
#include "bench.hpp"
#include "frusta_gpu_bench_spirv.hpp"
#include "host/job.hpp"
#include "host/kernel.hpp"
#include "worlds/city.hpp"
#include "worlds/cloud.hpp"
#include "worlds/random.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iterator>
#include <stdexcept>

namespace frusta::vulkan::host {
namespace {

using Indices = std::vector<std::uint32_t>;

class Baseline {
public:
    Baseline(Gpu& gpu, const Frustum& frustum, const Buffer& spheres, std::uint32_t objects)
        : gpu_(gpu), counter_(gpu.buffer(4)), list_(gpu.buffer(VkDeviceSize{4} * objects)) {
        struct {
            std::array<Plane, 6> planes;
            std::uint32_t first, count;
        } part = {};
        for (std::size_t i = 0; i < 6; ++i) part.planes[i] = frustum.plane(static_cast<Side>(i)).value_or(Plane{});
        const VkPhysicalDeviceLimits& limits = gpu.properties().limits;
        const std::uint32_t most =
            group * std::min(limits.maxComputeWorkGroupCount[0], limits.maxStorageBufferRange / (16 * group));
        for (; part.first < objects; part.first += part.count) {
            part.count = std::min(objects - part.first, most);
            const Buffer uniforms = gpu.upload(std::array{part});
            const vulkan::Range range = {spheres.buffer, part.first * sizeof(Sphere), part.count * sizeof(Sphere)};
            parts_.push_back({uniforms, Kernel(gpu, spirv::baseline_comp(), {uniforms, range, counter_, list_}),
                              (part.count + group - 1) / group});
        }
    }

    double cull() const {
        return gpu_.milliseconds([&](VkCommandBuffer commands) {
            vkCmdFillBuffer(commands, counter_.buffer, 0, 4, 0);
            for (const Part& part : parts_) {
                barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                        VK_ACCESS_TRANSFER_WRITE_BIT | VK_ACCESS_SHADER_WRITE_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                        VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
                part.kernel.record(commands, part.workgroups);
            }
        });
    }

    Indices visible() const {
        Indices indices = gpu_.download<std::uint32_t>(list_, gpu_.download<std::uint32_t>(counter_, 1)[0]);
        std::ranges::sort(indices);
        return indices;
    }

private:
    static constexpr std::uint32_t group = 256;
    struct Part {
        Buffer uniforms;
        Kernel kernel;
        std::uint32_t workgroups;
    };

    const Gpu& gpu_;
    Buffer counter_, list_;
    std::vector<Part> parts_;
};

// Only spheres within the rounding margin of a plane may differ from the CPU's answer.
void check_answer(const char* name, const Indices& answer, const IndexList& expected, const Frustum& frustum,
                  const std::vector<Sphere>& spheres) {
    Indices different;
    std::ranges::set_symmetric_difference(answer, expected, std::back_inserter(different));
    for (const std::uint32_t i : different) {
        const auto [center, radius] = spheres.at(i);
        const float margin = 1e-5F * (std::hypot(center.x, center.y, center.z) + radius + 1);
        if (!frustum.intersects(Sphere{center, radius + margin}) ||
            (radius > margin && frustum.intersects(Sphere{center, radius - margin})))
            throw std::runtime_error(name + (" differs from the CPU on sphere " + std::to_string(i)));
    }
}

struct Times {
    double copy, baseline, frusta; // medians, in milliseconds
    std::size_t visible;
};

Times measure(Gpu& gpu, const Frustum& frustum, const std::vector<Sphere>& spheres, bool clusters) {
    const auto objects = static_cast<std::uint32_t>(spheres.size());
    const Buffer bounds = gpu.upload(spheres);
    const Buffer target = gpu.buffer(bounds.size);
    const Baseline baseline(gpu, frustum, bounds, objects);
    const vulkan::Culler culler(gpu.handles(), {.clusters = clusters});
    const Job job(gpu, culler, {.capacity = objects, .bounds = {bounds}});

    const auto copy = [&](VkCommandBuffer commands) {
        const VkBufferCopy all = {0, 0, bounds.size};
        vkCmdCopyBuffer(commands, bounds.buffer, target.buffer, 1, &all);
    };
    const auto times = race(gpu, {[&] { return gpu.milliseconds(copy); }, [&] { return baseline.cull(); },
                                  [&] { return job.cull(frustum); }});

    IndexList expected;
    cull(frustum, spheres, expected);
    check_answer("the usual shader", baseline.visible(), expected, frustum, spheres);
    check_answer("frusta", job.visible(), expected, frustum, spheres);
    const Times result = {times[0], times[1], times[2], expected.size()};
    std::printf("%-20s %9zu %10.3f %13.3f %10.3f\n", clusters ? "clustered" : "flat, shuffled", result.visible,
                result.copy, result.baseline, result.frusta);
    return result;
}

} // namespace

void time_spheres(Gpu& gpu, std::size_t objects) {
    worlds::City city = worlds::city(objects);
    worlds::cluster_on_the_ground(city.boxes, vulkan::cluster_size);
    const Frustum frustum = Frustum::from_camera(city.camera);
    std::vector<Sphere> spheres = worlds::spheres_around(city.boxes);

    std::printf("\n%zu spheres\n%-20s %9s %10s %13s %10s\n", objects, "milliseconds", "kept", "copy", "usual shader",
                "frusta");
    const Times clustered = measure(gpu, frustum, spheres, true);
    worlds::Random random(1);
    for (std::size_t i = objects; i > 1; --i) std::swap(spheres[i - 1], spheres[random.below(i)]);
    const Times flat = measure(gpu, frustum, spheres, false);
    if (gpu.is_software()) return;

    // A copy reads and writes each byte. A cull reads the spheres and writes the indices.
    const auto bytes = static_cast<double>(objects * sizeof(Sphere));
    const double copy_rate = 2 * bytes / flat.copy * 1e-6;
    const double cull_rate = (bytes + 4 * static_cast<double>(flat.visible)) / flat.frusta * 1e-6;
    std::printf("\nflat       %.0f GB/s, %.0f%% of a copy's %.0f GB/s (goal: 75%%)\n", cull_rate,
                100 * cull_rate / copy_rate, copy_rate);
    std::printf("clustered  %.1fx the usual shader (goal: 2x)\n", clustered.baseline / clustered.frusta);
}

} // namespace frusta::vulkan::host
