#include "tools/model/viewpoint.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>

namespace frusta::tools {

glm::dmat4 Viewpoint::view() const { return glm::translate(glm::lookAtRH(glm::dvec3(0), forward, up), -eye); }

glm::dmat4 Viewpoint::projection() const {
    glm::dmat4 matrix(0);
    matrix[0][0] = 1 / (half_height * aspect);
    matrix[1][1] = 1 / half_height;
    const double depth = far_distance - near_distance;
    if (orthographic) {
        matrix[2][2] = 1 / depth;
        matrix[3][2] = far_distance / depth;
        matrix[3][3] = 1;
    } else {
        matrix[2][2] = near_distance / depth;
        matrix[2][3] = -1;
        matrix[3][2] = near_distance * (1 + near_distance / depth);
    }
    return matrix;
}

Frustum Viewpoint::frustum() const { return Frustum::from_matrices(view(), projection(), Depth::zero_to_one); }

bool Viewpoint::up_is_usable() const { return glm::length(glm::cross(forward, up)) > 1e-9; }

bool Viewpoint::defines_a_view() const {
    const glm::mat4 matrix(projection() * view());
    const bool fits_floats = std::isfinite(glm::dot(glm::vec4(1), matrix * glm::vec4(1)));
    return half_height > 0 && aspect > 0 && near_distance < far_distance && (orthographic || near_distance > 0) &&
           up_is_usable() && fits_floats && frustum().valid();
}

std::array<glm::dvec3, 8> Viewpoint::corners() const {
    const Extent lens = {{-half_height * aspect, -half_height, -near_distance},
                         {half_height * aspect, half_height, -far_distance}};
    const glm::dmat3 turn(view());
    std::array<glm::dvec3, 8> result = {};
    for (unsigned i = 0; i < 8; ++i) {
        const glm::dvec3 corner = lens.corner(i);
        const double spread = orthographic ? 1 : -corner.z;
        result[i] = eye + corner * glm::dvec3(spread, spread, 1) * turn;
    }
    return result;
}

Viewpoint Viewpoint::ending_at(const Extent& extent) const {
    double reach = near_distance + extent.radius() / 2;
    for (unsigned i = 0; i < 8; ++i) reach = std::max(reach, glm::dot(extent.corner(i) - eye, forward));
    Viewpoint result = *this;
    result.far_distance = std::min(far_distance, reach);
    return result;
}

Viewpoint overhead(const Extent& extent, double aspect) {
    const glm::dvec3 half = (extent.max - extent.min) / 2.0;
    const double radius = extent.radius();
    return {.eye = extent.center() + glm::dvec3(0, 2 * radius, 0),
            .forward = {0, -1, 0},
            .up = {0, 0, -1},
            .orthographic = true,
            .half_height = 1.06 * std::max({half.z, half.x / aspect, radius / 10}),
            .aspect = aspect,
            .near_distance = radius / 2,
            .far_distance = 4 * radius};
}

} // namespace frusta::tools
