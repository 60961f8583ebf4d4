#include "peers.hpp"

#include "harness.hpp"
#include "worlds/cloud.hpp"

#include <cglm/cglm.h>
#include <filament/Frustum.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

// libfilament exports these but installs no header for them.
namespace filament {
class Culler {
public:
    static void intersects(unsigned char* flags, const Frustum& frustum, const math::float4* spheres,
                           std::size_t count);
    static void intersects(unsigned char* flags, const Frustum& frustum, const math::float3* centers,
                           const math::float3* half_extents, std::size_t count, std::size_t bit);
};
} // namespace filament

namespace frusta::bench {
namespace {

template <class Bound, std::size_t Count>
void split(const Bound& bound, std::array<std::vector<float>, Count>& columns) {
    for (std::size_t i = 0; i < Count; ++i) columns[i].push_back(std::bit_cast<std::array<float, Count>>(bound)[i]);
}

vec3* corners_of(const Box& box) { return reinterpret_cast<vec3*>(const_cast<Box*>(&box)); }

filament::Frustum filament_frustum(Planes planes) {
    for (Plane& plane : planes) plane = {{-plane.normal.x, -plane.normal.y, -plane.normal.z}, -plane.offset};
    return std::bit_cast<filament::Frustum>(planes);
}

} // namespace

Planes planes_of(const Frustum& frustum) {
    Planes planes;
    for (std::size_t i = 0; i < 6; ++i) planes[i] = frustum.plane(static_cast<Side>(i)).value();
    return planes;
}

Layouts::Layouts(std::vector<Box> world) : spheres(worlds::spheres_around(world)), boxes(std::move(world)) {
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        const auto& [low, high] = boxes[i];
        centers.push_back(spheres[i].center);
        half_extents.push_back({(high.x - low.x) / 2, (high.y - low.y) / 2, (high.z - low.z) / 2});
        split(spheres[i], sphere_columns);
        split(boxes[i], box_columns);
        split(CenteredBox{centers[i], half_extents[i]}, centered_columns);
    }
}

SphereColumns Layouts::spheres_in_columns() const {
    const auto& [x, y, z, radius] = sphere_columns;
    return {x.data(), y.data(), z.data(), radius.data(), x.size()};
}

BoxColumns Layouts::boxes_in_columns() const {
    const auto& [a, b, c, d, e, f] = box_columns;
    return {a.data(), b.data(), c.data(), d.data(), e.data(), f.data(), a.size()};
}

Peers::Peers(const Layouts& world, const Frustum& frustum)
    : world_(world), planes_(planes_of(frustum)), list_(world.boxes.size() + 1) {}

// The flags of a chunk stay in the first-level cache.
template <class SetFlags>
Kept Peers::in_chunks(Compaction compaction, SetFlags set_flags) {
    alignas(64) std::array<unsigned char, 2048> flags;
    std::uint32_t* next = list_.data();
    const auto total = static_cast<std::uint32_t>(world_.boxes.size());
    for (std::uint32_t first = 0; first < total; first += flags.size()) {
        const std::uint32_t count = std::min<std::uint32_t>(flags.size(), total - first);
        set_flags(flags.data(), std::size_t{first}, std::size_t{count});
        for (std::uint32_t group = 0; group < count; group += 8) {
            std::uint64_t eight = 0;
            std::memcpy(&eight, &flags[group], sizeof eight);
            if (compaction == Compaction::skipping && eight == 0) continue;
            for (std::uint32_t i = group; i < group + 8; ++i) {
                *next = first + i;
                next += flags[i];
            }
        }
    }
    return {list_.data(), next};
}

Kept Peers::tutorial_spheres() {
    std::uint32_t* next = list_.data();
    for (std::uint32_t i = 0; i < world_.spheres.size(); ++i) {
        const auto [c, radius] = world_.spheres[i];
        const auto is_outside = [c = c, radius = radius](const Plane& p) {
            return p.normal.x * c.x + p.normal.y * c.y + p.normal.z * c.z + p.offset < -radius;
        };
        if (std::ranges::none_of(planes_, is_outside)) *next++ = i;
    }
    return {list_.data(), next};
}

