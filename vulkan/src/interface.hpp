// What the host shares with the shaders, and where things lie in the buffers that frusta writes.
#pragma once

#include "frusta/vulkan.hpp"

#include <cstdint>

namespace frusta::vulkan::detail {

using glsl::uint;
#include "../shaders/layouts.glsl"

static_assert(columns == cluster_size && most_views == max_views);
static_assert(sizeof(Dispatch) <= 128, "Vulkan promises no more push constants");
static_assert(static_cast<uint>(Shape::box) == shape_box && static_cast<uint>(Shape::padded_box) == shape_padded_box);
static_assert(static_cast<uint>(MatrixLayout::rows_3x4) == rows_3x4 &&
              static_cast<uint>(MatrixLayout::columns_4x3) == columns_4x3 &&
              static_cast<uint>(MatrixLayout::rows_4x4) == rows_4x4);

template <class T>
constexpr T divide_up(T size, T unit) {
    return size / unit + (size % unit != 0 ? 1 : 0);
}

// The scratch buffer starts with the views and then their rules, each at a multiple of any alignment.
inline constexpr VkDeviceSize widest_alignment = 256;
inline constexpr VkDeviceSize view_bytes = max_views * sizeof(PackedView);
inline constexpr VkDeviceSize rule_bytes = max_views * sizeof(PackedRules);
static_assert(view_bytes % widest_alignment == 0);

// Its words follow: these for each view, then these for the meshlets, and then a start for each object.
constexpr uint words_for_tiles(uint objects) { return divide_up(objects, tile_size) * words_of_tile + 1; }

constexpr uint words_in_half_of_history(uint capacity, uint meshlet_capacity) {
    return divide_up(capacity, tile_size) * columns + divide_up(meshlet_capacity, 32 / history_bits_of_meshlet);
}

// The rules that the GPU applies, and the first that cannot act.
Status pack_rules(const Frustum& frustum, const Rules& rules, PackedRules& packed);

} // namespace frusta::vulkan::detail
