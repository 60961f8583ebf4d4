#include "tools/gltf/cameras.hpp"

#include <numbers>

namespace frusta::tools::gltf {
namespace {

Viewpoint read_lens(const Json& json) {
    Viewpoint camera;
    camera.orthographic = json["type"].choice<bool>({"perspective", "orthographic"});
    const Json lens = json[json["type"].text()];
    camera.near_distance = lens.number_or("znear", camera.near_distance);
    camera.far_distance = lens.number_or("zfar", endless);
    if (camera.orthographic) {
        camera.half_height = std::abs(lens["ymag"].number());
        camera.aspect = std::abs(lens["xmag"].number()) / camera.half_height;
    } else {
        const double fov = lens["yfov"].number();
        camera.half_height = fov > 0 && fov < std::numbers::pi ? std::tan(fov / 2) : 0;
        if (const double aspect = lens.number_or("aspectRatio", 0); aspect != 0) camera.aspect = aspect;
    }
    return camera;
}

} // namespace

CameraEntry read_camera(const Json& json) {
    CameraEntry camera = {{.half_height = 0}, std::string(json.name())};
    try {
        camera.lens = read_lens(json);
    } catch (const Error&) { // it defines no view, which is said if it is used
    }
    return camera;
}

std::vector<OptionalIndex> add_cameras(const Document& document, Model& model) {
    std::vector<OptionalIndex> holders(document.cameras.size());
    for (const CameraEntry& camera : document.cameras) {
        SceneCamera& unplaced = model.cameras.emplace_back();
        unplaced.name = camera.name;
        unplaced.in_scene = false;
    }
    for (const bool in_scene : {true, false}) {
        for (const Index i : document.camera_nodes) {
            const Node& node = document.nodes[i];
            if (node.in_scene != in_scene || !node.camera || (holders[*node.camera] && !in_scene)) continue;
            const bool is_first = !holders[*node.camera];
            (is_first ? holders[*node.camera] : holders.emplace_back()) = i;
            const std::string& own_name = document.cameras[*node.camera].name;
            const std::string& node_name = document.node_names[node.number];
            SceneCamera& camera = is_first ? model.cameras[*node.camera] : model.cameras.emplace_back();
            camera.viewpoint = viewpoint_at(document, i, model.origin);
            camera.name = node_name.empty() ? own_name : node_name;
            if (is_first) camera.other_name = own_name;
            camera.in_scene = in_scene;
        }
    }
    return holders;
}

Viewpoint viewpoint_at(const Document& document, Index node, const glm::dvec3& origin) {
    const glm::dmat4x3& transform = document.nodes[node].transform;
    Viewpoint camera = document.cameras[document.nodes[node].camera.value_or(0)].lens;
    camera.eye = transform[3] - origin;
    camera.forward = -glm::normalize(transform[2]);
    camera.up = glm::normalize(transform[1]);
    return camera;
}

} // namespace frusta::tools::gltf
