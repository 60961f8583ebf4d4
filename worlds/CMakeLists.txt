add_library(frusta_worlds STATIC
  city.cpp
  cloud.cpp
)
frusta_target_defaults(frusta_worlds)
target_include_directories(frusta_worlds PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(frusta_worlds PUBLIC frusta::frusta)

# A fused multiply-add would make a world differ between processors.
if(NOT MSVC)
  target_compile_options(frusta_worlds PRIVATE -ffp-contract=off)
endif()

find_package(meshoptimizer CONFIG QUIET)
if(meshoptimizer_FOUND)
  add_library(frusta_meshlet_world STATIC EXCLUDE_FROM_ALL meshlets.cpp)
  frusta_target_defaults(frusta_meshlet_world)
  target_link_libraries(frusta_meshlet_world PUBLIC frusta_worlds PRIVATE meshoptimizer::meshoptimizer)
endif()
