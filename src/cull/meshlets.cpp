// Culling meshlets. The view is taken into the mesh's space, where an affine matrix has changed no triangle's facing.
#include "frusta/meshlets.hpp"

#include "cull/mistakes.hpp"
#include "cull/reporter.hpp"
#include "frusta/fit.hpp"
#include "frustum/facing.hpp"
#include "geometry/affine.hpp"
#include "geometry/extent.hpp"

namespace frusta {

using namespace detail;

namespace {

// The shader gets the matrix in float, and rounds as it applies it.
constexpr double matrix_error = 8 * float_error;

double greatest_column(const Affine& world) {
    return std::max({manhattan(world.columns[0]), manhattan(world.columns[1]), manhattan(world.columns[2])});
}

// Leaves out the planes that have the whole mesh inside them. False if the mesh or the matrix is out of range.
bool find_local_planes(const PlaneSet& planes, const Affine& world, const Sphere& mesh, LocalView& local) {
    const auto& [x, y, z, shift] = world.columns;
    const double size = manhattan(widen(mesh.center)) + 2 * mesh.radius;
    const double error = (planes.slack + matrix_error) / 2 * (greatest_column(world) * size + manhattan(shift));
    if (!(size + error < 1e18)) return false;
    for (std::size_t i = 0; i < planes.count; ++i) {
        const DVec3 normal = {planes.x[i], planes.y[i], planes.z[i]};
        const Linear plane = {{dot(normal, x), dot(normal, y), dot(normal, z)},
                              dot(normal, shift) + planes.offset[i] - error};
        const double at_center = at(plane, widen(mesh.center));
        if (at_center <= 0 && at_center * at_center >= dot(plane.normal, plane.normal) * mesh.radius * mesh.radius)
            continue;
        const Linear scaled = unit(plane);
        if (!is_finite(scaled)) return false;
        const double offset = std::min(scaled.offset, 1e30);
        local.planes[local.plane_count++] =
            round_nearest(Linear{scaled.normal, offset - 8 * rounding_room(std::abs(offset) + size)});
    }
    return true;
}

void find_local_sources(const FrustumData& frustum, const Affine& world, LocalView& local) {
    const auto& [x, y, z, shift] = world.columns;
    const auto rows = inverse_columns(x, y, z);
    const double stretch = manhattan(rows[0]) + manhattan(rows[1]) + manhattan(rows[2]);
    // How far the matrix's own error moves a point, for each unit of its distance from the mesh's origin.
    const double drift = matrix_error * stretch * greatest_column(world);
    if (!(drift < cone_error / 2)) return;
    for (const SightSource& source : sight_sources(frustum)) {
        const double weight = source.perspective ? 1 : 0;
        const DVec3 offset = source.place - weight * shift;
        const DVec3 place = {dot(rows[0], offset), dot(rows[1], offset), dot(rows[2], offset)};
        const double error =
            stretch * (source.error + weight * matrix_error * manhattan(shift)) + drift * manhattan(place);
        // It moves both sides of the comparison. Smaller distances are lost in their squares.
        local.sources[local.source_count++] = {round_nearest(place), static_cast<float>(weight),
                                               round_up(3 * error + 1e-15)};
    }
}

void put_in_group(const MeshletBounds& meshlet, MeshletGroup& group, std::size_t i) {
    const auto& [sphere, apex, axis, cutoff, unused] = meshlet;
    group.x[i] = sphere.center.x;
    group.y[i] = sphere.center.y;
    group.z[i] = sphere.center.z;
    group.radius[i] = std::abs(sphere.radius);
    group.apex_x[i] = apex.x;
    group.apex_y[i] = apex.y;
    group.apex_z[i] = apex.z;
    group.axis_x[i] = axis.x;
    group.axis_y[i] = axis.y;
    group.axis_z[i] = axis.z;
    group.cutoff_squared[i] = (std::abs(cutoff) + cone_error) * (std::abs(cutoff) + cone_error);
    group.error[i] = static_cast<float>(32 * float_error * manhattan(widen(apex)) + cone_error * group.radius[i]);
}

} // namespace

Meshlets::Meshlets(Strided<MeshletBounds> bounds, std::pmr::memory_resource* memory)
    : spheres_(bounds.count, memory), groups_(words_for(bounds.count) * (run_size / meshlets_in_group), memory) {
    if (bounds.count == 0) return;
    for (std::size_t i = 0; i < bounds.count; ++i) {
        spheres_[i] = bounds[i].sphere;
        put_in_group(bounds[i], groups_[i / meshlets_in_group], i % meshlets_in_group);
    }
    const Extent centers(bounding_box(strided(spheres_, &Sphere::center)));
    around_all_.center = round_nearest(0.5 * (centers.low + centers.high));
    for (const auto& [center, radius] : spheres_) {
        const float reach = round_up(length(widen(center) - widen(around_all_.center)) + std::abs(radius));
        around_all_.radius = std::max(around_all_.radius, std::isnan(reach) ? infinity : reach);
    }
}

CullResult Meshlets::cull(Views views, const Matrix& world, const Output& output) const {
    std::array<float, 16> floats;
    const auto placed_spheres = [&] {
        std::ranges::transform(world.elements, floats.begin(), [](double value) { return static_cast<float>(value); });
        return instances(spheres_, Matrices(floats.data(), size(), 0, MatrixLayout::columns_4x4));
    };
    // Calls visit(first, bits) for each stretch.
    const auto scan = [&](const Frustum& frustum, auto visit) {
        const Affine affine(world);
        LocalView local;
        const bool is_local = is_affine(world) && find_local_planes(planes_of(frustum), affine, around_all_, local);
        if (is_local) find_local_sources(data_of(frustum), affine, local);
        for (std::size_t first = 0; first < size(); first += stretch_size) {
            const std::size_t count = std::min(stretch_size, size() - first);
            Bits<stretch_size> bits;
            if (is_local) {
                kernels().scan_meshlets(local, &groups_[first / meshlets_in_group], count, bits.data());
            } else {
                kernels().scan(planes_of(frustum), placed_spheres(), first, count, bits.data());
            }
            visit(first, std::span(bits).first(words_for(count)));
        }
    };
    if (views.size() == 1 && size() <= max_objects && is_plain(views, output, {})) {
        return write_plainly(output, size(), Room::for_all, [&](std::span<std::uint32_t> room) {
            std::size_t kept = 0;
            scan(views.frustum(0), [&](std::size_t first, std::span<Word> bits) {
                kept += list_bits(bits, first, nullptr, after(room, kept));
            });
            return kept;
        });
    }
    const Bounds spheres = placed_spheres();
    if (const Status status = check(views, spheres, {}, output); status != Status::ok)
        return refuse(status, size(), views, output);
    const std::array starts = {0U, static_cast<std::uint32_t>(size())};
    return run_tasks(views, output, starts, Room::for_all, {}, [&](Reporter& reporter, std::uint32_t /*task*/) {
        for (std::size_t view = 0; view < views.size(); ++view)
            scan(views.frustum(view), [&](std::size_t first, std::span<Word> bits) {
                reporter.report(view, {spheres, {}}, first, bits);
            });
    });
}

} // namespace frusta
