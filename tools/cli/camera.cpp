#include "tools/cli/camera.hpp"

#include "tools/cli/names.hpp"
#include "tools/model/error.hpp"

#include <glm/trigonometric.hpp>

#include <algorithm>

namespace frusta::tools {
namespace {

std::optional<std::size_t> first_usable_camera(const Model& model) {
    const auto found = std::ranges::find_if(model.cameras, [](const SceneCamera& camera) {
        return camera.in_scene && camera.viewpoint && camera.viewpoint->defines_a_view();
    });
    return found != model.cameras.end() ? std::optional<std::size_t>(found - model.cameras.begin()) : std::nullopt;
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
    if (!camera.up_is_usable()) fail("the camera looks along --up ({},{},{}), so give another --up", up.x, up.y, up.z);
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

[[noreturn]] void refuse_view() {
    fail("--eye, --fov, --aspect, --near and --far define no view that floats can hold");
}

} // namespace

ChosenCamera scene_camera(const Model& model, std::size_t index, const CameraOptions& options) {
    const SceneCamera& entry = model.cameras[index];
    std::string source = "camera " + numbered(index, entry.name);
    if (!entry.viewpoint) fail("no node places {}", source);
    Viewpoint camera = *entry.viewpoint;
    apply_lens(camera, options);
    if (camera.defines_a_view()) return {camera, std::move(source), index};
    if (entry.viewpoint->defines_a_view()) refuse_view();
    fail("{} defines no view; give another with --camera, or --eye and --target", source);
}

std::optional<std::size_t> camera_index(const Model& model, const CameraOptions& options) {
    if (options.name) return find_camera(model, *options.name);
    return options.eye ? std::nullopt : first_usable_camera(model);
}

ChosenCamera choose_camera(const Model& model, const CameraOptions& options) {
    if (const auto index = camera_index(model, options)) return scene_camera(model, *index, options);

    Viewpoint camera;
    camera.near_distance = std::min({0.1, model.extent.radius() / 1000, options.far_distance.value_or(endless) / 1000});
    apply_lens(camera, options);
    if (options.eye && options.target) {
        aim(camera, *options.eye - model.origin, *options.target - model.origin, options.up.value_or(camera.up));
    } else {
        frame(camera, model.extent);
    }
    if (!camera.defines_a_view()) refuse_view();
    return {camera, options.eye ? "as given" : "framing the scene"};
}

} // namespace frusta::tools
