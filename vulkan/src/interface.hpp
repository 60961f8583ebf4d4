// What the host shares with shaders/interface.glsl.
#pragma once

#include "frusta/vulkan.hpp"

#include <array>
#include <cstdint>

namespace frusta::vulkan::detail {

inline constexpr std::uint32_t tile_size = 32 * cluster_size;

// Set 0 belongs to a chunk of objects. Set 1 holds one view's list.
enum Binding : std::uint32_t {
    views_binding,
    bounds_binding,
    matrices_binding,
    layers_binding,
    meshes_binding,
    clusters_binding,
    scratch_binding,
    counts_binding,
    binding_count
};

inline constexpr std::size_t array_count = clusters_binding - bounds_binding;

constexpr VkDescriptorType descriptor_type(std::uint32_t binding) {
    return binding == views_binding ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

struct Spacing {
    std::uint32_t first, stride;
};

// The push constants.
struct Dispatch {
    std::array<Spacing, array_count> arrays;
    std::uint32_t views, tiles, first_tile, objects, first_cluster, view;
};

template <class T>
constexpr T divide_up(T size, T unit) {
    return size / unit + (size % unit != 0 ? 1 : 0);
}

} // namespace frusta::vulkan::detail
