// Unoptimised under -ffast-math, this leaves copies of inline functions that know no NaN or infinity.
#include <algorithm>
#include <cmath>

template <class Real>
bool is_odd(Real a, Real b) {
    return std::isnan(a) || std::isinf(a) || !std::isfinite(a) || std::signbit(std::abs(std::min(a, std::max(a, b))));
}

template bool is_odd(float, float);
template bool is_odd(double, double);
