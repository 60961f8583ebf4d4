#pragma once

#include "tools/model/model.hpp"

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace frusta::tools {

/// Culls the boxes of a model, which must outlive it, through Vulkan. It throws where there is no device, or no Vulkan
/// in this build.
class GpuCuller {
public:
    /// Draws the opaque ones of some objects, and returns the depths row by row from the bottom.
    using DrawDepths =
        std::function<std::vector<float>(const Viewpoint&, std::span<const std::uint32_t>, int width, int height)>;

    /// With `draw_depths`, it has occlusion too.
    GpuCuller(const Model& model, DrawDepths draw_depths);
    ~GpuCuller();

    struct Frame {
        std::vector<std::uint32_t> kept; ///< By either pass, ascending.
        double seconds;                  ///< By timestamp queries, without the drawing.
    };
    /// After a cut, it also looks at the finished picture, so that the next frame draws less.
    Frame cull(const Viewpoint& camera, int height, bool is_cut);

    std::string device() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace frusta::tools
