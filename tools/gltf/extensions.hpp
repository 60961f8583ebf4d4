// Which required extensions stop a file from being read.
#pragma once

#include "tools/gltf/json.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace frusta::tools::gltf {

inline constexpr std::string_view draco_extension = "KHR_draco_mesh_compression";
inline constexpr std::string_view meshopt_extension = "EXT_meshopt_compression";
inline constexpr std::string_view instancing_extension = "EXT_mesh_gpu_instancing";

inline bool is_read(std::string_view name) {
    return name == draco_extension || name == meshopt_extension || name == instancing_extension ||
           name == "KHR_mesh_quantization";
}

/// The families of registered extensions that move no vertex, some of which hang on nodes and primitives.
inline bool is_known_to_leave_geometry(std::string_view name) {
    constexpr auto families = std::to_array<std::string_view>({"KHR_materials_",
                                                               "EXT_materials_",
                                                               "ADOBE_materials_",
                                                               "KHR_texture_",
                                                               "EXT_texture_",
                                                               "MSFT_texture_",
                                                               "MSFT_packing_",
                                                               "KHR_techniques_",
                                                               "KHR_lights_",
                                                               "EXT_lights_",
                                                               "KHR_animation_",
                                                               "KHR_audio",
                                                               "KHR_xmp",
                                                               "KHR_physics_",
                                                               "KHR_implicit_shapes",
                                                               "KHR_interactivity",
                                                               "KHR_node_hoverability",
                                                               "KHR_node_selectability",
                                                               "KHR_node_visibility",
                                                               "EXT_structural_metadata",
                                                               "EXT_mesh_features",
                                                               "EXT_instance_features"});
    return std::ranges::any_of(families, [&](std::string_view family) { return name.starts_with(family); });
}

/// An unknown extension leaves geometry alone if the file uses it, and only on things that hold no geometry.
inline bool is_used_away_from_geometry(const Json& root, std::string_view name) {
    const auto used_in = [&](const char* list) {
        const auto member = root.find(list);
        return member && member->carries(name);
    };
    return std::ranges::any_of(std::array{"materials", "textures", "images", "samplers", "animations"}, used_in) &&
           std::ranges::none_of(
               std::array{"buffers", "bufferViews", "accessors", "meshes", "skins", "cameras", "nodes", "scenes"},
               used_in);
}

inline void check_required_extensions(const Json& root) {
    constexpr std::size_t most = 100; // each unknown one costs a pass over the file
    if (root.size_of("extensionsRequired") > most) fail("extensionsRequired has more entries than the limit, {}", most);
    for (const std::string_view name : root.list("extensionsRequired", [](const Json& item) { return item.text(); })) {
        if (!is_read(name) && !is_known_to_leave_geometry(name) && !is_used_away_from_geometry(root, name)) {
            fail("it requires the extension {:.100}, which may change geometry and which frusta cannot read", name);
        }
    }
}

} // namespace frusta::tools::gltf
