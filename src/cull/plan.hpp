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

class Plan {
public:
    explicit Plan(Views views);

    std::size_t size() const { return size_; }
    const ViewStages& operator[](std::size_t view) const { return views_[view]; }

    // Names the first rule that cannot act.
    Status status() const;

    // Clears the bits of the objects, from `first` on, that are outside a view's layers.
    void keep_layers(std::size_t view, const Objects& objects, std::size_t first, std::span<Word> bits) const;

    // Returns those of the `chosen` objects that a view's stages keep, and gives them their levels of detail. Clears
    // `levels_fit` if one lies past the end of the levels.
    Word filter(std::size_t view, const Objects& objects, const FilterInput& input, Word chosen,
                bool& levels_fit) const {
        Filter filter(views_[view], input);
        const Word kept = filter.keep(chosen);
        if (views_[view].sets_levels() && kept != 0) levels_fit &= set_levels(view, objects, filter, kept);
        return kept;
    }

private:
    bool set_levels(std::size_t view, const Objects& objects, Filter& filter, Word kept) const;

    std::size_t size_;
    std::array<ViewStages, max_views> views_;
    // For each view, a bit for each other one that shares its levels and may choose differently.
    std::array<std::uint32_t, max_views> sharers_;
};

} // namespace frusta::detail
