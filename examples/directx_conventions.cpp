// DirectX's conventions: left-handed, row vectors, depth from 0 to 1, and a world matrix for each object.
// OpenGL is set to the same conventions and draws the result, so that this runs anywhere.
// usage: example_directx_conventions [FILE.png]
#include "offscreen.hpp"

#include <frusta/frusta.hpp>

#include <cmath>
#include <vector>

namespace {

// Laid out as XMFLOAT4X4 is. That type and XMMATRIX are passed in the same way.
struct Float4x4 {
    float m[4][4];
};

// XMMatrixLookAtLH from (0, 1, -5) towards (0, 1, 0).
constexpr Float4x4 view = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, -1, 5, 1}}};

// XMMatrixPerspectiveFovLH: 90 degrees high, 1920 by 1080, from 0.01 to 100.
constexpr float near_z = 0.01F, far_z = 100, range = far_z / (far_z - near_z);
constexpr Float4x4 projection = {
    {{1080.0F / 1920, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, range, 1}, {0, 0, -range* near_z, 0}}};

struct Vertex {
    frusta::Vec3 position;
    float color[3];
};

// A pyramid as a triangle fan, drawn at this scale.
constexpr Vertex pyramid[] = {{{0, 1, 0}, {1, 1, 0.8F}},  {{-1, -1, -1}, {1, 0.3F, 0}},   {{1, -1, -1}, {0, 0.5F, 1}},
                              {{1, -1, 1}, {0, 0.8F, 0}}, {{-1, -1, 1}, {0.7F, 0, 0.7F}}, {{-1, -1, -1}, {1, 0.3F, 0}}};
constexpr frusta::Vec3 scale = {0.6F, 1.2F, 0.6F};

// XMMatrixRotationY, then XMMatrixTranslation.
std::vector<Float4x4> world_matrices() {
    std::vector<Float4x4> worlds;
    for (int i = 1; i <= 5000; ++i) {
        const float distance = 2.5F * std::sqrt(static_cast<float>(i + 8));
        const float sine = std::sin(2.4F * static_cast<float>(i));
        const float cosine = std::cos(2.4F * static_cast<float>(i));
        worlds.push_back(
            {{{cosine, 0, -sine, 0}, {0, 1, 0, 0}, {sine, 0, cosine, 0}, {distance * sine, -2, distance * cosine, 1}}});
    }
    return worlds;
}

void draw(const Float4x4& world) {
    glLoadMatrixf(view.m[0]);
    glMultMatrixf(world.m[0]);
    glScalef(scale.x, scale.y, scale.z);
    glBegin(GL_TRIANGLE_FAN);
    for (const Vertex& vertex : pyramid) {
        glColor3fv(vertex.color);
        glVertex3fv(&vertex.position.x);
    }
    glEnd();
}

} // namespace

int main(int argc, char** argv) {
    // At load: the sphere about the model's origin that holds its scaled vertices, however it turns.
    const frusta::Sphere bound = {{0, 0, 0},
                                  frusta::radius_about_origin(frusta::strided(pyramid, &Vertex::position), scale)};
    const std::vector<Float4x4> worlds = world_matrices();
    frusta::IndexList visible;

    const auto draw_frame = [&](bool culling) {
        glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
        glMatrixMode(GL_PROJECTION);
        glLoadMatrixf(projection.m[0]);
        glMatrixMode(GL_MODELVIEW);
        if (!culling) {
            for (const Float4x4& world : worlds) draw(world);
            return static_cast<int>(worlds.size());
        }
        // Each frame: no transposing, and no flag for the handedness.
        const auto frustum = frusta::Frustum::from_matrices(view, projection, frusta::Depth::zero_to_one);
        frusta::cull(frustum, frusta::instances(bound, worlds), visible);
        for (const std::uint32_t i : visible) draw(worlds[i]);
        return static_cast<int>(visible.size());
    };
    return offscreen::compare(draw_frame, argc > 1 ? argv[1] : nullptr);
}
