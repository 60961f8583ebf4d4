// The headers as an engine meets them: after <windows.h>, with strict warnings, and without exceptions or RTTI.
#ifdef _WIN32
#include <windows.h>

#include <directxmath.h>
#endif

// MinGW's standard library keeps min and max away and MSVC's withstands them, so it comes before the macros.
#include <algorithm>
#include <array>
#include <cstring>
#include <iterator>
#include <limits>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#define near
#define far
#define small char
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))

#include <frusta/frusta.h>
#include <frusta/frusta.hpp>

#ifdef _WIN32
using Float4x4 = DirectX::XMFLOAT4X4;
#else
using Float4x4 = std::array<float, 16>;
#endif

extern "C" bool sees_only_ahead_from_c(const float* view_projection);

int main() {
    // Left-handed, as XMMatrixPerspectiveFovLH gives it: 90 degrees, from 1 to 101.
    const std::array<float, 16> elements = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1.01F, 1, 0, 0, -1.01F, 0};
    const std::array<float, 16> ahead = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 20, 1};
    Float4x4 projection;
    std::array<Float4x4, 2> world;
    std::memcpy(static_cast<void*>(&projection), elements.data(), sizeof projection);
    for (Float4x4& matrix : world) std::memcpy(static_cast<void*>(&matrix), ahead.data(), sizeof matrix);

    const auto view = frusta::Frustum::from_matrix(projection, frusta::Depth::zero_to_one);
    const std::vector<frusta::Sphere> spheres = {{{0, 0, -10}, 1}, {{0, 0, 10}, 1}};
    frusta::Scene scene;
    for (const frusta::Sphere& sphere : spheres) scene.add(sphere, 7);
    frusta::IndexList visible;
    const bool right = frusta::cull(view, spheres, visible).visible == 1 && visible[0] == 1 &&
                       frusta::cull(view, frusta::instances(spheres, world), visible).visible == 2 &&
                       view.intersects(frusta::transformed(spheres[0], world[0])) &&
                       scene.cull(view, visible).visible == 1 && sees_only_ahead_from_c(elements.data());

    // A build that fell back to the portable kernels would pass every other test.
#if defined(__aarch64__) || defined(__wasm__)
    if (frusta::instruction_set() == frusta::InstructionSet::portable) return 2;
#endif
    return right ? 0 : 1;
}
