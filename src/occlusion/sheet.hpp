#pragma once

#include "kernels/drawing.hpp"

#include <span>
#include <utility>

namespace frusta::detail {

// Patches of one mesh that are drawn together, and the footprint of each.
struct Sheet {
    std::span<const Patch*> patches;
    std::span<Footprint> footprints;

    std::size_t size() const { return patches.size(); }

    // Reorders them. Returns those for which wanted(patch, footprint) is true, and the others.
    template <class Wanted>
    std::pair<Sheet, Sheet> split(Wanted wanted) const {
        std::size_t count = 0;
        for (std::size_t i = 0; i < size(); ++i) {
            if (!wanted(*patches[i], footprints[i])) continue;
            std::swap(patches[count], patches[i]);
            std::swap(footprints[count++], footprints[i]);
        }
        return {{patches.first(count), footprints.first(count)}, {patches.subspan(count), footprints.subspan(count)}};
    }
};

} // namespace frusta::detail
