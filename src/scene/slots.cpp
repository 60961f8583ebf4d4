// Giving back the pages of a slot table.
#include "scene/slots.hpp"

#include <algorithm>
#include <span>

namespace frusta::detail {

Slot* SlotTable::released_page() {
    static constinit std::array<Slot, page_size> page = [] {
        std::array<Slot, page_size> slots;
        slots.fill({0, static_cast<std::uint32_t>(Home::none)});
        return slots;
    }();
    return page.data();
}

void SlotTable::take_back_page() {
    const auto [page, generation] = released_.back();
    pages_[page] = allocator().allocate(page_size);
    std::fill_n(pages_[page], page_size, Slot{0, Slot::tag_for(generation, Home::none)});
    for (std::uint32_t i = page_size; i-- > 0;) push_free(page * page_size + i);
    retired_ -= page_size;
    released_.pop_back();
}

void SlotTable::copy_what_is_needed(const SlotTable& other) {
    const std::uint32_t pages = (other.used_ + page_size - 1) / page_size;
    released_ = other.released_;
    pages_.assign(pages, released_page());
    for (std::uint32_t page = pages; page-- > 0;) {
        const std::span<const Slot> slots(other.pages_[page], std::min(page_size, other.used_ - page * page_size));
        if (slots.data() == released_page()) continue;
        if (std::ranges::all_of(slots, [](Slot slot) { return slot.home() == Home::none && slot.generation() != 0; })) {
            released_.push_back({page, std::ranges::max(slots, {}, &Slot::tag).generation()});
            continue;
        }
        pages_[page] = allocator().allocate(page_size);
        std::fill(std::ranges::copy(slots, pages_[page]).out, pages_[page] + page_size,
                  Slot{0, Slot::tag_for(Slot::generation_step, Home::none)});
        for (std::uint32_t index = (page + 1) * page_size; index-- > page * page_size;) {
            if ((*this)[index].home() != Home::none) continue;
            if ((*this)[index].generation() != 0) push_free(index);
            retired_ += (*this)[index].generation() == 0 ? 1 : 0;
        }
    }
    used_ = pages * page_size;
    retired_ += static_cast<std::uint32_t>(released_.size() * page_size);
}

} // namespace frusta::detail
