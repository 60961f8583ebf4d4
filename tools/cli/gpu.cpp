#include "tools/cli/gpu.hpp"

#include "tools/model/error.hpp"

#ifdef FRUSTA_HAS_VULKAN
#include "host/job.hpp"
#include "host/uploaded_depth.hpp"

#include <algorithm>
#include <iterator>
#endif

namespace frusta::tools {

#ifdef FRUSTA_HAS_VULKAN

struct GpuCuller::State {
    const Model& shown;
    DrawDepths draw_depths;
    std::uint32_t objects;
    float line_width;
    vulkan::host::Gpu gpu;
    vulkan::Culler culler;
    vulkan::host::Buffer bounds;
    std::optional<vulkan::host::UploadedDepth> depth;
    std::optional<vulkan::host::Job> job;

    State(const Model& model, DrawDepths draw)
        : shown(model), draw_depths(std::move(draw)), objects(static_cast<std::uint32_t>(model.boxes.size())),
          // OpenGL may snap vertices to a sixteenth of a pixel, and draw a line a pixel from its place.
          line_width(model.has_points_or_lines() ? 3.125F : 0.125F),
          culler(gpu.handles(), {.shape = vulkan::Shape::box, .occlusion = draw_depths != nullptr}),
          bounds(gpu.upload(model.boxes)) {
        if (!draw_depths) job.emplace(gpu, culler, vulkan::Buffers{.capacity = objects, .bounds = {bounds}});
    }

    void follow_animation() const {
        if (shown.moving.empty()) return;
        const vulkan::host::Buffer moved = gpu.upload(shown.boxes);
        const VkBufferCopy all = {0, 0, moved.size};
        gpu.run([&](VkCommandBuffer commands) { vkCmdCopyBuffer(commands, moved.buffer, bounds.buffer, 1, &all); });
    }

    // The history carries over, as when a window is resized.
    void resize(VkExtent2D size) {
        if (depth && depth->image.size().width == size.width && depth->image.size().height == size.height) return;
        const vulkan::host::Buffer history = job ? job->history : vulkan::host::Buffer();
        depth.emplace(gpu, culler, size);
        job.emplace(gpu, culler, vulkan::Buffers{.capacity = objects, .bounds = {bounds}, .pyramid = depth->memory});
        const VkBufferCopy all = {0, 0, history.size};
        if (history.size != 0)
            gpu.run([&](VkCommandBuffer commands) {
                vkCmdCopyBuffer(commands, history.buffer, job->history.buffer, 1, &all);
            });
    }

    Frame cull_in_two_passes(const Viewpoint& camera, int height, bool is_cut) {
        const int width = camera.width_for(height);
        resize({static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)});
        const Frustum frustum = camera.frustum();
        const vulkan::DepthCamera drawn_with = {
            camera.projection() * camera.view(), VK_COMPARE_OP_GREATER_OR_EQUAL, {}, line_width};
        double milliseconds = job->first_pass(frustum);
        const std::vector<std::uint32_t> first = job->visible(0);
        milliseconds += depth->replace(draw_depths(camera, first, width, height), drawn_with);
        milliseconds += job->second_pass(frustum);
        Frame frame = {{}, milliseconds / 1000};
        std::ranges::merge(first, job->visible(1), std::back_inserter(frame.kept));
        if (!is_cut) return frame;
        depth->replace(draw_depths(camera, frame.kept, width, height), drawn_with);
        job->remember(frustum);
        return frame;
    }
};

GpuCuller::GpuCuller(const Model& model, DrawDepths draw_depths) try
    : state_(std::make_unique<State>(model, std::move(draw_depths))) {
} catch (const std::runtime_error& error) {
    fail("--gpu: {}", error.what());
}

GpuCuller::Frame GpuCuller::cull(const Viewpoint& camera, int height, bool is_cut) try {
    state_->follow_animation();
    if (state_->draw_depths) return state_->cull_in_two_passes(camera, height, is_cut);
    const double milliseconds = state_->job->cull(camera.frustum());
    return {state_->job->visible(), milliseconds / 1000};
} catch (const std::runtime_error& error) {
    fail("--gpu: {}", error.what());
}

std::string GpuCuller::device() const {
    const std::string name = state_->gpu.properties().deviceName;
    return state_->gpu.is_software() ? name + ", which is a CPU and not a GPU" : name;
}

#else

struct GpuCuller::State {};

GpuCuller::GpuCuller(const Model& /*model*/, DrawDepths /*draw_depths*/) {
    fail("--gpu: this build has no Vulkan, since FRUSTA_VULKAN was off or the SDK was missing when it was made");
}

GpuCuller::Frame GpuCuller::cull(const Viewpoint& /*camera*/, int /*height*/, bool /*is_cut*/) { return {}; }

std::string GpuCuller::device() const { return {}; }

#endif

GpuCuller::~GpuCuller() = default;

} // namespace frusta::tools
