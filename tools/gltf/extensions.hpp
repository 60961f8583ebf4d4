// Which required extensions stop a file from being read.
#pragma once

#include "tools/gltf/json.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace frusta::tools::gltf {

inline constexpr std::string_view draco_extension = "KHR_draco_mesh_compression";
inline constexpr std::string_view instancing_extension = "EXT_mesh_gpu_instancing";
inline constexpr std::string_view center_extension = "CESIUM_RTC";
inline constexpr std::string_view splat_extension = "KHR_gaussian_splatting";
inline constexpr std::string_view visibility_extension = "KHR_node_visibility";

inline std::optional<Json> meshopt_of(const Json& json) {
    const auto current = json.extension("KHR_meshopt_compression");
    return current ? current : json.extension("EXT_meshopt_compression");
}

inline bool is_read(std::string_view name) {
    return name == draco_extension || name == instancing_extension || name == center_extension ||
           name == splat_extension || name == visibility_extension || name == "KHR_meshopt_compression" ||
           name == "EXT_meshopt_compression" || name == "KHR_mesh_quantization";
}

/// Names run VENDOR_scope_feature. These scopes move no vertex, though some hang on nodes and primitives.
inline bool is_known_to_leave_geometry(std::string_view name) {
    constexpr auto scopes = std::to_array<std::string_view>(
        {"materials_", "texture_", "packing_", "technique", "lights_", "animation_", "audio", "xmp", "physics_",
         "implicit_shapes", "interactivity", "node_hoverability", "node_selectability", "structural_metadata",
         "mesh_features", "instance_features"});
    name.remove_prefix(name.find('_') + 1);
    return std::ranges::any_of(scopes, [&](std::string_view scope) { return name.starts_with(scope); });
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
