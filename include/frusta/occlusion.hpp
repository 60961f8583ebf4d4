// Occlusion culling. A bound is hidden only if every line of sight to it crosses an occluder first, so nothing is lost
// at any screen resolution. The resolution here decides only how much is hidden.
#pragma once

#include "frusta/export.h"
#include "frusta/frustum.hpp"
#include "frusta/matrix.hpp"
#include "frusta/scene.hpp"
#include "frusta/shapes.hpp"
#include "frusta/status.hpp"
#include "frusta/strided.hpp"

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>

namespace frusta {

namespace detail {
struct PatchTree;
struct OccluderSet;
struct DepthLayers;
} // namespace detail

inline constexpr std::size_t max_occluder_triangles = std::size_t{1} << 26;

/// A triangle a, b, c has its front on the side that cross(b - a, c - a) points to, in the mesh's own space.
enum class Faces { front, both };

/// An opaque triangle mesh, prepared once for any number of occluders. It needs no simplifying.
class FRUSTA_API OccluderMesh {
public:
    /// It has no triangles.
    OccluderMesh() noexcept = default;
    /// Three indices for each triangle. Vertices at the same position are joined. It copies what it needs.
    OccluderMesh(Strided<Vec3> positions, std::span<const std::uint32_t> indices, Faces faces = Faces::front,
                 std::pmr::memory_resource* memory = std::pmr::get_default_resource());
    /// Occluders that use the mesh follow it.
    OccluderMesh(OccluderMesh&& other) noexcept;
    OccluderMesh& operator=(OccluderMesh&& other) noexcept;
    OccluderMesh(const OccluderMesh&) = delete;
    OccluderMesh& operator=(const OccluderMesh&) = delete;
    ~OccluderMesh();

    /// A mesh that is not valid hides nothing. The status is `bad_index`, `not_finite`, `length_mismatch` for indices
    /// that do not come in threes, or `too_many_triangles`.
    bool valid() const { return status_ == Status::ok; }
    Status status() const { return status_; }

private:
    friend struct detail::PatchTree;

    detail::PatchTree* patches_ = nullptr;
    Status status_ = Status::ok;
};

/// The things that hide others. Any number of threads may draw them at once while none edits them.
///
/// An occluder with a NaN, an infinity, a projective matrix or a box's corners swapped hides nothing. If the memory
/// resource throws, the exception passes through and nothing is changed.
class FRUSTA_API Occluders {
public:
    Occluders() noexcept = default;
    explicit Occluders(std::pmr::memory_resource* memory) noexcept : memory_(memory) {}
    Occluders(Occluders&& other) noexcept;
    Occluders& operator=(Occluders&& other) noexcept;
    Occluders(const Occluders&) = delete;
    Occluders& operator=(const Occluders&) = delete;
    ~Occluders();

    /// The caller keeps the mesh alive while the occluder is in use.
    Handle add(const OccluderMesh& mesh, const Matrix& world = {});
    Handle add(const OccluderMesh&& mesh, const Matrix& world = {}) = delete;
    /// A box that is opaque all through.
    Handle add(const Box& box);

    /// False, with nothing changed, for a stale handle. A matrix places the mesh or the box that was last given.
    bool move(Handle handle, const Matrix& world);
    bool move(Handle handle, const Box& box);
    bool remove(Handle handle);

    bool contains(Handle handle) const;
    std::size_t size() const;
    bool empty() const { return size() == 0; }

    /// Removes every occluder and keeps the memory.
    void clear();

private:
    friend struct detail::OccluderSet;

    detail::OccluderSet& set();

    std::pmr::memory_resource* memory_ = std::pmr::get_default_resource();
    detail::OccluderSet* set_ = nullptr; // made by the first add()
};

struct OcclusionOptions {
    /// In cells, across the whole view. Each is rounded to a multiple of 32, up to 2,048. With 0, it follows from the
    /// view's shape and `objects`.
    std::uint32_t width = 0, height = 0;
    /// Bounds the work of drawing, for each eye. A unit takes 10 to 20 ns. Spending less only hides less.
    std::size_t budget = 400000;
    /// About how many objects are culled with it. More of them pay for more of the budget, and for a finer grid. With
    /// 0, that is guessed from the occluders.
    std::size_t objects = 0;
};

/// What the occluders hide in one view. Keep it between frames: it allocates only to grow. Any number of threads may
/// cull with it at once while none draws it.
class FRUSTA_API Occlusion {
public:
    Occlusion() noexcept = default;
    explicit Occlusion(std::pmr::memory_resource* memory) noexcept : memory_(memory) {}
    explicit Occlusion(const OcclusionOptions& options,
                       std::pmr::memory_resource* memory = std::pmr::get_default_resource()) noexcept
        : options_(options), memory_(memory) {}
    Occlusion(Occlusion&& other) noexcept;
    Occlusion& operator=(Occlusion&& other) noexcept;
    Occlusion(const Occlusion&) = delete;
    Occlusion& operator=(const Occlusion&) = delete;
    ~Occlusion();

    /// Replaces what was drawn. It takes the occluders that are largest on screen first, and skips those that are
    /// already hidden. They are relative to the view's origin(). With any status but `ok`, nothing is hidden: the view
    /// is not valid(), or is `no_eye` because it is made from planes or holds shadow casters.
    Status draw(const Frustum& view, const Occluders& occluders);

    /// For the view that was drawn. False for a bound outside it.
    bool hides(const Box& box) const;
    bool hides(const Sphere& sphere) const;

    const OcclusionOptions& options() const { return options_; }
    /// It takes effect at the next draw().
    void set_options(const OcclusionOptions& options) { options_ = options; }

    /// What the last draw() did, summed over the eyes.
    struct Stats {
        std::size_t occluders = 0; ///< How many it drew.
        std::size_t work = 0;      ///< In the units of the budget.
        std::uint32_t width = 0, height = 0;
    };
    Stats stats() const;

    /// For debugging: the first eye's cells, row by row from the bottom of clip space. Each is the depth beyond which
    /// all of the cell is hidden, or infinity. `output_too_small` unless there is room for stats().width * height.
    Status read_depths(std::span<float> depths) const;

private:
    friend struct detail::DepthLayers;

    OcclusionOptions options_;
    std::pmr::memory_resource* memory_ = std::pmr::get_default_resource();
    detail::DepthLayers* layers_ = nullptr; // made by the first draw()
};

} // namespace frusta
