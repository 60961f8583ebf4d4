#pragma once

#include <glm/vec3.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace frusta::tools {

struct CameraOptions {
    std::optional<std::size_t> index;
    std::optional<glm::dvec3> eye, target, up;
    std::optional<double> fov, aspect, near_distance, far_distance;
};

struct Options {
    enum class Command { cull, render, verify, view };

    Command command = Command::cull;
    std::optional<std::string> scene;
    std::optional<std::size_t> city_objects;
    CameraOptions camera;

    bool occlusion = false, depth = false;
    bool json = false, list = false, gpu = false;
    std::string output;
    std::optional<std::size_t> height;
    std::optional<std::size_t> tour, seed;
    std::optional<std::size_t> spheres, measure;
};

/// Absent where it printed the help or the version. Throws an Error for a bad command line.
std::optional<Options> parse_options(int argc, const char* const* argv);

} // namespace frusta::tools
