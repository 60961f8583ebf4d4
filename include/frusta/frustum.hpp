// The convex volume that a camera, a portal or a light can see.
#pragma once

#include "frusta/export.h"
#include "frusta/matrix.hpp"
#include "frusta/shapes.hpp"
#include "frusta/status.hpp"
#include "frusta/volume.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace frusta {

namespace detail {
struct FrustumData;
}

/// The clip-space depth range. Handedness, reversed Z, an infinite far plane and a flipped Y need no flag.
enum class Depth { zero_to_one, minus_one_to_one };

enum class Containment { outside, partial, inside };

/// Names follow clip space, except that the near plane is the one nearer the eye where the view's direction is known.
enum class Side { left, right, bottom, top, near_plane, far_plane };

enum class Facing { inwards, outwards };

/// A perspective camera. Its right is cross(direction, up).
struct Camera {
    DVec3 position = {0, 0, 0};
    DVec3 direction = {0, 0, -1};
    DVec3 up = {0, 1, 0};
    double vertical_fov = 0; ///< In radians.
    double aspect = 0;       ///< Width over height.
    double near_distance = 0;
    double far_distance = static_cast<double>(infinity);
};

/// A calibrated camera in OpenCV's model. In its own space x is to the right, y is down and z is forward.
struct Intrinsics {
    double fx = 0, fy = 0, cx = 0, cy = 0; ///< In pixels.
    double width = 0, height = 0;
    /// k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, tx, ty. The fisheye model is another one.
    std::array<double, 14> distortion = {};
    double skew = 0;
};

struct DirectionalLight {
    Vec3 direction; ///< The way the light travels.
};

struct PointLight {
    Vec3 position;
    float range = infinity;
};

struct SpotLight {
    Vec3 position;
    Vec3 direction;
    float half_angle; ///< From the axis to the edge of the cone, in radians.
    float range = infinity;
};

/// In clip space, where the screen runs from -1 to 1 each way. Its sides may be swapped.
struct ScreenRect {
    float left, bottom, right, top;
};

/// A value: cheap to make each frame, and safe to share between threads.
class FRUSTA_API Frustum {
public:
    static constexpr std::size_t max_planes = PlaneSet::capacity;

    /// Not valid(), so it keeps everything.
    Frustum() noexcept;

    /// Holds the view of every camera whose matrix rounds to the same floats as this one. An orthographic matrix does
    /// not tell which way it looks, so slices, portals and rules keep what either way would: see seen_from().
    static Frustum from_matrix(const Matrix& view_projection, Depth depth);

    /// Safe whether the shader applies the two in turn or their product rounded to float. The eye is at the origin of
    /// view space.
    static Frustum from_matrices(const Matrix& view, const Matrix& projection, Depth depth);

    /// For large worlds, with `view` in double: a frustum for bounds that are given relative to `origin`.
    static Frustum from_matrices(const Matrix& view, const Matrix& projection, Depth depth, DVec3 origin);

    static Frustum from_camera(const Camera& camera);

    /// Holds all that the lens shows on the image, whether the centre of the first pixel is at 0 or at 0.5. The depths
    /// are values of z in the camera's space. It is as tight as from_camera().
    static Frustum from_intrinsics(const Intrinsics& camera, const Matrix& world_to_camera, double near_depth = 0,
                                   double far_depth = static_cast<double>(infinity));

    /// Where all the half-spaces meet. The normals face inwards and need not be unit vectors.
    static Frustum from_planes(std::span<const Plane> planes);

    /// One volume that holds both, such as two eyes. Slices, portals and rules keep what either would.
    static Frustum enclosing(const Frustum& a, const Frustum& b);

    /// A frustum that is not valid keeps everything, and so does every volume made from it.
    bool valid() const { return status() == Status::ok; }
    Status status() const;

    /// True only if nothing can be in view, as for a lamp that is out of reach. Such a volume keeps no finite bound.
    bool empty() const;

