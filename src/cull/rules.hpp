#pragma once

#include "kernels/kernels.hpp"

namespace frusta::detail {

// Rounds a view's rules, if it has any, towards keeping.
Filter filter_for(const Frustum& frustum, const Rules* rules);

} // namespace frusta::detail
