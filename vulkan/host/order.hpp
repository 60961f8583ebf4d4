// Clusters pay only where neighbours in the array are neighbours in the world.
#pragma once

#include <frusta/vulkan.hpp>

#include <algorithm>
#include <span>

namespace frusta::vulkan::host {

/// Halves finite boxes on the ground, along X and Z in turn, until each part is one cluster.
inline void sort_into_clusters(std::span<Box> boxes, bool along_x = true) {
    if (boxes.size() <= cluster_size) return;
    const std::size_t half = (boxes.size() / cluster_size + 1) / 2 * cluster_size;
    std::ranges::nth_element(boxes, boxes.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [=](const Box& box) { return along_x ? box.min.x : box.min.z; });
    sort_into_clusters(boxes.first(half), !along_x);
    sort_into_clusters(boxes.subspan(half), !along_x);
}

} // namespace frusta::vulkan::host
