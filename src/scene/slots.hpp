// The table from handles to the places where their objects are.
#pragma once

#include "frusta/scene.hpp"
#include "kernels/prefetch.hpp"

#include <array>
#include <cassert>
#include <cstdint>
#include <memory_resource>
#include <utility>
#include <vector>

namespace frusta::detail {

// A block's number times block_size, plus the position in it.
using Place = std::uint32_t;

enum class Home : std::uint32_t { moving_box, moving_sphere, tree, none };

// The generation's two lowest bits hold the home. They are 0 in every handle that was issued.
struct Slot {
    static constexpr std::uint32_t home_mask = 3;
    static constexpr std::uint32_t generation_step = home_mask + 1;

    Place place; // or the next free slot
    std::uint32_t tag;

    Home home() const { return static_cast<Home>(tag & home_mask); }
    std::uint32_t generation() const { return tag & ~home_mask; }
    void set(Home home, Place new_place) { *this = {new_place, tag_for(tag, home)}; }

    static std::uint32_t tag_for(std::uint32_t generation, Home home) {
        return (generation & ~home_mask) | static_cast<std::uint32_t>(home);
    }
};

// In pages, so that growing copies nothing and leaves no half-empty array.
class SlotTable {
public:
    static constexpr std::uint32_t page_size = 512;

    explicit SlotTable(std::pmr::memory_resource* memory) : pages_(memory), released_(memory) {}
    SlotTable(const SlotTable&) = delete;
    SlotTable& operator=(const SlotTable&) = delete;
    ~SlotTable() {
        for (Slot* page : pages_)
            if (page != released_page()) allocator().deallocate(page, page_size);
    }

    Slot& operator[](std::uint32_t index) const { return pages_[index / page_size][index % page_size]; }
    std::uint32_t used() const { return used_; }

    // Null for a stale handle.
    Slot* find(Handle handle) const {
        if (handle.index >= used_) return nullptr;
        Slot& slot = (*this)[handle.index];
        return slot.generation() == handle.generation && slot.home() != Home::none ? &slot : nullptr;
    }

    // How many objects can have a slot at once.
    std::size_t capacity() const { return pages_.size() * page_size - retired_; }

    void reserve(std::size_t objects) {
        while (capacity() < objects && !released_.empty()) take_back_page();
        while (capacity() < objects) {
            if (pages_.size() == pages_.capacity()) pages_.reserve(2 * pages_.size() + 1);
            pages_.push_back(allocator().allocate(page_size));
        }
    }

    // Into a new table. Pages that no object uses are left out, and every stale handle stays so.
    void copy_what_is_needed(const SlotTable& other);

    // The index in the handle that take() gives next.
    std::uint32_t next_index() const { return free_count_ > 0 ? first_free_[(free_count_ - 1) % free_chains] : used_; }

    Handle take() {
        assert(free_count_ > 0 || used_ < pages_.size() * page_size);
        std::uint32_t index = used_;
        if (free_count_ > 0) {
            std::uint32_t& first = first_free_[--free_count_ % free_chains];
            index = std::exchange(first, (*this)[first].place);
            prefetch(&(*this)[first], 0, 1);
        } else {
            (*this)[used_++].tag = Slot::generation_step; // a default handle's generation is 0
        }
        return {index, (*this)[index].generation()};
    }

    void release(std::uint32_t index) {
        Slot& slot = (*this)[index];
        assert(slot.home() != Home::none);
        slot.tag = Slot::tag_for(slot.tag + Slot::generation_step, Home::none);
        // A slot whose generations are used up is never used again, or an old handle would come back to life.
        if (slot.generation() == 0) {
            ++retired_;
        } else {
            push_free(index);
        }
    }

    // Makes every handle stale. The slots are used again in ascending order, which keeps later edits in sequence.
    void release_all() {
        free_count_ = 0;
        for (std::uint32_t index = used_; index-- > 0;) {
            const Slot& slot = (*this)[index];
            if (slot.home() != Home::none) {
                release(index);
            } else if (slot.generation() != 0) {
                push_free(index);
            }
        }
    }

private:
    // The free slots are one stack, spread over several linked lists so that each link can be prefetched.
    static constexpr std::uint32_t free_chains = 16;

    // A page that was given back, and a generation that none of its handles had.
    struct Released {
        std::uint32_t page, generation;
    };
    // Stands in for all of those. Its slots count as retired.
    static Slot* released_page();
    void take_back_page();

    void push_free(std::uint32_t index) {
        (*this)[index].place = std::exchange(first_free_[free_count_++ % free_chains], index);
    }

    std::pmr::polymorphic_allocator<Slot> allocator() const { return pages_.get_allocator(); }

    std::pmr::vector<Slot*> pages_;
    std::pmr::vector<Released> released_;
    std::uint32_t used_ = 0;
    std::array<std::uint32_t, free_chains> first_free_ = {};
    std::uint32_t free_count_ = 0;
    std::uint32_t retired_ = 0;
};

} // namespace frusta::detail
