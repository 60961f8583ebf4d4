#pragma once

#include "tools/gltf/document.hpp"
#include "tools/gltf/json.hpp"

namespace frusta::tools::gltf {

/// The numbers are judged when a camera is used, so a bad one does not keep the file from being seen through another.
CameraEntry read_camera(const Json& json);

/// Lists the file's cameras, each at the first node that holds it, and then one for each further node in the scene.
/// Returns their nodes.
std::vector<OptionalIndex> add_cameras(const Document& document, Model& model);

/// The camera that a node holds. The node's scale is ignored.
Viewpoint viewpoint_at(const Document& document, Index node, const glm::dvec3& origin);

} // namespace frusta::tools::gltf
