#pragma once

#include <glm/vec3.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace frusta::tools {

struct CameraOptions {
    std::optional<std::string> name; ///< Or its number.
    std::optional<glm::dvec3> eye, target, up;
    std::optional<double> fov, aspect, near_distance, far_distance;
};

struct Options {
    enum class Command { info, cull, report, path, render, verify, view };

    Command command = Command::cull;
    std::optional<std::string> scene;
    std::optional<std::size_t> city_objects;
    std::vector<std::string> allowed_folders;
    CameraOptions camera;

    std::optional<std::string> animation;
    std::optional<double> time, fps;
    bool play = false;

    bool occlusion = false, depth = false;
    bool json = false, list = false, culled = false, gpu = false;
    std::string output;
    std::optional<std::size_t> height;
    std::optional<std::size_t> tour, seed;
    std::optional<std::size_t> spheres, measure;
    std::optional<std::size_t> top;
    std::optional<std::string> poses;
    std::optional<std::size_t> max_objects, max_triangles;

    bool runs_through_clip() const { return play || fps || (animation && !time); }
};

/// Such as 1.5, 16/9 or 16:9.
double to_ratio(std::string_view text);

/// Absent where it printed the help or the version. Throws an Error for a bad command line.
std::optional<Options> parse_options(int argc, const char* const* argv);

} // namespace frusta::tools
