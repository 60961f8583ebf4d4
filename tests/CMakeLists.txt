add_library(frusta_test_support STATIC
  support/cameras.cpp
  support/chains.cpp
  support/occlusion_trial.cpp
  support/paths.cpp
  support/queries.cpp
  support/ray_caster.cpp
  support/reference.cpp
  support/scene_model.cpp
)
frusta_target_defaults(frusta_test_support)
target_include_directories(frusta_test_support PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/src)
find_package(Threads REQUIRED)
target_link_libraries(frusta_test_support PUBLIC frusta_worlds Threads::Threads)

add_subdirectory(library)
add_subdirectory(platforms)
if(FRUSTA_PROJECT_CHECKS)
  add_subdirectory(docs)
  add_subdirectory(packaging)
endif()
if(FRUSTA_FUZZER)
  add_subdirectory(fuzz)
endif()
