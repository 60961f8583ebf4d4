// Plain answers to the questions of <frusta/query.hpp>, in higher precision.
#pragma once

#include "support/reference.hpp"

namespace frusta::test {

// The distance between two bounds, which is 0 or less if they touch. It is infinite if one is empty, and else 0 if
// one has a NaN.
Real gap(const Box& a, const Box& b);
Real gap(const Box& a, const Sphere& b);
Real gap(const Sphere& a, const Box& b);
Real gap(const Sphere& a, const Sphere& b);

// Where a ray enters a bound that is grown by `slack`. Infinite if it never does, or the bound has a NaN.
Real entry(const Ray& ray, const Box& box, Real slack = 0);
Real entry(const Ray& ray, const Sphere& sphere, Real slack = 0);

} // namespace frusta::test
