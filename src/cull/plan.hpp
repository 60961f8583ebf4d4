// The views of one cull, ready for its tasks.
#pragma once

#include "cull/stages.hpp"
#include "frusta/cull.hpp"

#include <array>

namespace frusta::detail {

// Where the objects of a scan lie. All three are indexed alike.
struct Objects {
    const Bounds& bounds;
    Strided<std::uint32_t> layers;      // none if every object is in all of them
    const std::uint32_t* ids = nullptr; // none if the cull reports indices
};

// Clears the bits of the objects, from `first` on, that are in none of the wanted layers.
inline void keep_layers(std::uint32_t wanted, const Objects& objects, std::size_t first, std::span<Word> bits) {
    const Strided<std::uint32_t>& layers = objects.layers;
    if (wanted == 0) std::ranges::fill(bits, 0);
    if (wanted == all_layers || layers.count == 0) return;
    const std::size_t count = std::min(layers.count - first, bits.size() * run_size);
    kernels().keep_layers({layers.data + first * layers.stride, count, layers.stride}, wanted, bits.data());
}

class Plan {
public:
    explicit Plan(Views views);

    std::size_t size() const { return size_; }
    const ViewStages& operator[](std::size_t view) const { return views_[view]; }

    // Names the first rule that cannot act.
    Status status(bool needs_distances) const;

    // Gives the kept objects their levels of detail, in the view's own array if it has one, and in `chosen`. False if
    // one lies past the end of that array.
    bool set_levels(std::size_t view, const Objects& objects, Filter& filter, Word kept, RunLevels& chosen) const;

private:
    std::size_t size_;
    std::array<ViewStages, max_views> views_;
    // For each view, a bit for each other one that shares its levels and may choose differently.
    std::array<std::uint32_t, max_views> sharers_;
};

} // namespace frusta::detail
