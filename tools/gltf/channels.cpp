#include "tools/gltf/channels.hpp"

#include <array>
#include <charconv>

namespace frusta::tools::gltf {
namespace {

// In the order of Channel::Path.
constexpr auto path_names = std::to_array<std::string_view>(
    {"translation", "rotation", "scale", "weights", "extensions/KHR_node_visibility/visible"});

// Absent where it changes no node, as when it animates a colour.
std::optional<Channel> read_target(const Json& target, std::size_t nodes) {
    OptionalIndex node = target.index_if("node", nodes);
    std::string_view path = target["path"].text();
    if (const auto extension = target.extension("KHR_animation_pointer")) {
        constexpr std::string_view list = "/nodes/";
        path = (*extension)["pointer"].text();
        if (!path.starts_with(list)) return {};
        path.remove_prefix(list.size());
        std::from_chars(path.data(), path.data() + path.size(), node.emplace(UINT32_MAX));
        if (*node >= nodes) fail("its pointer names no node");
        path.remove_prefix(path.find('/') + 1);
    }
    const auto found = std::ranges::find(path_names, path);
    if (!node || found == path_names.end()) return {};
    return Channel{.node = *node, .path = static_cast<Channel::Path>(found - path_names.begin())};
}

std::vector<Channel> read_channels(const Json& animation, const Document& document) {
    const std::vector<Json> samplers = animation.list("samplers", [](const Json& json) { return json; });
    std::vector<Channel> channels;
    animation.for_each("channels", [&](const Json& json) {
        std::optional<Channel> channel = read_target(json["target"], document.nodes.size());
        if (!channel) return;
        const Json& sampler = samplers[json["sampler"].index(samplers.size())];
        channel->times = sampler["input"].index(document.accessors.size());
        channel->values = sampler["output"].index(document.accessors.size());
        const auto kind = sampler.find("interpolation");
        if (kind && kind->spelled() == "STEP") channel->interpolation = Channel::Interpolation::step;
        if (kind && kind->spelled() == "CUBICSPLINE") channel->interpolation = Channel::Interpolation::cubic;
        channels.push_back(*channel);
    });
    return channels;
}

} // namespace

void read_animations(const Json& root, bool channels, Document& document) {
    root.for_each("animations", [&](const Json& json) {
        Animation& animation = document.animations.emplace_back();
        try {
            animation.clip.name = json.name();
            if (channels) animation.channels = read_channels(json, document);
        } catch (const Error& error) {
            animation.clip.fault = error.what();
        }
        for (const Channel& channel : animation.channels) {
            Node& node = document.nodes[channel.node];
            (channel.path == Channel::Path::weights   ? node.morphs
             : channel.path == Channel::Path::visible ? node.blinks
                                                      : node.moves) = true;
        }
    });
}

} // namespace frusta::tools::gltf
