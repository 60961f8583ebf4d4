// Walks through the generated city with occlusion and levels of detail, all on the GPU. It draws each frame again
// without occlusion, and checks that the pixels are the same, and that few objects were drawn that have none.
//
//     example_vulkan_city [OBJECTS]
#include "host/box_renderer.hpp"
#include "host/job.hpp"
#include "worlds/city.hpp"
#include "worlds/cloud.hpp"

#include <frusta/vulkan.hpp>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <bit>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <stdexcept>

namespace {

namespace vulkan = frusta::vulkan;
namespace host = frusta::vulkan::host; // stands in for your renderer, and its device and buffers
using Matrix = std::array<float, 16>;

constexpr VkExtent2D size = {1280, 720};
constexpr int frames = 8;

// Along the street, and half way through it jumps and turns round. Z is reversed.
Matrix view_projection_of(const frusta::Camera& camera, int frame) {
    const auto vector = [](frusta::DVec3 v) { return glm::dvec3(v.x, v.y, v.z); };
    const glm::dvec3 ahead = glm::normalize(vector(camera.direction) * glm::dvec3(1, 0, 1));
    const bool jumped = frame >= frames / 2;
    const glm::dvec3 eye = vector(camera.position) + (0.1 * frame + (jumped ? 100 : 0)) * ahead;
    glm::dmat4 projection =
        glm::perspectiveRH_ZO(camera.vertical_fov, camera.aspect, camera.far_distance, camera.near_distance);
    projection[1][1] *= -1;
    return std::bit_cast<Matrix>(
        glm::mat4(projection * glm::lookAtRH(eye, eye + (jumped ? -ahead : ahead), vector(camera.up))));
}

bool walk(std::uint32_t objects) {
    frusta::worlds::City city = frusta::worlds::city(objects);
    frusta::worlds::cluster_on_the_ground(city.boxes, vulkan::cluster_size);
    host::Gpu gpu(host::Work::drawing);
    const host::Buffer boxes = gpu.upload(city.boxes);
    const host::BoxRenderer renderer(gpu, {size}, boxes);

    // At start-up: the pipelines, the pyramid, and a batch. A Job is a batch with the buffers that it writes.
    vulkan::Options options = {.shape = vulkan::Shape::box,
                               .clusters = true,
                               .entries = vulkan::Entries::instances,
                               .levels = 2,
                               .occlusion = true};
    const vulkan::Culler culler(gpu.handles(), options);
    const host::Buffer pyramid_memory = gpu.buffer(vulkan::pyramid_bytes(size));
    const vulkan::Pyramid pyramid(culler, renderer.depth().as_depth(), pyramid_memory);
    const host::Buffer meshes = gpu.upload(host::BoxRenderer::meshes);
    const host::Buffer first_mesh = gpu.upload(std::array{0U});
    const host::Buffer levels = gpu.upload(std::vector<std::uint32_t>(objects));
    vulkan::Buffers inputs = {.capacity = objects,
                              .bounds = {boxes},
                              .meshes = {meshes},
                              .mesh_count = 1,
                              .mesh_indices = {.range = first_mesh, .stride = 0},
                              .levels = {levels},
                              .pyramid = pyramid_memory};
    const host::Job job(gpu, culler, inputs);
    const host::BoxRenderer::Draws seen_before = {job.draws[0], job.lists[0]};
    const host::BoxRenderer::Draws turned_up = {job.draws[1], job.lists[1]};

    // The same without occlusion, to compare with.
    options.occlusion = false;
    const vulkan::Culler plain_culler(gpu.handles(), options);
    const host::Buffer plain_levels = gpu.upload(std::vector<std::uint32_t>(objects));
    inputs.levels = {plain_levels};
    inputs.pyramid = {};
    const host::Job plain(gpu, plain_culler, inputs);

    std::printf("%u boxes on %s\n\nframe  in the frustum  first pass  second pass  with a pixel  the pixels\n", objects,
                gpu.properties().deviceName);
    bool passed = true;
    for (int frame = 0; frame < frames; ++frame) {
        const Matrix camera = view_projection_of(city.on_foot, frame);
        const std::array thresholds = {20.0F};
        const frusta::View view = {frusta::Frustum::from_matrix(camera, frusta::Depth::zero_to_one),
                                   {.viewport_height = size.height, .lod = {thresholds}}};

        const vulkan::DepthCamera drawn_with = {
            .view_projection = camera, .compare = VK_COMPARE_OP_GREATER_OR_EQUAL, .line_width = 0};
        const bool is_cut = frame % (frames / 2) == 0;

        // Each frame. The renderer's passes hold the barriers.
        gpu.run([&](VkCommandBuffer commands) {
            host::check(job.batch.record_first_pass(commands, view, objects));
            renderer.clear(commands);
            renderer.draw_depth(commands, camera, seen_before);
            host::check(pyramid.record_build(commands, drawn_with));
            host::check(job.batch.record_second_pass(commands, view, objects));
            renderer.draw_depth(commands, camera, turned_up);
            renderer.draw_colors(commands, camera, seen_before);
            renderer.draw_colors(commands, camera, turned_up);
            if (!is_cut) return;
            host::check(pyramid.record_build(commands, drawn_with));
            host::check(job.batch.record_history(commands, view, objects));
        });
        const std::vector<std::uint32_t> pixels = renderer.pixels();

        gpu.run([&](VkCommandBuffer commands) {
            host::check(plain.batch.record_cull(commands, view, objects));
            renderer.clear(commands);
            renderer.draw_depth(commands, camera, {plain.draws[0], plain.lists[0]});
            renderer.draw_colors(commands, camera, {plain.draws[0], plain.lists[0]});
        });
        const std::size_t with_a_pixel = std::set(pixels.begin(), pixels.end()).size() - 1;
        const bool match = pixels == renderer.pixels() && with_a_pixel > 0;
        const auto counts = gpu.download<vulkan::Count>(job.counts, 2);
        std::printf("%5d %15zu %11u %12u %13zu  %s\n", frame, plain.visible().size(), counts[0].written,
                    counts[1].written, with_a_pixel, match ? "match" : "DIFFER");
        passed &= match && (is_cut || counts[0].written + counts[1].written <= 3 * with_a_pixel);
    }
    return passed;
}

} // namespace

int main(int argc, char** argv) try {
    const unsigned long objects = argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 200'000;
    if (objects < 1000 || objects > 5'000'000) throw std::runtime_error("OBJECTS is a number from 1000 to 5000000");
    return walk(static_cast<std::uint32_t>(objects)) ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "example_vulkan_city: %s\n", error.what());
    return 2;
}
