#include "frusta/occlusion.hpp"
#include "occlusion/patches.hpp"

#include <utility>

namespace frusta {

using namespace detail;

OccluderMesh::OccluderMesh(Strided<Vec3> positions, std::span<const std::uint32_t> indices, Faces faces,
                           std::pmr::memory_resource* memory)
    : status_(check_mesh(positions, indices)) {
    if (!valid()) return;
    const Topology topology(positions, indices, memory);
    if (topology.triangle_count() != 0)
        patches_ = std::pmr::polymorphic_allocator<>(memory).new_object<PatchTree>(topology, faces);
}

OccluderMesh::OccluderMesh(OccluderMesh&& other) noexcept
    : patches_(std::exchange(other.patches_, nullptr)), status_(other.status_) {}

OccluderMesh& OccluderMesh::operator=(OccluderMesh&& other) noexcept {
    OccluderMesh taken(std::move(other));
    std::swap(patches_, taken.patches_);
    status_ = taken.status_;
    return *this;
}

OccluderMesh::~OccluderMesh() {
    if (patches_ != nullptr)
        std::pmr::polymorphic_allocator<>(patches_->patches.get_allocator()).delete_object(patches_);
}

} // namespace frusta
