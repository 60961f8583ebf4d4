// Sort-tile-recursive packing: cut the keys into slabs along their longest axis, at whole numbers of leaves or blocks,
// and repeat in each slab. Cutting by count fills every leaf, and bounds the depth whatever the positions are.
#include "scene/order.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace frusta::detail {
namespace {

struct Spread {
    std::array<float, 3> low, length;
    std::uint32_t longest_axis;
};

Spread spread_of(std::span<const Key> keys) {
    // Four lanes, of which the last is ignored, and two sets of them, so that the compiler vectorises the loop.
    using Lanes = std::array<float, 8>;
    const auto pair_at = [&](std::size_t i) {
        return std::bit_cast<Lanes>(std::array{keys[i], keys[keys.size() - 1 - i]});
    };
    Lanes low = pair_at(0);
    Lanes high = low;
    for (std::size_t i = 1; i < (keys.size() + 1) / 2; ++i) {
        const Lanes pair = pair_at(i);
        for (std::size_t lane = 0; lane < 8; ++lane) {
            low[lane] = low[lane] < pair[lane] ? low[lane] : pair[lane];
            high[lane] = high[lane] > pair[lane] ? high[lane] : pair[lane];
        }
    }
    Spread spread = {};
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
        spread.low[axis] = std::min(low[axis], low[axis + 4]);
        spread.length[axis] = std::max(high[axis], high[axis + 4]) - spread.low[axis];
        spread.longest_axis = spread.length[axis] > spread.length[spread.longest_axis] ? axis : spread.longest_axis;
    }
    return spread;
}

void select(std::span<Key> keys, std::size_t count, std::uint32_t axis) {
    std::nth_element(keys.data(), keys.data() + count, keys.data() + keys.size(),
                     [axis](const Key& a, const Key& b) { return a.center[axis] < b.center[axis]; });
}

// More would let one far outlier turn all its neighbours into thin slices.
constexpr std::size_t most_slabs = 4;

// As many as make the parts nearly cubes, or squares if the keys are flat.
std::size_t slab_count(const Spread& spread, std::size_t parts) {
    const double longest = spread.length[spread.longest_axis];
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
void cut(std::span<Key> keys, const Spread& spread, std::span<const std::size_t> cuts, Key* spare) {
    constexpr std::size_t most_buckets = 256;
    const std::size_t buckets = std::min(keys.size(), most_buckets);
    const std::uint32_t axis = spread.longest_axis;
    const float low = spread.low[axis];
    const float scale = (static_cast<float>(buckets) - 0.5F) / std::max(spread.length[axis], 1e-30F);
    std::array<std::uint8_t, cell_size> bucket_of;
    std::array<std::uint32_t, most_buckets> ends;
    std::fill_n(ends.begin(), buckets, 0);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        spare[i] = keys[i];
        bucket_of[i] = static_cast<std::uint8_t>((keys[i].center[axis] - low) * scale);
        ++ends[bucket_of[i]];
    }
    std::exclusive_scan(ends.data(), ends.data() + buckets, ends.data(), 0U);
    for (std::size_t i = 0; i < keys.size(); ++i) keys[ends[bucket_of[i]]++] = spare[i];

    std::size_t previous_cut = 0;
    for (const std::size_t at : cuts) {
        const auto bucket = static_cast<std::uint8_t>((keys[at].center[axis] - low) * scale);
        const std::size_t first = std::max<std::size_t>(bucket == 0 ? 0 : ends[bucket - 1], previous_cut);
        const std::size_t size = ends[bucket] - first;
        if (size > 4 + keys.size() / 64) select(keys.subspan(first, size), at - first, axis);
        previous_cut = at;
    }
}

void tile(std::span<Key> keys, std::size_t unit, Key* spare) {
    const std::size_t parts = (keys.size() + unit - 1) / unit;
    if (parts <= 1) return;
    const Spread spread = spread_of(keys);
    if (spread.length[spread.longest_axis] == 0) return;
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
    const auto large = std::ranges::partition(keys, [&](const Key& key) { return sizes[key.index] <= limit; });
    const std::size_t small_count = large.size() > keys.size() / 2 ? keys.size() : keys.size() - large.size();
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
        tile_by_size(keys.subspan(first, std::min<std::size_t>(block_size, keys.size() - first)), sizes, fan, spare);
}

} // namespace frusta::detail
