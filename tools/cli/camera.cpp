#include "tools/cli/camera.hpp"

#include "tools/model/error.hpp"

#include <glm/trigonometric.hpp>

#include <algorithm>

namespace frusta::tools {
namespace {

bool up_is_usable(const Viewpoint& camera) { return glm::length(glm::cross(camera.forward, camera.up)) > 1e-9; }

bool defines_a_view(const Viewpoint& camera) {
    const glm::mat4 matrix(camera.projection() * camera.view());
    const bool fits_floats = std::isfinite(glm::dot(glm::vec4(1), matrix * glm::vec4(1)));
    return camera.half_height > 0 && camera.aspect > 0 && camera.near_distance < camera.far_distance &&
           (camera.orthographic || camera.near_distance > 0) && up_is_usable(camera) && fits_floats &&
           camera.frustum().valid();
}

std::optional<std::size_t> first_placed_camera(const Model& model) {
    const auto found = std::ranges::find_if(model.cameras, [](const auto& camera) { return camera.has_value(); });
    return found != model.cameras.end() ? std::optional<std::size_t>(found - model.cameras.begin()) : std::nullopt;
}

Viewpoint file_camera(const Model& model, std::size_t index) {
    if (model.cameras.empty()) fail("--camera {}: the scene has no cameras", index);
    if (index >= model.cameras.size())
        fail("--camera {}: the scene's cameras are 0 to {}", index, model.cameras.size() - 1);
    const std::optional<Viewpoint>& camera = model.cameras[index];
    if (!camera) fail("--camera {}: no node places that camera", index);
    return *camera;
}

void apply_lens(Viewpoint& camera, const CameraOptions& options) {
    if (options.fov && camera.orthographic) fail("--fov does not apply to an orthographic camera");
    if (options.fov) camera.half_height = std::tan(glm::radians(*options.fov) / 2);
    camera.aspect = options.aspect.value_or(camera.aspect);
    camera.near_distance = options.near_distance.value_or(camera.near_distance);
    camera.far_distance = options.far_distance.value_or(camera.far_distance);
    if (options.near_distance && !std::isfinite(camera.near_distance)) fail("--near must be finite");
    if (options.near_distance && !camera.orthographic && camera.near_distance <= 0) fail("--near must be above 0");
    if (options.far_distance && !camera.orthographic && camera.far_distance <= 0) fail("--far must be above 0");
    if (options.far_distance == endless && camera.orthographic) fail("--far must be finite for an orthographic camera");
    if ((options.near_distance || options.far_distance) && camera.near_distance >= camera.far_distance) {
        fail("--far ({}) must be beyond --near ({})", camera.far_distance, camera.near_distance);
    }
}

void aim(Viewpoint& camera, const glm::dvec3& eye, const glm::dvec3& target, const glm::dvec3& up) {
    if (eye == target) fail("--eye and --target are the same point");
    if (up == glm::dvec3(0)) fail("--up must not be zero");
    camera.eye = eye;
    camera.forward = glm::normalize(target - eye);
    camera.up = glm::normalize(up);
    if (!is_finite(camera.forward) || camera.forward == glm::dvec3(0)) fail("--eye and --target give no direction");
    if (!up_is_usable(camera)) fail("the camera looks along --up ({},{},{}), so give another --up", up.x, up.y, up.z);
}

// Backs away until every corner is in view.
void frame(Viewpoint& camera, const Extent& extent) {
    camera.forward = glm::normalize(glm::dvec3(-0.45, -0.45, -1));
    const glm::dmat3 turn(camera.view());
    double distance = 0;
    for (unsigned i = 0; i < 8; ++i) {
        const glm::dvec3 corner = turn * (extent.corner(i) - extent.center());
        const double across = std::max(std::abs(corner.x) / camera.aspect, std::abs(corner.y));
        distance = std::max(distance, corner.z + std::max(1.1 * across / camera.half_height, 2 * camera.near_distance));
    }
    camera.eye = extent.center() - camera.forward * distance;
}

} // namespace

ChosenCamera choose_camera(const Model& model, const CameraOptions& options) {
    const auto index = options.index || options.eye ? options.index : first_placed_camera(model);
    Viewpoint camera;
    if (index) {
        camera = file_camera(model, *index);
    } else {
        camera.near_distance =
            std::min({0.1, model.extent.radius() / 1000, options.far_distance.value_or(endless) / 1000});
    }
    apply_lens(camera, options);

    std::string source = index ? fmt::format("camera {}", *index) : options.eye ? "as given" : "framing the scene";
    if (options.eye && options.target) {
        aim(camera, *options.eye - model.origin, *options.target - model.origin, options.up.value_or(camera.up));
    } else if (!index) {
        frame(camera, model.extent);
    }

    if (defines_a_view(camera)) return {camera, std::move(source)};
    if (index && !defines_a_view(file_camera(model, *index))) {
        fail("camera {} defines no view; give another with --camera, or --eye and --target", *index);
    }
    fail("--eye, --fov, --aspect, --near and --far define no view that floats can hold");
}

std::string as_options(const Viewpoint& viewpoint, const Model& model) {
    // Every digit counts: far from zero, nine of them would move the eye by metres.
    const auto point = [](const glm::dvec3& p) { return fmt::format("{},{},{}", p.x + 0.0, p.y + 0.0, p.z + 0.0); };
    const glm::dvec3 eye = viewpoint.eye + model.origin;
    return fmt::format("--eye {} --target {} --up {} --fov {} --aspect {} --near {} --far {}", point(eye),
                       point(eye + viewpoint.forward * model.extent.radius()), point(viewpoint.up),
                       glm::degrees(2 * std::atan(viewpoint.half_height)), viewpoint.aspect, viewpoint.near_distance,
                       viewpoint.far_distance);
}

} // namespace frusta::tools
