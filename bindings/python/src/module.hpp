// The parts of the module, in the order in which they name each other's types.
#pragma once

#include <nanobind/nanobind.h>

namespace frusta::python {

void bind_frustum(nanobind::module_& module);
void bind_occlusion(nanobind::module_& module);
void bind_view(nanobind::module_& module);
void bind_cull(nanobind::module_& module);
void bind_scene(nanobind::module_& module);

} // namespace frusta::python