    /// The plane test. It may keep a large bound that lies just off a corner.
    bool intersects(const Vec3& point) const;
    bool intersects(const Sphere& sphere) const;
    bool intersects(const Box& box) const;
    bool intersects(const CenteredBox& box) const;
    bool intersects(const Cube& cube) const;
    bool intersects(const OrientedBox& box) const;

    /// `outside` where intersects() is false, `inside` where the whole bound is surely in view, else `partial`.
    Containment classify(const Vec3& point) const;
    Containment classify(const Sphere& sphere) const;
    Containment classify(const Box& box) const;
    Containment classify(const CenteredBox& box) const;
    Containment classify(const Cube& cube) const;
    Containment classify(const OrientedBox& box) const;

    /// Drops the corner cases too.
    bool intersects_exact(const Vec3& point) const;
    bool intersects_exact(const Sphere& sphere) const;
    bool intersects_exact(const Box& box) const;
    bool intersects_exact(const CenteredBox& box) const;
    bool intersects_exact(const Cube& cube) const;
    bool intersects_exact(const OrientedBox& box) const;

    /// A camera's plane, normalised and without the margin. Absent where it lies at infinity, and in volumes that
    /// are not a camera's frustum, sliced or widened by pixels.
    std::optional<Plane> plane(Side side, Facing facing = Facing::inwards) const;

    /// Where three named planes meet, as in corner(Side::left, Side::top, Side::far_plane).
    std::optional<Vec3> corner(Side a, Side b, Side c) const;

    /// The same volume, with depths, distances and sizes measured from an eye at `position` that looks along
    /// `direction`. It also settles which way an orthographic view looks.
    Frustum seen_from(Vec3 position, Vec3 direction) const;

    /// The same volume, with depths, distances and sizes measured as `camera` measures them. It lets a shadow map's own
    /// matrix use the camera's levels of detail.
    Frustum seen_from(const Frustum& camera) const;

    /// Everything that can throw a shadow into this volume.
    Frustum shadow_casters(const DirectionalLight& light) const;
    Frustum shadow_casters(const PointLight& light) const;
    Frustum shadow_casters(const SpotLight& light) const;

    /// The same for a lamp with a cube map along the world's axes. A DrawList then gets the faces of each caster.
    Frustum cube_casters(const PointLight& light) const;
    /// For those: a bit for each face that can shadow something in view, in the order +X, -X, +Y, -Y, +Z, -Z. Otherwise
    /// 0.
    std::uint32_t cube_faces() const;

    /// What a rectangle of the screen shows. Rules measure as they did. Not valid() for a volume with no screen.
    Frustum narrowed(const ScreenRect& rect) const;

    /// The part between two depths along the camera's direction, such as one shadow cascade.
    Frustum slice(float near_depth, float far_depth) const;

    /// What is seen through a convex polygon, with its corners in any order: a portal, or a reflected camera's mirror.
    Frustum through(std::span<const Vec3> polygon) const;

    /// The part inside one more half-space.
    Frustum clipped(const Plane& plane) const;

    /// Everything within a distance of this volume.
    Frustum widened(float distance) const;

    /// Everything within some pixels of this volume, on a viewport of the given size. Not valid() for a volume that
    /// has no end behind the eye, so widen a view before making its shadow casters.
    Frustum widened_by_pixels(float pixels, float viewport_width, float viewport_height) const;

    /// The same volume, for bounds that are given relative to another point of the world.
    Frustum relative_to(DVec3 origin) const;

    /// The point of the world that bounds are relative to.
    DVec3 origin() const;

    /// Where distances are measured from, relative to origin(): the first eye, if the volume knows any.
    std::optional<DVec3> eye() const;

    /// The planes that the culler tests, margin included, for code that culls elsewhere.
    const PlaneSet& culling_planes() const;

    /// The range of a lamp, margin included, if these are its casters. The culler drops what lies wholly outside it.
    std::optional<Sphere> culling_sphere() const;

private:
    friend struct detail::FrustumData;

    alignas(double) std::array<std::byte, 5552> storage_;
};

} // namespace frusta
