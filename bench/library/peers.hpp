// Other cullers, each given its data in the form that suits it best, from bounds to a list of indices.
#pragma once

#include <frusta/frusta.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace frusta::bench {

using Planes = std::array<Plane, 6>;
using Kept = std::span<const std::uint32_t>;
Planes planes_of(const Frustum& frustum);

// One world in every layout that anyone reads.
struct Layouts {
    std::vector<Sphere> spheres;
    std::vector<Box> boxes;
    std::vector<Vec3> centers, half_extents;
    std::array<std::vector<float>, 4> sphere_columns;
    std::array<std::vector<float>, 6> box_columns, centered_columns;

    explicit Layouts(std::vector<Box> world);
    SphereColumns spheres_in_columns() const;
    BoxColumns boxes_in_columns() const;
};

// How flags become indices: without a branch, or skipping eight at a time where none is set.
enum class Compaction { branchless, skipping };

// These are compiled with -O3 -march=native. Batches are a multiple of 8 long, as Filament needs.
class Peers {
public:
    Peers(const Layouts& world, const Frustum& frustum);

    Kept tutorial_spheres();
    Kept filament_spheres(Compaction compaction);
    Kept filament_boxes(Compaction compaction);
    Kept vectorised_spheres(Compaction compaction);
    Kept vectorised_centered_boxes(Compaction compaction);
    // Picks each plane's corner outside the loop, which halves the arithmetic.
    Kept vectorised_corner_boxes(Compaction compaction);
    Kept cglm_boxes();

private:
    template <class SetFlags>
    Kept in_chunks(Compaction compaction, SetFlags set_flags);

    const Layouts& world_;
    Planes planes_;
    std::vector<std::uint32_t> list_;
};

// cglm's functions, inlined. They round to nearest and look for no NaN or swapped corner.
void cglm_transform(std::span<const Box> boxes, std::span<const std::array<float, 16>> matrices,
                    std::span<Box> results);
void cglm_merge(std::span<const Box> boxes, Box other, std::span<Box> results);

// Six planes and meshoptimizer's cone test, after taking both into the space of a mesh that is scaled evenly.
Kept meshlet_loop(const Planes& planes, Vec3 eye, std::span<const MeshletBounds> meshlets,
                  const std::array<float, 16>& world, std::span<std::uint32_t> room, bool branchless);

// Only reads memory, with the widest vectors and prefetching.
void read_bytes(std::span<const std::byte> bytes);

template <class... T>
void read_all(const std::vector<T>&... vectors) {
    (read_bytes(std::as_bytes(std::span(vectors))), ...);
}

// Bullet's dynamic tree, btDbvt.
class BulletTree {
public:
    explicit BulletTree(std::span<const Box> boxes);
    ~BulletTree();

    void optimize();
    void move(std::uint32_t index, const Box& box);
    Kept cull(const Planes& planes);
    Kept overlapping(const Sphere& sphere);
    // The distance to the nearest box. Its own ray test visits every box along the ray; the other form skips what lies
    // past the nearest so far.
    float raycast(const Ray& ray, bool with_own_test);

private:
    struct State;
    std::unique_ptr<State> state_;
};

// Embree's best tree over the boxes, as user geometry.
class EmbreeScene {
public:
    explicit EmbreeScene(std::span<const Box> boxes);
    ~EmbreeScene();

    float raycast(const Ray& ray) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

// The peers' test of a ray against one box.
struct SlabTest {
    std::array<float, 3> origin, inverse;
    float nearest = 1e30F; // for no hit

    explicit SlabTest(const Ray& ray)
        : origin{ray.origin.x, ray.origin.y, ray.origin.z}, inverse{1 / ray.direction.x, 1 / ray.direction.y,
                                                                    1 / ray.direction.z} {}

    // Where it enters, if that is nearer than `nearest`.
    float entry(const float* low, const float* high) const {
        float in = 0;
        float out = nearest;
        for (std::size_t i = 0; i < 3; ++i) {
            const float a = (low[i] - origin[i]) * inverse[i];
            const float b = (high[i] - origin[i]) * inverse[i];
            in = std::max(in, std::min(a, b));
            out = std::min(out, std::max(a, b));
        }
        return in <= out ? in : nearest;
    }
};

} // namespace frusta::bench
