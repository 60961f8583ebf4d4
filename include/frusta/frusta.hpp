// frusta tells a renderer what it need not draw. It errs one way only: a bound that touches the view is always
// kept, and one within a rounding margin of it may be.
#pragma once

#if __cplusplus <= 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG > 201703L)
#error "frusta.hpp needs C++20: compile with -std=c++20 or /std:c++20, or use frusta.h."
#else

#include "frusta/bounds.hpp"
#include "frusta/cull.hpp"
#include "frusta/deform.hpp"
#include "frusta/draw_list.hpp"
#include "frusta/fit.hpp"
#include "frusta/frustum.hpp"
#include "frusta/index_list.hpp"
#include "frusta/instruction_set.hpp"
#include "frusta/matrix.hpp"
#include "frusta/meshlets.hpp"
#include "frusta/occlusion.hpp"
#include "frusta/parallel.hpp"
#include "frusta/query.hpp"
#include "frusta/scene.hpp"
#include "frusta/shapes.hpp"
#include "frusta/status.hpp"
#include "frusta/strided.hpp"
#include "frusta/tracker.hpp"
#include "frusta/transform.hpp"
#include "frusta/version.h"
#include "frusta/view.hpp"

#endif
