// Sort-tile-recursive packing: cut the keys into slabs along their longest axis, at whole numbers of leaves or blocks,
// and repeat in each slab. Cutting by count fills every leaf, and bounds the depth whatever the positions are.
#include "scene/order.hpp"

#include "kernels/scatter.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace frusta::detail {
namespace {

struct Spread {
    std::array<float, 3> low, length;
    std::uint32_t longest_axis;
};

// From a sample, which is quick and seldom meets an outlier.
Spread spread_of(std::span<const Key> keys) {
    std::array<float, 3> low = keys.back().center;
    std::array<float, 3> high = low;
    for (std::size_t i = 0, step = keys.size() / 16 | 1; i < keys.size(); i += step) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], keys[i].center[axis]);
            high[axis] = std::max(high[axis], keys[i].center[axis]);
        }
    }
    const std::array length = {high[0] - low[0], high[1] - low[1], high[2] - low[2]};
    const std::uint32_t longer = length[1] > length[0] ? 1 : 0;
    return {low, length, length[2] > length[longer] ? 2 : longer};
}

void select(std::span<Key> keys, std::size_t count, std::uint32_t axis) {
    std::nth_element(keys.data(), keys.data() + count, keys.data() + keys.size(),
                     [axis](const Key& a, const Key& b) { return a.center[axis] < b.center[axis]; });
}

// More would let one far outlier turn all its neighbours into thin slices.
constexpr std::size_t most_slabs = 4;

// As many as make the parts nearly cubes, or squares if the keys are flat.
std::size_t slab_count(const Spread& spread, std::size_t parts) {
    const double longest = std::max(spread.length[spread.longest_axis], 1e-30F);
    const double second = spread.length[(spread.longest_axis + 1) % 3] / longest;
    const double third = spread.length[(spread.longest_axis + 2) % 3] / longest;
    std::size_t slabs = 2;
    for (; slabs < std::min(parts, most_slabs); ++slabs) {
        const double more = static_cast<double>(slabs) + 0.5;
        if (more * more * std::max(more * second * third, std::max(second, third)) > static_cast<double>(parts)) break;
    }
    return slabs;
}

// A counting sort by position, which has no branch to mispredict, and an exact selection where a cut needs one.
// It is not inlined, so that its arrays are on the stack only once however deep its callers recurse.
HWY_NOINLINE void cut(std::span<Key> keys, const Spread& spread, std::span<const std::size_t> cuts, Key* spare) {
    constexpr std::size_t most_buckets = 256;
    const std::size_t buckets = std::min(keys.size(), most_buckets);
    const auto last = static_cast<float>(buckets - 1);
    const std::uint32_t axis = spread.longest_axis;
    const float low = spread.low[axis];
    const float scale = last / std::max(spread.length[axis], 1e-30F);
    const auto bucket_for = [=](const Key& key) {
        return static_cast<std::uint8_t>(std::max(0.0F, std::min(last, (key.center[axis] - low) * scale)));
    };

    std::array<std::uint8_t, cell_size> bucket_of;
    std::array<std::uint16_t, cell_size> rank;
    std::array<std::uint32_t, most_buckets + 1> starts;
    std::fill_n(starts.begin(), buckets + 1, 0);
    std::ranges::transform(keys, bucket_of.begin(), bucket_for);
    scatter(
        keys.size(), [&](std::size_t i) { return &starts[bucket_of[i]]; },
        [&](std::uint32_t* count, std::size_t i) { rank[i] = static_cast<std::uint16_t>((*count)++); });
    std::exclusive_scan(starts.data(), starts.data() + buckets + 1, starts.data(), 0U);
    std::ranges::copy(keys, spare);
    scatter(
        keys.size(), [&](std::size_t i) { return &keys[starts[bucket_of[i]] + rank[i]]; },
        [&](Key* to, std::size_t i) { *to = spare[i]; });

    std::size_t previous_cut = 0;
    for (const std::size_t at : cuts) {
        const std::size_t bucket = bucket_for(keys[at]);
        const std::size_t first = std::max<std::size_t>(starts[bucket], previous_cut);
        const std::size_t size = starts[bucket + 1] - first;
        if (size > 4 + keys.size() / 64) select(keys.subspan(first, size), at - first, axis);
        previous_cut = at;
    }
}

void tile(std::span<Key> keys, std::size_t unit, Key* spare) {
    const std::size_t parts = (keys.size() + unit - 1) / unit;
    if (parts <= 1) return;
    const Spread spread = spread_of(keys);
    const std::size_t slabs = slab_count(spread, parts);
    std::array<std::size_t, most_slabs + 1> starts;
    for (std::size_t slab = 0; slab <= slabs; ++slab) starts[slab] = std::min(parts * slab / slabs * unit, keys.size());
    cut(keys, spread, std::span(starts).subspan(1, slabs - 1), spare);
    for (std::size_t slab = 0; slab < slabs; ++slab)
        tile(keys.subspan(starts[slab], starts[slab + 1] - starts[slab]), unit, spare);
}

// Objects much larger than a part would be go last, so that they swell few parts.
void tile_by_size(std::span<Key> keys, std::span<const float> sizes, std::size_t unit, Key* spare) {
    if (keys.size() <= unit) return;
    const Spread spread = spread_of(keys);
    const float limit = spread.length[spread.longest_axis];
    const auto is_small = [&](const Key& key) { return sizes[key.index] <= limit; };
    const auto large = static_cast<std::size_t>(keys.end() - std::partition(keys.begin(), keys.end(), is_small));
    const std::size_t small_count = large > keys.size() / 2 ? keys.size() : keys.size() - large;
    tile(keys.first(small_count), unit, spare);
    tile_by_size(keys.subspan(std::min((small_count + unit - 1) / unit * unit, keys.size())), sizes, unit, spare);
}

} // namespace

Split split_at(std::span<Key> keys, std::size_t count) {
    const std::uint32_t axis = spread_of(keys).longest_axis;
    select(keys, count, axis);
    const Key& before =
        *std::ranges::max_element(keys.first(count), {}, [axis](const Key& key) { return key.center[axis]; });
    return {axis, std::midpoint(before.center[axis], keys[count].center[axis])};
}

void arrange(std::span<Key> keys, std::span<const float> sizes, Key* spare) {
    tile_by_size(keys, sizes, block_size, spare);
    for (std::size_t first = 0; first < keys.size(); first += block_size)
        tile_by_size(keys.subspan(first, std::min<std::size_t>(block_size, keys.size() - first)), sizes, node_width,
                     spare);
}

} // namespace frusta::detail
