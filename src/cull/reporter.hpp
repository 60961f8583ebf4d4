// Takes what a view's planes kept through its rules and into the results, for arrays and scenes alike.
#pragma once

#include "cull/results.hpp"
#include "cull/rules.hpp"

#include <array>
#include <span>

namespace frusta::detail {

// Some objects, from `first` on in `subjects`, with a bit for each that passed the planes.
struct Scanned {
    Subjects subjects;
    std::size_t first;
    std::span<Word> bits;
    Strided<std::uint32_t> layers; // from `first` on; none if every object is in all of them
};

class Reporter {
public:
    Reporter(Views views, Results& results);

    // Clears the bits of the objects outside the view's layers.
    void keep_layers(std::size_t view, Strided<std::uint32_t> layers, std::span<Word> bits) const;
    // Whether the view has rules other than its layers.
    bool has_filter(std::size_t view) const { return filters_[view].rules->exact || filters_[view].measures; }

    // For at most Most objects. Different tasks may call it at once.
    template <std::size_t Most>
    void report(std::uint32_t task, std::size_t view, const Scanned& scanned) const {
        std::array<std::uint32_t, Most + list_padding> list;
        results_.append(task, view, {list.data(), list_kept(task, view, scanned, list.data())});
    }

private:
    std::size_t list_kept(std::uint32_t task, std::size_t view, const Scanned& scanned, std::uint32_t* list) const;

    Results& results_;
    std::array<Filter, max_views> filters_;
};

} // namespace frusta::detail
