#include "occlusion/projected_mesh.hpp"

#include "geometry/extent.hpp"

namespace frusta::detail {
namespace {

// Between this and its inverse, the product of two floats neither overflows nor loses digits.
constexpr double smallest = 1e-18;

double determinant(DVec3 a, DVec3 b, DVec3 c) { return dot(a, cross(b, c)); }

// Less than the depth of any point of the near plane that is on the screen.
double before_near_plane(const Screen& screen) {
    const auto& [x, y, corner] = screen.columns;
    const double longest_ray = manhattan(corner) + screen.width * manhattan(x) + screen.height * manhattan(y);
    return -screen.near_plane.offset / longest_ray;
}

} // namespace

ProjectedMesh::ProjectedMesh(const Instance& instance, const Screen& eye_screen, std::span<const Plane> clips)
    : mesh(instance.mesh), world(instance.world), screen(eye_screen), to_screen(world), stretch(world.stretch()) {
    for (std::size_t i = 0; i < 3; ++i) to_screen.columns[i] = screen.direction_of(world.columns[i]);
    to_screen.columns[3] = screen.point_of(world.columns[3]);
    const auto& [x, y, z, origin] = to_screen.columns;

    const Extent bounds(mesh.bounds);
    const double size = manhattan(world.spread(bounds.size()) + absolute(world.columns[3]) + absolute(screen.eye));
    const double depth = to_screen.point(0.5 * (bounds.low + bounds.high)).z;
    const double thickness = to_screen.spread(0.5 * (bounds.high - bounds.low)).z;
    nearest = screen.perspective ? std::max(depth - thickness, 0.0) : 1;
    error = screen.error + screen.relative_error * (std::abs(depth) + thickness) + 16 * double_error * size;
    // Edges are clipped to the screen after they are projected, which must not lose their place either.
    const double least_depth = std::max(
        {before_near_plane(screen), 2 * error * screen.scale / guard_band, 1e-11 * size * screen.scale, smallest});
    const double own_size = manhattan(bounds.size());
    can_be_drawn = -largest(-screen.row_lengths) > smallest && largest(screen.row_lengths) < 1 / smallest &&
                   std::max(size, own_size * stretch) * screen.scale < 1 / smallest &&
                   stretch * screen.scale < 1 / smallest && own_size < 1 / smallest &&
                   (screen.perspective || 2 * error * screen.scale < guard_band);

    // The adjugate stands in for the inverse, which a matrix that flattens the mesh does not have.
    const bool mirrored = determinant(world.columns[0], world.columns[1], world.columns[2]) < 0;
    anticlockwise = (determinant(screen.rows[0], screen.rows[1], screen.rows[2]) < 0) != mirrored;
    const DVec3 away = screen.perspective ? origin : DVec3{0, 0, 1};
    const DVec3 eye = {determinant(away, y, z), determinant(x, away, z), determinant(x, y, away)};
    const double eye_weight = screen.perspective ? std::abs(determinant(x, y, z)) : 0;
    const double eye_scale = 1 / (length(eye) + eye_weight * own_size);

    const auto row = [this](double DVec3::*axis) {
        const auto& c = to_screen.columns;
        return round_nearest(Linear{{c[0].*axis, c[1].*axis, c[2].*axis}, c[3].*axis});
    };
    view = {.patches = mesh.patches.data(),
            .to_screen = {row(&DVec3::x), row(&DVec3::y), row(&DVec3::z)},
            .error = round_nearest(1.001 * error * screen.row_lengths + splat(smallest * smallest)),
            .clips = clips,
            .perspective = screen.perspective,
            .width = screen.width,
            .height = screen.height,
            .cells_per_unit = static_cast<float>(screen.cells_per_unit),
            .least_depth = static_cast<float>(least_depth),
            .eye = round_nearest((anticlockwise ? eye_scale : -eye_scale) * eye),
            .eye_weight = static_cast<float>(eye_scale * eye_weight),
            .facing_per_thickness = static_cast<float>(screen.cells_per_unit / shallow_in_cells *
                                                       (screen.perspective ? eye_scale * eye_weight : stretch)),
            .both_sides = mesh.faces == Faces::both};
}

} // namespace frusta::detail
