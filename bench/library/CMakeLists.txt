find_package(Bullet QUIET)
find_package(embree 3 QUIET)
find_package(fmt QUIET)
find_package(meshoptimizer CONFIG QUIET)
find_package(TBB QUIET)
find_path(CGLM_INCLUDE_DIR cglm/cglm.h)
find_path(FILAMENT_INCLUDE_DIR filament/Frustum.h PATH_SUFFIXES filament-1.9)
find_library(FILAMENT_LIBRARY filament)
frusta_needs("the benchmarks" BULLET_FOUND embree_FOUND fmt_FOUND meshoptimizer_FOUND TBB_FOUND CGLM_INCLUDE_DIR FILAMENT_INCLUDE_DIR FILAMENT_LIBRARY)

add_executable(frusta_bench
  arrays.cpp awkward.cpp bullet.cpp c_interface.cpp chart.cpp embree.cpp frames.cpp harness.cpp
  histories.cpp limits.cpp main.cpp meshlets.cpp occlusion.cpp peers.cpp queries.cpp scenes.cpp survey.cpp)
frusta_target_defaults(frusta_bench)
target_include_directories(frusta_bench SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS} ${CGLM_INCLUDE_DIR} ${FILAMENT_INCLUDE_DIR})
target_link_libraries(frusta_bench PRIVATE frusta_meshlet_world embree fmt::fmt TBB::tbb ${BULLET_LIBRARIES} ${FILAMENT_LIBRARY})

# The peers get every advantage. frusta itself is built with no flags.
set_source_files_properties(peers.cpp bullet.cpp embree.cpp limits.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast;-ffinite-math-only;-fno-math-errno;-fno-signed-zeros;-Wno-unknown-pragmas;-Wno-maybe-uninitialized")
