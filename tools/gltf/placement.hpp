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
    /// Fitting reads every vertex of every turned object. Past this many reads, and a share for each object and
    /// mesh, large meshes get the box around their turned box, which keeps the time in proportion to the file.
    static constexpr std::size_t default_spare_reads = std::size_t{1} << 28;
    static constexpr std::size_t reads_per_object = 64;

    static constexpr std::size_t bytes_per_object =
        sizeof(Object) + sizeof(glm::mat4x3) + sizeof(Box) + sizeof(Extent) + sizeof(glm::dvec3);

    Placement(Model& model, std::size_t objects, std::size_t spare_reads);

    /// A transform that is not finite gives an object that is always kept.
    void add(const Object& object, glm::dmat4x3 world);

    /// Chooses the model's origin, and rounds the boxes outwards relative to it.
    void finish();

private:
    struct Fit {
        glm::dmat3 turn{0};
        Extent extent;
    };

    Extent fit(std::uint32_t mesh, const glm::dmat3& turn);

    Model& model_;
    std::vector<Extent> extents_;
    std::vector<glm::dvec3> translations_;
    std::vector<Fit> last_fits_; // for each mesh, since copies often share a turn
    std::size_t reads_left_;
    std::size_t loose_ = 0;
};

} // namespace frusta::tools::gltf
