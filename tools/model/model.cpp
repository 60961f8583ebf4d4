#include "tools/model/model.hpp"

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include <algorithm>

namespace frusta::tools {

namespace {

Extent with_some_size(Extent extent) {
    if (extent.empty()) extent.add(glm::dvec3(0));
    return extent.radius() > 1e-20 ? extent : Extent{extent.min - 1.0, extent.max + 1.0};
}

// The value that a share of the extents stay below.
template <class Measure>
double quantile(std::vector<Extent>& extents, double share, const Measure& measure) {
    const auto at = extents.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(extents.size() - 1));
    std::ranges::nth_element(extents, at, {}, measure);
    return measure(*at);
}

} // namespace

std::size_t Model::all_triangles() const {
    std::size_t sum = 0;
    for (const Object& object : objects) sum += meshes[object.mesh].triangles;
    return sum;
}

std::string Model::describe(std::uint32_t object) const {
    const Object& source = objects[object];
    return fmt::format("object {} '{}' (node {}, primitive {}, instance {})", object, name(object), source.node,
                       source.primitive, source.instance);
}

bool Model::has_points_or_lines() const {
    return std::ranges::any_of(meshes, [](const Mesh& mesh) { return mesh.topology < Topology::triangles; });
}

void Model::measure() {
    Extent all;
    for (const Box& box : boxes) all.add_if_finite(extent_of(box));
    extent = with_some_size(all);
}

Extent Model::bulk() const {
    constexpr std::size_t most_samples = 1000;
    constexpr double stray_distance = 50; // in radii of the ball that holds most objects
    std::vector<Extent> samples;
    for (std::size_t i = 0; i < boxes.size(); i += boxes.size() / most_samples + 1) {
        if (extent_of(boxes[i]).finite()) samples.push_back(extent_of(boxes[i]));
    }
    if (samples.empty()) return extent;
    glm::dvec3 middle;
    for (int axis = 0; axis < 3; ++axis)
        middle[axis] = quantile(samples, 0.5, [axis](const Extent& box) { return box.center()[axis]; });
    const double radius =
        quantile(samples, 0.8, [&](const Extent& box) { return glm::distance(box.center(), middle) + box.radius(); });
    Extent near;
    for (const Box& box : boxes) {
        const Extent own = extent_of(box);
        if (glm::distance(glm::clamp(middle, own.min, own.max), middle) <= stray_distance * radius)
            near.add_if_finite(own);
    }
    return with_some_size(near);
}

std::string as_options(const Viewpoint& viewpoint, const Model& model, Digits digits) {
    const glm::dvec3 eye = viewpoint.eye + model.origin;
    const double reach = std::max(1.0, glm::length(viewpoint.eye));
    // Far from zero, a few digits would move the eye by metres.
    const int precision = digits == Digits::all ? 17 : 6 + static_cast<int>(std::log10(1 + glm::length(eye) / reach));
    const auto number = [precision](double value) { return fmt::format("{:.{}g}", value + 0.0, precision); };
    const auto point = [&](const glm::dvec3& p) { return number(p.x) + "," + number(p.y) + "," + number(p.z); };
    return fmt::format("--eye {} --target {} --up {} --fov {} --aspect {} --near {} --far {}", point(eye),
                       point(eye + viewpoint.forward * reach), point(viewpoint.up),
                       number(glm::degrees(2 * std::atan(viewpoint.half_height))), number(viewpoint.aspect),
                       number(viewpoint.near_distance), number(viewpoint.far_distance));
}

glm::mat4x3 cube_onto(const Box& box) {
    const Extent extent = extent_of(box);
    const glm::vec3 half((extent.max - extent.min) / 2.0);
    return {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}, glm::vec3(extent.center())};
}

} // namespace frusta::tools
