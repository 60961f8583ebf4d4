#include "module.hpp"

#include "arrays.hpp"

using namespace frusta;
using namespace frusta::python;

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro chooses how the module is passed
NB_MODULE(_frusta, module) {
    import_numpy();
    module.def(
        "instruction_set", [] { return describe(instruction_set()); }, "The SIMD instructions in use, such as 'AVX2'.");
    bind_frustum(module);
    bind_occlusion(module);
    bind_view(module);
    bind_cull(module);
    bind_scene(module);
}
