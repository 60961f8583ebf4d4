// Chooses the patches of a mesh to draw, each as high in its tree as will do. Any choice is safe.
#pragma once

#include "occlusion/projected_mesh.hpp"

#include <span>

namespace frusta::detail {

// When this many patches have been looked at, none is divided any further.
inline constexpr std::size_t max_chosen_patches = 4096;

// Kernels may read past its end, and find other patches of the same mesh there.
class PatchList {
public:
    std::size_t size() const { return size_; }
    std::span<std::uint32_t> indices() { return {indices_.data(), size_}; }

    void clear() { size_ = 0; }
    void append(std::uint32_t patch) { indices_[size_++] = patch; }
    void append_children(const PatchTree& tree, const Patch& patch);
    void pad() { std::fill_n(&indices_[size_], list_padding, 0); }

private:
    std::size_t size_ = 0;
    std::array<std::uint32_t, max_chosen_patches + list_padding> indices_;
};

class PatchChoice {
public:
    // Work has to cover `price` cells for each unit. Returns how many patches it looked at.
    std::size_t choose(const ProjectedMesh& mesh, std::uint32_t root, double price);

    // By the side that they show.
    PatchList front, back;

private:
    PatchList waiting_;
};

} // namespace frusta::detail