Kept Peers::cglm_boxes() {
    std::uint32_t* next = list_.data();
    alignas(16) Planes planes = planes_;
    for (std::uint32_t i = 0; i < world_.boxes.size(); ++i)
        if (glm_aabb_frustum(corners_of(world_.boxes[i]), reinterpret_cast<vec4*>(planes.data()))) *next++ = i;
    return {list_.data(), next};
}

Kept Peers::filament_spheres(Compaction compaction) {
    const filament::Frustum frustum = filament_frustum(planes_);
    return in_chunks(compaction, [&](unsigned char* flags, std::size_t first, std::size_t count) {
        filament::Culler::intersects(flags, frustum,
                                     reinterpret_cast<const filament::math::float4*>(&world_.spheres[first]), count);
        for (std::size_t i = 0; i < count; ++i) flags[i] &= 1;
    });
}

Kept Peers::filament_boxes(Compaction compaction) {
    const filament::Frustum frustum = filament_frustum(planes_);
    return in_chunks(compaction, [&](unsigned char* flags, std::size_t first, std::size_t count) {
        std::fill_n(flags, count, 0);
        filament::Culler::intersects(
            flags, frustum, reinterpret_cast<const filament::math::float3*>(&world_.centers[first]),
            reinterpret_cast<const filament::math::float3*>(&world_.half_extents[first]), count, 0);
    });
}

Kept Peers::vectorised_spheres(Compaction compaction) {
    return in_chunks(compaction, [this](unsigned char* __restrict flags, std::size_t first, std::size_t count) {
        const Planes planes = planes_;
        const SphereColumns s = world_.spheres_in_columns();
#pragma GCC ivdep
        for (std::size_t i = first; i < first + count; ++i) {
            float least = 1e30F;
            for (const auto& [n, offset] : planes)
                least = std::min(least, offset + n.x * s.x[i] + n.y * s.y[i] + n.z * s.z[i]);
            flags[i - first] = least >= -s.radius[i] ? 1 : 0;
        }
    });
}

Kept Peers::vectorised_centered_boxes(Compaction compaction) {
    return in_chunks(compaction, [this](unsigned char* __restrict flags, std::size_t first, std::size_t count) {
        const Planes planes = planes_;
        std::array<const float*, 6> c;
        for (std::size_t k = 0; k < 6; ++k) c[k] = &world_.centered_columns[k][first];
#pragma GCC ivdep
        for (std::size_t i = 0; i < count; ++i) {
            float least = 1e30F;
            for (const auto& [n, offset] : planes)
                least =
                    std::min(least, offset + n.x * c[0][i] + n.y * c[1][i] + n.z * c[2][i] + std::abs(n.x) * c[3][i] +
                                        std::abs(n.y) * c[4][i] + std::abs(n.z) * c[5][i]);
            flags[i] = least >= 0 ? 1 : 0;
        }
    });
}

Kept Peers::vectorised_corner_boxes(Compaction compaction) {
    return in_chunks(compaction, [this](unsigned char* __restrict flags, std::size_t first, std::size_t count) {
        const Planes planes = planes_;
        const auto column = [&](float slope, std::size_t axis) {
            return &world_.box_columns[slope > 0 ? axis + 3 : axis][first];
        };
        std::array<std::array<const float*, 3>, 6> corners;
        for (std::size_t k = 0; k < 6; ++k)
            corners[k] = {column(planes[k].normal.x, 0), column(planes[k].normal.y, 1), column(planes[k].normal.z, 2)};
#pragma GCC ivdep
        for (std::size_t i = 0; i < count; ++i) {
            float least = 1e30F;
            for (std::size_t k = 0; k < 6; ++k) {
                const auto& [n, offset] = planes[k];
                least =
                    std::min(least, offset + n.x * corners[k][0][i] + n.y * corners[k][1][i] + n.z * corners[k][2][i]);
            }
            flags[i] = least >= 0 ? 1 : 0;
        }
    });
}

