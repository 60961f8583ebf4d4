find_package(GTest QUIET)
find_package(glm QUIET)
frusta_needs("the library's tests" GTest_FOUND glm_FOUND)

add_executable(frusta_tests
  batch_test.cpp
  bounds_test.cpp
  c_query_test.cpp
  c_test.cpp
  draw_list_test.cpp
  frustum_test.cpp
  guarantee_test.cpp
  inside_test.cpp
  lens_test.cpp
  meshlets_test.cpp
  mistakes_test.cpp
  occluders_test.cpp
  occlusion_test.cpp
  occlusion_guarantee_test.cpp
  query_test.cpp
  rules_test.cpp
  scene_history_test.cpp
  scene_test.cpp
  stack_test.cpp
  table_test.cpp
  traversal_test.cpp
  viewers_test.cpp
  volumes_test.cpp
  ${PROJECT_SOURCE_DIR}/src/scene/slots.cpp # tested by itself, and a shared library hides it
)
frusta_target_defaults(frusta_tests)
# Since version 13, GCC takes each loop over a list of Bounds for a mistake.
target_compile_options(frusta_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-reference>)
# Some tests use the library's own headers, and those use Highway's.
target_include_directories(frusta_tests PRIVATE $<TARGET_PROPERTY:frusta,INCLUDE_DIRECTORIES>)
target_link_libraries(frusta_tests PRIVATE frusta_test_support glm::glm GTest::gtest_main)
# The cross builds have no meshoptimizer.
if(TARGET frusta_meshlet_world)
  target_link_libraries(frusta_tests PRIVATE frusta_meshlet_world)
  target_compile_definitions(frusta_tests PRIVATE FRUSTA_HAS_MESHOPTIMIZER)
endif()
# Optimising the tests' own code takes longer than it saves.
target_compile_options(frusta_tests PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-Og>)

include(GoogleTest)
gtest_discover_tests(frusta_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 PROPERTIES LABELS library)
