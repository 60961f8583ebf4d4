// Applies a view's rules to what its planes kept.
#pragma once

#include "frusta/cull.hpp"
#include "kernels/kernels.hpp"

namespace frusta::detail {

class RuleSet {
public:
    RuleSet() = default;
    RuleSet(const Frustum& frustum, const Rules* rules);

    const Filter& filter() const { return filter_; }
    bool has_filter() const { return filter_.rules->exact || filter_.measures; }

    // Whether apply() can change a list.
    bool applies(bool objects_have_layers) const {
        const std::uint32_t wanted = filter_.rules->layers;
        return (objects_have_layers && wanted != all_layers) || wanted == 0 || has_filter();
    }

    // Narrows a list of indices into the subjects and their layers, which may be absent. It needs list_padding.
    std::size_t apply(const Subjects& subjects, Strided<std::uint32_t> layers, std::uint32_t* indices,
                      std::size_t count) const;

private:
    Filter filter_;
};

} // namespace frusta::detail
