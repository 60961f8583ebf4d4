// Classic OpenGL: read the matrices back with glGetFloatv, and skip the points, spheres and cubes that are out of view.
// usage: example_opengl [FILE.png]
#include "offscreen.hpp"

#include <frusta/frusta.hpp>

#include <GL/glu.h>

#include <cmath>

namespace {

void draw(const frusta::Vec3& point) {
    glBegin(GL_POINTS);
    glVertex3f(point.x, point.y, point.z);
    glEnd();
}

void draw(const frusta::Sphere& sphere) {
    static GLUquadric* const quadric = gluNewQuadric();
    glPushMatrix();
    glTranslatef(sphere.center.x, sphere.center.y, sphere.center.z);
    gluSphere(quadric, sphere.radius, 16, 10);
    glPopMatrix();
}

void draw(const frusta::Cube& cube) {
    const auto [x, y, z] = cube.center;
    const float h = cube.half_size;
    glBegin(GL_TRIANGLE_STRIP);
    for (const int corner : {6, 7, 4, 5, 1, 7, 3, 6, 2, 4, 0, 1, 2, 3}) {
        glVertex3f(corner & 1 ? x + h : x - h, corner & 2 ? y + h : y - h, corner & 4 ? z + h : z - h);
    }
    glEnd();
}

int draw_frame(bool culling) {
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    gluPerspective(50, double{offscreen::width} / offscreen::height, 0.5, 70);
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
    gluLookAt(4, 9, 12, -4, 0, -8, 0, 1, 0);

    // The modelview matrix holds only the camera now, so the frustum is in world coordinates.
    float projection[16];
    float modelview[16];
    glGetFloatv(GL_PROJECTION_MATRIX, projection);
    glGetFloatv(GL_MODELVIEW_MATRIX, modelview);
    const auto view = frusta::Frustum::from_matrices(modelview, projection, frusta::Depth::minus_one_to_one);

    int calls = 0;
    const auto draw_if_visible = [&](const auto& shape) {
        if (culling && !view.intersects(shape)) return;
        draw(shape);
        ++calls;
    };
    for (int row = -20; row < 20; ++row) {
        for (int column = -20; column < 20; ++column) {
            const auto x = static_cast<float>(5 * column);
            const auto z = static_cast<float>(5 * row);
            glColor3f(0.6F + 0.4F * std::sin(x), 0.6F, 0.6F + 0.4F * std::cos(z));
            draw_if_visible(frusta::Vec3{x, 4, z});
            draw_if_visible(frusta::Sphere{{x, 1, z}, 1});
            draw_if_visible(frusta::Cube{{x + 2.5F, 0.6F, z + 2.5F}, 0.6F});
        }
    }
    return calls;
}

} // namespace

int main(int argc, char** argv) { return offscreen::compare(draw_frame, argc > 1 ? argv[1] : nullptr); }
