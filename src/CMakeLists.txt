add_library(frusta
  bounds/deform.cpp
  bounds/fit.cpp
  bounds/layouts.cpp
  bounds/transform.cpp
  c/arrays.cpp
  c/bounds.cpp
  c/draw_list.cpp
  c/explain.cpp
  c/frustum.cpp
  c/library.cpp
  c/meshlets.cpp
  c/occlusion.cpp
  c/query.cpp
  c/scene.cpp
  c/single.cpp
  c/tracker.cpp
  cull/arrays.cpp
  cull/draw_list.cpp
  cull/draw_order.cpp
  cull/explain.cpp
  cull/float_viewers.cpp
  cull/index_list.cpp
  cull/meshlets.cpp
  cull/mistakes.cpp
  cull/plan.cpp
  cull/reporter.cpp
  cull/results.cpp
  cull/stages.cpp
  cull/tracker.cpp
  depth/layers.cpp
  depth/screen.cpp
  frustum/camera.cpp
  frustum/casters.cpp
  frustum/cube.cpp
  frustum/data.cpp
  frustum/intersect.cpp
  frustum/lens.cpp
  frustum/narrow.cpp
  frustum/portal.cpp
  frustum/reshape.cpp
  frustum/viewers.cpp
  geometry/affine.cpp
  geometry/edges.cpp
  geometry/exact.cpp
  geometry/extremes.cpp
  geometry/hull.cpp
  geometry/margin.cpp
  kernels/dispatch.cpp
  kernels/drawing.cpp
  kernels/kernels.cpp
  kernels/radix_sort.cpp
  occlusion/mesh.cpp
  occlusion/occluders.cpp
  occlusion/occlusion.cpp
  occlusion/outline.cpp
  occlusion/painter.cpp
  occlusion/patch_choice.cpp
  occlusion/patches.cpp
  occlusion/projected_mesh.cpp
  occlusion/rasterizer.cpp
  occlusion/seams.cpp
  occlusion/search.cpp
  occlusion/topology.cpp
  query/overlap.cpp
  query/raycast.cpp
  scene/build.cpp
  scene/cull.cpp
  scene/edit.cpp
  scene/inspect.cpp
  scene/memory.cpp
  scene/move.cpp
  scene/mover_trees.cpp
  scene/order.cpp
  scene/pool.cpp
  scene/rebuild.cpp
  scene/router.cpp
  scene/slots.cpp
  scene/top_tree.cpp
  scene/tree.cpp
  scene/upkeep.cpp
  status.cpp
)
add_library(frusta::frusta ALIAS frusta)
frusta_target_defaults(frusta)
target_include_directories(frusta PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
set_target_properties(frusta PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  # A project that enables only C has no C++ compiler to ask this of.
  INTERFACE_COMPILE_FEATURES $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>
)

if(BUILD_SHARED_LIBS)
  target_compile_definitions(frusta PUBLIC FRUSTA_SHARED PRIVATE FRUSTA_BUILDING)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    target_link_options(frusta PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  endif()
else()
  # A C compiler does not link the C++ runtime by itself.
  set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER runtime INCLUDE REGEX "^(.*c\\+\\+.*|m)$")
  list(REMOVE_DUPLICATES runtime)
  foreach(library ${runtime})
    target_link_libraries(frusta INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
  endforeach()
  set(frusta_cxx_runtime ${runtime} PARENT_SCOPE)
endif()

include(${PROJECT_SOURCE_DIR}/cmake/Highway.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/LibraryFlags.cmake)

if(NOT MSVC)
  # The kernels are vectors already. What is left of their loops is too short to gain.
  set_property(SOURCE kernels/kernels.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-tree-vectorize)
  # A single test is two short functions, whose time varies by a fifth with where they fall in a cache line.
  set_property(SOURCE frustum/intersect.cpp kernels/kernels.cpp APPEND PROPERTY COMPILE_OPTIONS -falign-functions=64)
endif()
