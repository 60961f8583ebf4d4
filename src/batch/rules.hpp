// Applies a view's rules to what its planes kept.
#pragma once

#include "frusta/cull.hpp"
#include "kernels/kernels.hpp"

#include <algorithm>
#include <span>

namespace frusta::detail {

class RuleSet {
public:
    RuleSet() = default;
    RuleSet(const Frustum& frustum, const Rules* rules);

    const Filter& filter() const { return filter_; }
    // Whether a list has to go through narrow().
    bool has_filter() const { return filter_.rules->exact || filter_.measures; }

    // Clears the bits of the objects outside the view's layers. `layers` is empty if every object is in all of them.
    void keep_layers(Strided<std::uint32_t> layers, std::span<Word> bits) const {
        const std::uint32_t wanted = filter_.rules->layers;
        if (wanted == 0) std::ranges::fill(bits, 0);
        if (wanted != all_layers && layers.count != 0) kernels().keep_layers(layers, wanted, bits.data());
    }

    // Narrows a list of indices into the subjects, in place. It needs list_padding.
    std::size_t narrow(const Subjects& subjects, std::uint32_t* indices, std::size_t count) const {
        return has_filter() ? kernels().filter(filter_, subjects, indices, count) : count;
    }

private:
    Filter filter_;
};

} // namespace frusta::detail
