#include <frusta/frusta.hpp>

#include <array>

int main() {
    const auto view = frusta::Frustum::from_camera({.vertical_fov = 1, .aspect = 1, .near_distance = 1});
    const std::array<frusta::Sphere, 2> spheres = {{{{0, 0, 10}, 1}, {{0, 0, -10}, 1}}};
    frusta::IndexList visible;
    frusta::cull(view, spheres, visible);
    return visible.size() == 1 && visible[0] == 1 ? 0 : 1;
}
