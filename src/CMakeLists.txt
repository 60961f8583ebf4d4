find_package(hwy REQUIRED)

add_library(frusta
  batch/cull.cpp
  batch/explain.cpp
  batch/index_list.cpp
  batch/results.cpp
  batch/rules.cpp
  batch/single.cpp
  batch/tracker.cpp
  geometry/camera.cpp
  geometry/deform.cpp
  geometry/edges.cpp
  geometry/exact.cpp
  geometry/fit.cpp
  geometry/hull.cpp
  geometry/margin.cpp
  geometry/reshape.cpp
  geometry/transform.cpp
  kernels/dispatch.cpp
  kernels/kernels.cpp
  scene/cell.cpp
  scene/edit.cpp
  scene/move.cpp
  scene/order.cpp
  scene/pool.cpp
  scene/query.cpp
  scene/router.cpp
  scene/tree.cpp
  scene/upkeep.cpp
  status.cpp
)
add_library(frusta::frusta ALIAS frusta)
frusta_target_defaults(frusta)
target_include_directories(frusta PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
target_link_libraries(frusta PRIVATE hwy::hwy)
set_target_properties(frusta PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
)
if(BUILD_SHARED_LIBS)
  target_compile_definitions(frusta PUBLIC FRUSTA_SHARED PRIVATE FRUSTA_BUILDING)
endif()

# The margins count IEEE roundings, so a parent project's -ffast-math must stop here.
if(MSVC)
  target_compile_options(frusta PRIVATE /fp:precise)
else()
  target_compile_options(frusta PRIVATE -fno-fast-math -fno-math-errno -ffp-contract=off)
  # The kernels are vectors already. What is left of their loops is too short to gain.
  set_source_files_properties(kernels/kernels.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
endif()
