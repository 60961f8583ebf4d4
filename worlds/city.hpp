// A round city on a river, in metres with +Y up: the clustered, ground-level world that most games and maps cull.
#pragma once

#include <frusta/frustum.hpp>
#include <frusta/shapes.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace frusta::worlds {

struct City {
    enum class Kind : std::uint8_t {
        street,
        pavement,
        lawn,
        water,
        house,
        tower,
        roof,
        car,
        trunk,
        foliage,
        furniture
    };

    std::vector<Box> boxes;  ///< Block by block, from the centre outwards.
    std::vector<Kind> kinds; ///< One for each box.
    Camera camera;           ///< Keeps about a tenth of the boxes.
    Camera on_foot;          ///< Stands in a street, and looks along it at the centre.
};

/// Exactly `objects` boxes. A million of them are about 9 km across.
City city(std::size_t objects, std::uint64_t seed = 1);

} // namespace frusta::worlds
