// The pyramid of a 4K image, beside one dispatch for each level.
#include "bench.hpp"
#include "frusta_gpu_bench_spirv.hpp"
#include "host/kernel.hpp"
#include "host/uploaded_depth.hpp"
#include "worlds/random.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>

namespace frusta::vulkan::host {
namespace {

struct Level {
    VkExtent2D size;
    Buffer uniforms, texels;
    Kernel kernel;
};

std::vector<Level> usual_levels(Gpu& gpu, const Image& image) {
    std::vector<Level> levels;
    for (VkExtent2D size = image.size(); size.width * size.height > 1; size = levels.back().size) {
        const VkExtent2D half = {(size.width + 1) / 2, (size.height + 1) / 2};
        const Buffer uniforms = gpu.upload(std::array{size.width, size.height, levels.empty() ? 1U : 0U});
        const Buffer texels = gpu.buffer(sizeof(float) * half.width * half.height);
        const Gpu::BoundSet resources =
            gpu.bind({{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, uniforms},
                      {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, {}, image.view()},
                      {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, levels.empty() ? uniforms : levels.back().texels},
                      {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, texels}});
        levels.push_back({half, uniforms, texels, Kernel(gpu, spirv::halve_comp(), resources)});
    }
    return levels;
}

// From the quad of the last level that a 4K image has.
float farthest_in(const Gpu& gpu, const Buffer& pyramid) {
    constexpr std::size_t level = 11;
    const VkDeviceSize quad = gpu.download<glsl::FrustaPyramid>(pyramid, 1)[0].first_quads[level / 4][level % 4];
    const auto codes = gpu.download<std::uint16_t>({pyramid.buffer, sizeof(glsl::FrustaPyramid) + 8 * quad}, 4);
    const int code = std::ranges::min(codes);
    return std::ldexp(1 + static_cast<float>(code % 2048) / 2048, code / 2048 - 32);
}

} // namespace

void time_pyramid(Gpu& gpu) {
    constexpr VkExtent2D size = {3840, 2160};
    worlds::Random random(1);
    std::vector<float> depths(std::size_t{size.width} * size.height);
    for (float& depth : depths) depth = static_cast<float>(random.uniform(0.5, 1));
    const float farthest = depths[random.below(depths.size())] = 0.375F;
    const Culler culler(gpu.handles(), {.occlusion = true});
    const UploadedDepth depth(gpu, culler, size);
    depth.image.upload(depths);

    const std::vector<Level> levels = usual_levels(gpu, depth.image);
    const auto usual = [&](VkCommandBuffer commands) {
        for (const Level& level : levels) {
            level.kernel.record(commands, (level.size.width + 15) / 16, (level.size.height + 7) / 8);
            barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
                    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT);
        }
    };
    const auto ours = [&](VkCommandBuffer commands) {
        check(depth.pyramid.record_build(commands, {.compare = VK_COMPARE_OP_GREATER}));
    };
    const auto times = race(gpu, {[&] { return gpu.milliseconds(usual); }, [&] { return gpu.milliseconds(ours); }});
    if (gpu.download<float>(levels.back().texels, 1)[0] != farthest || farthest_in(gpu, depth.memory) != farthest)
        throw std::runtime_error("a pyramid has lost the farthest pixel");
    std::printf("\nThe pyramid of a 4K image: %.3f ms, and %.3f ms with a dispatch for each level\n", times[1],
                times[0]);
    if (!gpu.is_software()) std::printf("%.1fx as fast (goal: 2x)\n", times[0] / times[1]);
}

} // namespace frusta::vulkan::host
