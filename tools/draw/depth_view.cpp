#include "tools/draw/depth_view.hpp"

#include "tools/draw/survey.hpp"

#include <algorithm>
#include <cmath>

namespace frusta::tools {

void draw_depths(const Occlusion& occlusion, const gl::Canvas& canvas, glm::ivec2 corner, glm::ivec2 size) {
    const glm::ivec2 cells(occlusion.stats().width, occlusion.stats().height);
    std::vector<float> depths(std::size_t(cells.x) * cells.y);
    if (depths.empty()) return;
    occlusion.read_depths(depths);
    const float nearest = std::ranges::min(depths);
    float farthest = nearest;
    for (const float depth : depths) farthest = std::isinf(depth) ? farthest : std::max(farthest, depth);

    std::vector<std::uint32_t> pixels(depths.size());
    std::ranges::transform(depths, pixels.begin(), [&](float depth) {
        if (std::isinf(depth)) return colors::backdrop;
        const float share =
            farthest > nearest ? std::log1p(100 * (depth - nearest) / (farthest - nearest)) / std::log1p(100.0F) : 0;
        return static_cast<std::uint32_t>(245 - 170 * share) * 0x010101;
    });
    const gl::Name image = gl::texture(GL_TEXTURE_2D);
    glTextureStorage2D(image, 1, GL_RGBA8, cells.x, cells.y);
    glTextureSubImage2D(image, 0, 0, 0, cells.x, cells.y, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, pixels.data());
    const gl::Name framebuffer = gl::framebuffer();
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, image, 0);
    glBlitNamedFramebuffer(framebuffer, canvas.name(), 0, 0, cells.x, cells.y, corner.x, corner.y, corner.x + size.x,
                           corner.y + size.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

} // namespace frusta::tools
