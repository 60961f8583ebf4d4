#include "tools/cli/gpu.hpp"

#include "tools/model/error.hpp"
#include "tools/model/timing.hpp"

#ifdef FRUSTA_HAS_VULKAN
#include "host/job.hpp"
#endif

namespace frusta::tools {

#ifdef FRUSTA_HAS_VULKAN

GpuCull cull_on_gpu(std::span<const Box> boxes, const Frustum& frustum) try {
    const Stopwatch clock;
    const vulkan::host::Gpu gpu;
    const vulkan::Culler culler(gpu.handles(), {.shape = vulkan::Shape::box});
    const vulkan::host::Buffer bounds = gpu.upload(boxes);
    const vulkan::host::Job job(gpu, culler,
                                {.capacity = static_cast<std::uint32_t>(boxes.size()), .bounds = {bounds}});
    job.cull(frustum); // some drivers compile at the first use
    const double setup_seconds = clock.seconds();

    std::vector<double> seconds;
    steady_seconds([&] { seconds.push_back(job.cull(frustum) / 1000); });
    const std::string name = gpu.properties().deviceName;
    return {gpu.is_software() ? name + ", which is a CPU and not a GPU" : name, job.visible().size(), median(seconds),
            setup_seconds};
} catch (const std::runtime_error& error) {
    fail("--gpu: {}", error.what());
}

#else

GpuCull cull_on_gpu(std::span<const Box> /*boxes*/, const Frustum& /*frustum*/) {
    fail("--gpu: this build has no Vulkan, since FRUSTA_VULKAN was off or the SDK was missing when it was made");
}

#endif

} // namespace frusta::tools
