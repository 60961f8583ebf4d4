// Trees over the movers, one for each section of their array. A tree only names movers by their positions, so moving
// stays a plain write. Queries fit the trees themselves, once scanning has cost as much as that would.
//
// A tree is written only while it is not `fitted`, by the one thread that holds the scratch. Edits have no queries
// beside them.
#pragma once

#include "geometry/fixed_list.hpp"
#include "kernels/aligned_array.hpp"
#include "scene/block.hpp"

#include <atomic>
#include <memory_resource>
#include <span>
#include <vector>

namespace frusta::detail {

inline constexpr std::size_t cells_in_section = 8;
inline constexpr std::size_t section_size = cells_in_section * cell_size;
inline constexpr std::size_t blocks_in_section = section_size / block_size;

// An atomic that a vector can hold.
template <class T>
struct Shared : std::atomic<T> {
    Shared() noexcept : std::atomic<T>(T()) {}
    Shared(const Shared& other) noexcept : std::atomic<T>(other.load()) {}

    T get() const { return this->load(std::memory_order_acquire); }
    void set(T value) { this->store(value, std::memory_order_release); }
};

class MoverTree {
public:
    // For the traversal. Each block has its own `leaves`, and in `notes.order` the positions of their movers.
    std::span<const Cell> cells() const { return {cells_.data(), cell_count_}; }
    static std::size_t root_level() { return 0; }
    const Node& node(std::size_t /*level*/, std::size_t /*index*/) const { return root_; }

    // The movers that may have left their leaves since it was fitted.
    FixedList<std::uint16_t, 4 * run_size> changed;

private:
    friend class MoverTrees;

    void sort(const BlockArray& movers, std::uint64_t* scratch);
    // Returns the sum of the leaves' sizes.
    float fit(const BlockArray& movers);
    std::uint32_t price() const;

    Node root_;
    std::array<Cell, cells_in_section> cells_;
    std::size_t cell_count_ = 0;
    bool sorted_ = false;
    float longest_side_ = 0, size_when_sorted_ = 0;
    Shared<bool> fitted_;
    Shared<bool> keeps_order_;     // the last fit needed no sort
    Shared<bool> paid_off_;        // the last fit spared more than it cost, so the next is made at once
    Shared<std::uint32_t> demand_; // the scans that it spared since the movers last moved, or would have
};

// Room to sort one section in.
class SortScratch {
public:
    explicit SortScratch(std::pmr::memory_resource* memory) : memory_(memory) {}

    void reserve(std::size_t objects) {
        items_ = memory_.with_room_for(2 * std::min(std::bit_ceil(objects), section_size));
    }

    // Null while another thread has it.
    std::uint64_t* try_take() const { return busy_.exchange(true, std::memory_order_acquire) ? nullptr : items_; }
    void give_back() const { busy_.store(false, std::memory_order_release); }

private:
    AlignedArray<std::uint64_t> memory_;
    std::uint64_t* items_ = nullptr;
    mutable std::atomic<bool> busy_ = false;
};

class MoverTrees {
public:
    explicit MoverTrees(std::pmr::memory_resource* memory) : trees_(memory) {}

    void reserve(std::size_t objects) { trees_.resize(std::max(trees_.size(), objects / section_size + 1)); }

    // Null unless it is fitted.
    const MoverTree* find(std::size_t section) const {
        return section < trees_.size() && trees_[section].fitted_.get() ? &trees_[section] : nullptr;
    }
    // The same, after fitting it if that paid off the last time.
    const MoverTree* find(std::size_t section, const BlockArray& movers, const SortScratch& scratch) const {
        if (section < trees_.size() && trees_[section].paid_off_.get()) [[unlikely]]
            try_to_fit(trees_[section], movers, scratch);
        return find(section);
    }
    // For a query that a tree answered, or could have in place of a scan.
    void note_demand(std::size_t section, const BlockArray& movers, const SortScratch& scratch) const;

    // Edits have to tell these.
    bool any_fitted() const { return fitted_count_.load(std::memory_order_relaxed) != 0; }
    void note_changed(std::size_t first, std::size_t count);
    void note_block_added_or_removed(std::size_t block);
    void end_frame();

private:
    void try_to_fit(MoverTree& tree, const BlockArray& movers, const SortScratch& scratch) const;
    void unfit(MoverTree& tree);

    mutable std::pmr::vector<MoverTree> trees_;
    mutable std::atomic<std::size_t> fitted_count_ = 0;
};

} // namespace frusta::detail