void cglm_transform(std::span<const Box> boxes, std::span<const std::array<float, 16>> matrices,
                    std::span<Box> results) {
    for (std::size_t i = 0; i < boxes.size(); ++i)
        glm_aabb_transform(corners_of(boxes[i]), reinterpret_cast<vec4*>(const_cast<float*>(matrices[i].data())),
                           corners_of(results[i]));
}

void cglm_merge(std::span<const Box> boxes, Box other, std::span<Box> results) {
    for (std::size_t i = 0; i < boxes.size(); ++i)
        glm_aabb_merge(corners_of(boxes[i]), corners_of(other), corners_of(results[i]));
}

Kept meshlet_loop(const Planes& planes, Vec3 eye, std::span<const MeshletBounds> meshlets,
                  const std::array<float, 16>& world, std::span<std::uint32_t> room, bool branchless) {
    const auto dot = [](Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; };
    const auto minus = [](Vec3 a, Vec3 b) { return Vec3{a.x - b.x, a.y - b.y, a.z - b.z}; };
    const auto column = [&](std::size_t i) { return Vec3{world[4 * i], world[4 * i + 1], world[4 * i + 2]}; };
    const auto turned = [&](Vec3 v, float k) {
        return Vec3{k * dot(v, column(0)), k * dot(v, column(1)), k * dot(v, column(2))};
    };
    const float shrink = 1 / std::sqrt(dot(column(0), column(0)));
    const Vec3 local_eye = turned(minus(eye, column(3)), shrink * shrink);
    Planes local;
    for (std::size_t i = 0; i < 6; ++i)
        local[i] = {turned(planes[i].normal, shrink), shrink * (dot(planes[i].normal, column(3)) + planes[i].offset)};

    const auto faces_eye = [&](const MeshletBounds& meshlet) {
        const Vec3 sight = minus(meshlet.cone_apex, local_eye);
        return dot(sight, meshlet.cone_axis) < meshlet.cone_cutoff * std::sqrt(dot(sight, sight));
    };
    const auto reaches = [&](const Sphere& sphere, const Plane& plane) {
        return dot(plane.normal, sphere.center) + plane.offset >= -sphere.radius;
    };
    std::size_t kept = 0;
    for (std::uint32_t i = 0; i < meshlets.size() && branchless; ++i) {
        bool seen = faces_eye(meshlets[i]);
        for (const Plane& plane : local) seen &= reaches(meshlets[i].sphere, plane);
        room[kept] = i;
        kept += seen ? 1 : 0;
    }
    for (std::uint32_t i = 0; i < meshlets.size() && !branchless; ++i) {
        if (faces_eye(meshlets[i]) &&
            std::ranges::all_of(local, [&](const Plane& plane) { return reaches(meshlets[i].sphere, plane); }))
            room[kept++] = i;
    }
    return room.first(kept);
}

void read_bytes(std::span<const std::byte> bytes) {
    using Line = std::uint64_t __attribute__((vector_size(32)));
    std::array<Line, 4> sums = {};
    for (std::size_t i = 0; i + sizeof sums <= bytes.size(); i += sizeof sums) {
        __builtin_prefetch(&bytes[std::min(i + 2048, bytes.size() - 1)]);
        __builtin_prefetch(&bytes[std::min(i + 2048 + 64, bytes.size() - 1)]);
        for (std::size_t k = 0; k < sums.size(); ++k) {
            Line line;
            std::memcpy(&line, &bytes[i + k * sizeof line], sizeof line);
            sums[k] ^= line;
        }
    }
    const Line sum = sums[0] ^ sums[1] ^ sums[2] ^ sums[3];
    keep(sum[0] ^ sum[1] ^ sum[2] ^ sum[3]);
}

} // namespace frusta::bench
