// Questions other than what a view sees: what a shape touches, and what a ray hits. A Scene answers both.
#pragma once

#include "frusta/cull.hpp"
#include "frusta/export.h"
#include "frusta/shapes.hpp"

#include <cstdint>
#include <memory>
#include <type_traits>

namespace frusta {

/// Replaces the output with the indices of the bounds that touch the shape, ascending. A bound within rounding of it
/// may be listed too. Unless `layers` is all_layers, a bound also has to share a bit of its `object_layers` with it.
/// A shape with a NaN touches everything, and the status is `not_finite`.
FRUSTA_API CullResult overlapping(const Sphere& sphere, const Bounds& bounds, const Output& output,
                                  std::uint32_t layers = all_layers, Strided<std::uint32_t> object_layers = {});
FRUSTA_API CullResult overlapping(const Box& box, const Bounds& bounds, const Output& output,
                                  std::uint32_t layers = all_layers, Strided<std::uint32_t> object_layers = {});

/// Distances along it are in lengths of `direction`.
struct Ray {
    Vec3 origin, direction;
    float max_distance = infinity;
};

struct Hit {
    std::uint32_t id;
    float distance;
};

/// Refers to the caller's exact test, a callable `float(Hit)`. It gets an object's id and the distance to its bound,
/// and returns the distance to the object itself, or infinity if the ray misses it.
class RayTest {
public:
    template <class Callable, class = std::enable_if_t<std::is_invocable_r_v<float, Callable&, Hit> &&
                                                       !std::is_same_v<std::decay_t<Callable>, RayTest>>>
    RayTest(Callable&& callable)
        : callable_(const_cast<std::remove_cvref_t<Callable>*>(std::addressof(callable))),
          call_([](void* self, Hit bound) {
              return static_cast<float>((*static_cast<std::remove_reference_t<Callable>*>(self))(bound));
          }) {}

    float operator()(Hit bound) const { return call_(callable_, bound); }

private:
    void* callable_;
    float (*call_)(void*, Hit);
};

} // namespace frusta
