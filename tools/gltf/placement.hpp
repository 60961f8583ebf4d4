#pragma once

#include "tools/model/model.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace frusta::tools::gltf {

/// Adds objects to a Model, each with the box around its vertices as they lie in the world. For a turned object,
/// that is smaller than the box around its turned box.
class Placement {
public:
    /// Fitting reads every vertex of every turned or deformed object. Past this many reads, and a share for each object
    /// and mesh, large meshes get a box that needs none, which keeps the time in proportion to the file.
    static constexpr std::size_t default_spare_reads = std::size_t{1} << 28;
    static constexpr std::size_t reads_per_object = 64;

    static constexpr std::size_t bytes_per_object =
        sizeof(Object) + sizeof(glm::mat4x3) + sizeof(Box) + sizeof(Extent) + sizeof(glm::dvec3);

    Placement(Model& model, std::size_t objects, std::size_t spare_reads);

    /// Gives its pose an extent. A transform that is not finite gives an object that is always kept.
    void add(const Object& object, glm::dmat4x3 world);

    /// Chooses the model's origin, and rounds the boxes outwards relative to it.
    void finish();

private:
    struct Fit {
        glm::dmat3 turn{0};
        Extent extent;
    };

    bool can_read(std::size_t reads);
    void fit_pose(const Object& object);
    Extent fit(const Object& object, const glm::dmat3& turn);

    Model& model_;
    std::vector<Extent> extents_;
    std::vector<glm::dvec3> translations_;
    std::vector<Fit> last_fits_; // for each mesh, since copies often share a turn
    std::uint32_t last_pose_ = no_pose;
    std::vector<glm::vec3> posed_; // that pose's vertices, if they could be read
    std::size_t reads_left_;
    std::size_t loose_ = 0;
};

/// Places an object again, in the box around its turned box.
void move_object(Model& model, std::uint32_t object, glm::dmat4x3 world);

} // namespace frusta::tools::gltf
