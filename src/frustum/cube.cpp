// The casters of a lamp whose shadow map is a cube.
#include "frustum/data.hpp"
#include "geometry/exact.hpp"
#include "geometry/extremes.hpp"

namespace frusta {

using namespace detail;

namespace {

constexpr std::array<DVec3, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

// Some points of the view that the lamp reaches prove their faces, which is far quicker than the proofs that a face has
// none.
std::uint32_t faces_on_rays(const PlaneList& view, DVec3 lamp, double range) {
    std::uint32_t faces = 0;
    for (std::size_t face = 0; face < 6; ++face)
        faces |= (ray_reaches(view, lamp, (face % 2 == 0 ? 1 : -1) * axes[face / 2], range) ? 1U : 0) << face;
    return faces;
}

bool face_misses(const Volume& view, const PointLight& lamp, std::size_t face) {
    const DVec3 axis = (face % 2 == 0 ? 1 : -1) * axes[face / 2];
    const DVec3 right = axes[(face / 2 + 1) % 3];
    const DVec3 up = axes[(face / 2 + 2) % 3];
    PlaneList both = view.outer;
    // A little wider than a right angle, for the rounding of the face's own matrix.
    for (const DVec3 side : {right, -right, up, -up}) {
        const Linear plane = plane_through(widen(lamp.position), unit((1 + 0x1p-18) * axis + side));
        both.append(plane + Linear{{}, 8 * float_error * manhattan(widen(lamp.position))});
    }
    return is_empty(both, view.relative_error) ||
           (std::abs(lamp.range) < largest_float &&
            parting_plane(both, view.relative_error, solid(Sphere{lamp.position, lamp.range})));
}

} // namespace

Frustum Frustum::cube_casters(const PointLight& light) const {
    Frustum result = shadow_casters(light);
    FrustumData& data = data_of(result);
    const Volume& view = data_of(*this).volume;
    data.cube = {widen(light.position), data.volume.empty ? 0U : 0x3f};
    if (data.status != Status::ok || data.volume.empty) return result;
    const std::uint32_t proved = faces_on_rays(view.outer, widen(light.position), std::abs(light.range));
    for (std::size_t face = 0; face < 6; ++face)
        if ((proved >> face & 1) == 0 && face_misses(view, light, face)) data.cube->faces &= ~(1U << face);
    return result;
}

std::uint32_t Frustum::cube_faces() const { return data_of(*this).cube ? data_of(*this).cube->faces : 0; }

} // namespace frusta
