// Culls the generated city on the GPU and draws it through indirect draws. Then it draws every box, and checks that
// the pixels are the same.
//
//     example_vulkan_city [OBJECTS]
#include "renderer.hpp"
#include "worlds/city.hpp"
#include "worlds/cloud.hpp"

#include <frusta/vulkan.hpp>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <cstdio>
#include <cstdlib>
#include <set>
#include <stdexcept>

namespace {

namespace vulkan = frusta::vulkan;
namespace host = frusta::vulkan::host; // stands in for your renderer's device and buffers

glm::mat4 view_projection_of(const frusta::Camera& camera) {
    const auto vector = [](frusta::DVec3 v) { return glm::dvec3(v.x, v.y, v.z); };
    const glm::dvec3 eye = vector(camera.position);
    glm::dmat4 projection =
        glm::perspectiveRH_ZO(camera.vertical_fov, camera.aspect, camera.near_distance, camera.far_distance);
    projection[1][1] *= -1;
    return projection * glm::lookAtRH(eye, eye + vector(camera.direction), vector(camera.up));
}

bool draw_city(std::uint32_t objects) {
    host::Gpu gpu(host::Work::drawing);
    const Renderer renderer(gpu);
    frusta::worlds::City city = frusta::worlds::city(objects);
    frusta::worlds::cluster_on_the_ground(city.boxes, vulkan::cluster_size);
    const glm::mat4 view_projection = view_projection_of(city.camera);

    // At start-up: the pipelines, your buffers, and a batch that binds them.
    const vulkan::Culler culler(gpu.handles(),
                                {.shape = vulkan::Shape::box, .clusters = true, .entries = vulkan::Entries::draws});
    const host::Buffer boxes = gpu.upload(city.boxes);
    const host::Buffer mesh = gpu.upload(std::array{Renderer::box_mesh});
    const host::Buffer clusters = gpu.buffer(vulkan::cluster_bytes(objects));
    const host::Buffer scratch = gpu.buffer(vulkan::scratch_bytes(objects));
    const host::Buffer count = gpu.buffer(sizeof(vulkan::Count));
    const std::uint32_t most_draws = std::min(objects, gpu.properties().limits.maxDrawIndirectCount);
    const host::Buffer draws = gpu.buffer(most_draws * sizeof(VkDrawIndexedIndirectCommand));
    const std::array<vulkan::Range, 1> lists = {draws};
    const vulkan::Batch batch(culler, {.capacity = objects,
                                       .bounds = {boxes},
                                       .meshes = {.range = mesh, .stride = 0},
                                       .clusters = clusters,
                                       .scratch = scratch,
                                       .counts = count,
                                       .lists = lists});
    gpu.run([&](VkCommandBuffer commands) { host::check(batch.record_fit(commands, objects)); });

    // Each frame: cull, one barrier, one draw call.
    gpu.run([&](VkCommandBuffer commands) {
        const auto frustum = frusta::Frustum::from_matrix(view_projection, frusta::Depth::zero_to_one);
        host::check(batch.record_cull(commands, frustum, objects));
        host::barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
                      VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT, VK_ACCESS_INDIRECT_COMMAND_READ_BIT);
        renderer.begin(commands, view_projection, boxes);
        vkCmdDrawIndexedIndirectCount(commands, draws.buffer, 0, count.buffer, 0, most_draws,
                                      sizeof(VkDrawIndexedIndirectCommand));
        renderer.end(commands);
    });
    const std::vector<std::uint32_t> culled = renderer.pixels();

    gpu.run([&](VkCommandBuffer commands) {
        renderer.begin(commands, view_projection, boxes);
        vkCmdDrawIndexed(commands, Renderer::box_mesh.index_count, objects, 0, 0, 0);
        renderer.end(commands);
    });
    const bool same = culled == renderer.pixels();
    const std::size_t colours = std::set(culled.begin(), culled.end()).size();

    std::printf("%s drew %u of %u boxes, in %zu colours. The pixels %s those of drawing them all.\n",
                gpu.properties().deviceName, gpu.download<vulkan::Count>(count, 1)[0].written, objects, colours,
                same ? "match" : "DIFFER from");
    return same && colours > 1;
}

} // namespace

int main(int argc, char** argv) try {
    const unsigned long objects = argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 200'000;
    if (objects < 1000 || objects > 5'000'000) throw std::runtime_error("OBJECTS is a number from 1000 to 5000000");
    return draw_city(static_cast<std::uint32_t>(objects)) ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "example_vulkan_city: %s\n", error.what());
    return 2;
}
