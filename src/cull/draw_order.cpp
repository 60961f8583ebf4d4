// Sorting and grouping a draw list.
#include "cull/draw_columns.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <utility>

namespace frusta {

using namespace detail;

namespace {

int width_of(std::uint32_t bits) { return 32 - std::countl_zero(bits); }

// Puts the positions of a list in order.
class Sorter {
public:
    Sorter(DrawColumns& list, Order order)
        : items_(list.items, list.size), spare_(list.items + list.capacity), distances_(list.results.distances),
          flip_(order == Order::far_to_near ? UINT32_MAX : 0) {}

    std::span<const SortItem> items() const { return items_; }

    // By groups of so many bits, which end up at the top of the items' keys, and then by distance. The distances get
    // the bits that are left, which tell nearly all of a group's apart.
    template <class GroupAt>
    void sort_by_distance(GroupAt group_at, int group_bits) {
        std::uint32_t varying = 0;
        for (std::size_t i = 0; i < items_.size(); ++i) varying |= depth_at(i) ^ depth_at(0);
        const int unused = std::countl_zero(varying | 1);
        sort([*this, group_at, group_bits, unused](std::size_t i) {
            const std::uint64_t both = std::uint64_t{group_at(i)} << 32 | depth_at(i) << unused;
            return item_of(static_cast<std::uint32_t>(both >> group_bits), i);
        });
        if (group_bits > unused) sort_ties();
    }
    void sort_by_distance() {
        sort_by_distance([](std::size_t /*position*/) { return 0U; }, 0);
    }

    // Keeps the order of equal keys.
    template <class Key>
    void sort_by(const Key* keys) {
        sort([keys, items = items_](std::size_t i) {
            return item_of(keys[position_of(items[i])], position_of(items[i]));
        });
    }

private:
    // Floats that are not negative order as their bits do.
    std::uint32_t depth_at(std::size_t position) const {
        return std::bit_cast<std::uint32_t>(distances_[position]) ^ flip_;
    }

    template <class ItemAt>
    void sort(ItemAt item_at) {
        const std::span<SortItem> items = items_;
        const SortItem first = item_at(0);
        SortItem varying = 0;
        for (std::size_t i = 0; i < items.size(); ++i) varying |= first ^ (items[i] = item_at(i));
        SortItem* sorted = radix_sort(items.data(), spare_, items.size(), item_of(key_of(varying), 0));
        if (sorted == spare_) spare_ = std::exchange(items_, {sorted, items.size()}).data();
    }

    void sort_ties() {
        for (auto first = items_.begin();
             (first = std::ranges::adjacent_find(first, items_.end(), {},
                                                 [](SortItem item) { return key_of(item); })) != items_.end();) {
            const auto end =
                std::find_if(first, items_.end(), [&](SortItem item) { return key_of(item ^ *first) != 0; });
            first = std::ranges::sort(first, end, {}, [this](SortItem item) {
                return item_of(depth_at(position_of(item)), position_of(item));
            });
        }
    }

    std::span<SortItem> items_;
    SortItem* spare_;
    const float* distances_;
    std::uint32_t flip_;
};

void reorder(DrawColumns& list, std::span<const SortItem> items) {
    const auto [ids, distances, levels, faces] = list.results;
    const DrawColumns::Results to = list.spare;
    for (std::size_t i = 0; i < items.size(); ++i) {
        const std::uint32_t from = position_of(items[i]);
        to.ids[i] = ids[from];
        to.distances[i] = distances[from];
        to.levels[i] = levels[from];
        to.faces[i] = faces[from];
    }
    std::swap(list.results, list.spare);
    list.range_count = 0;
}

// The items' keys are shifted up by `shift`.
void find_ranges(DrawColumns& list, std::span<const SortItem> items, int shift) {
    // With no branch, since groups are often too short for one to be predicted.
    std::uint32_t* firsts = list.spare.ids;
    const std::uint8_t* levels = list.results.levels;
    std::size_t count = 1;
    firsts[0] = 0;
    for (std::uint32_t i = 1; i < items.size(); ++i) {
        firsts[count] = i;
        count += (key_of(items[i] ^ items[i - 1]) >> shift | (levels[i] ^ levels[i - 1])) != 0 ? 1 : 0;
    }
    firsts[count] = static_cast<std::uint32_t>(items.size());
    for (std::size_t i = 0; i < count; ++i)
        list.ranges[i] = {key_of(items[firsts[i]]) >> shift, levels[firsts[i]], firsts[i], firsts[i + 1] - firsts[i]};
    list.range_count = count;
}

} // namespace

void DrawList::sort(Order order) {
    if (empty()) return;
    Sorter sorter(*columns_, order);
    sorter.sort_by_distance();
    reorder(*columns_, sorter.items());
}

Status DrawList::group(Strided<std::uint32_t> keys, Order order, std::uint32_t id_mask) {
    if (empty()) return Status::ok;
    DrawColumns& list = *columns_;
    const std::span<const std::uint32_t> ids = this->ids();
    const std::span<const std::uint8_t> levels = this->levels();
    std::uint32_t* own_keys = list.spare.ids;
    std::uint32_t any_key = 1;
    bool all_have_keys = true;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const bool has_key = (ids[i] & id_mask) < keys.count;
        any_key |= own_keys[i] = has_key ? keys[ids[i] & id_mask] : UINT32_MAX;
        all_have_keys &= has_key;
    }

    Sorter sorter(list, order);
    const int level_bits = width_of(std::reduce(levels.begin(), levels.end(), 0U, std::bit_or()));
    // Small keys leave room for the rest, which spares a sort.
    const bool keys_fit = width_of(any_key) + level_bits <= 20;
    if (keys_fit) {
        sorter.sort_by_distance([=](std::size_t i) { return own_keys[i] << level_bits | levels[i]; },
                                width_of(any_key) + level_bits);
    } else {
        sorter.sort_by_distance([=](std::size_t i) { return std::uint32_t{levels[i]}; }, level_bits);
        sorter.sort_by(own_keys);
    }
    reorder(list, sorter.items());
    find_ranges(list, sorter.items(), keys_fit ? 32 - width_of(any_key) : 0);
    return all_have_keys ? Status::ok : Status::length_mismatch;
}

} // namespace frusta
