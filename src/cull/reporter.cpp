#include "cull/reporter.hpp"

#include <algorithm>

namespace frusta::detail {

Reporter::Reporter(Views views, Results& results) : results_(results) {
    for (std::size_t view = 0; view < views.size(); ++view)
        filters_[view] = filter_for(views.frustum(view), views.rules(view));
}

void Reporter::keep_layers(std::size_t view, Strided<std::uint32_t> layers, std::span<Word> bits) const {
    const std::uint32_t wanted = filters_[view].rules->layers;
    if (wanted == 0) std::ranges::fill(bits, 0);
    if (wanted != all_layers && layers.count != 0) kernels().keep_layers(layers, wanted, bits.data());
}

std::size_t Reporter::list_kept(std::uint32_t task, std::size_t view, const Scanned& scanned,
                                std::uint32_t* list) const {
    const auto& [subjects, first, bits, layers] = scanned;
    keep_layers(view, layers, bits);
    const auto shift = static_cast<std::uint32_t>(subjects.first_index);
    if (!has_filter(view)) {
        return subjects.ids != nullptr ? kernels().list_ids(bits, subjects.ids + first, list)
                                       : kernels().list_indices(bits, static_cast<std::uint32_t>(shift + first), list);
    }
    const Filter& filter = filters_[view];
    if (!filter.thresholds.empty() && subjects.ids == nullptr)
        prefetch(filter.rules->lod.levels.data(), shift + first + bits.size() * run_size, bits.size() * run_size);
    const std::size_t passed = kernels().list_indices(bits, static_cast<std::uint32_t>(first), list);
    const std::size_t kept = kernels().filter(filter, subjects, list, passed, results_.overflow(task));
    for (std::size_t i = 0; i < kept && subjects.ids != nullptr; ++i) list[i] = subjects.ids[list[i]];
    for (std::size_t i = 0; i < kept && shift != 0; ++i) list[i] += shift;
    return kept;
}

} // namespace frusta::detail
