// The names that a C++ snippet in the docs may use without declaring them. See check.sh.
#pragma once

#include <frusta/frusta.hpp>

#include <array>
#include <cstdint>
#include <cstdio>
#include <span>
#include <vector>

using std::uint32_t;

extern std::array<float, 16> view_projection, view_matrix, projection, world;
extern frusta::Frustum view, frustum;
extern frusta::Sphere sphere;
extern frusta::Box box, new_box;
extern std::vector<frusta::Sphere> spheres;
extern std::vector<frusta::Box> boxes;
extern frusta::IndexList visible;
extern frusta::Scene scene;
extern frusta::Handle handle;
extern uint32_t id;
extern std::vector<frusta::Vec3> positions;
extern std::vector<uint32_t> indices;

void draw(uint32_t object = 0);
void report(const char* message);

namespace page {} // namespace page
