find_package(GTest QUIET)
find_package(glm CONFIG QUIET)
find_package(meshoptimizer CONFIG QUIET)
find_file(FRUSTA_LAVAPIPE NAMES lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json PATH_SUFFIXES share/vulkan/icd.d)
frusta_needs("the Vulkan tests" GTest_FOUND glm_FOUND meshoptimizer_FOUND)

add_executable(frusta_vulkan_tests
  cull_test.cpp guarantee_test.cpp limits_test.cpp meshlets_test.cpp occlusion_test.cpp rules_test.cpp weak_arithmetic.cpp)
frusta_target_defaults(frusta_vulkan_tests)
frusta_embed_shaders(frusta_vulkan_tests own_shader.comp)
target_link_libraries(frusta_vulkan_tests PRIVATE
  frusta_vulkan_host frusta_meshlet_world frusta_test_support glm::glm GTest::gtest_main)
if(NOT MSVC)
  target_compile_options(frusta_vulkan_tests PRIVATE -O1)
  set_source_files_properties(weak_arithmetic.cpp PROPERTIES COMPILE_OPTIONS "-frounding-math;-ffp-contract=off;-Wno-parentheses")
endif()

# Runs a program under the validation layers, whose every message fails the test. Where there is lavapipe it runs on
# that, with subgroups of the given size.
function(frusta_vulkan_test name subgroup_size)
  set(environment VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)
  if(FRUSTA_LAVAPIPE)
    math(EXPR bits "32 * ${subgroup_size}")
    list(APPEND environment VK_ICD_FILENAMES=${FRUSTA_LAVAPIPE} VK_DRIVER_FILES=${FRUSTA_LAVAPIPE}
      LP_NATIVE_VECTOR_WIDTH=${bits} FRUSTA_SUBGROUP_SIZE=${subgroup_size} MESA_SHADER_CACHE_DISABLE=true)
  endif()
  add_test(NAME vulkan.${name} COMMAND ${ARGN})
  set_tests_properties(vulkan.${name} PROPERTIES
    LABELS vulkan ENVIRONMENT "${environment}" FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)")
endfunction()

set(suite frusta_vulkan_tests --gtest_filter=-Layers.*)
if(FRUSTA_LAVAPIPE OR FRUSTA_STRICT)
  frusta_needs("the Vulkan tests" FRUSTA_LAVAPIPE)
  frusta_vulkan_test(subgroups_of_4 4 ${suite})
  frusta_vulkan_test(subgroups_of_8 8 ${suite})
  # At this width, Mesa 22 crashes as it compiles any fragment shader.
  frusta_vulkan_test(subgroups_of_16 16 ${suite}:TwoPasses.Draw*)
else()
  frusta_vulkan_test(on_this_device 8 ${suite})
endif()

# The others would pass just as well if the layers were off.
frusta_vulkan_test(layers_are_on 8 frusta_vulkan_tests --gtest_filter=Layers.*)
set_tests_properties(vulkan.layers_are_on PROPERTIES FAIL_REGULAR_EXPRESSION "" PASS_REGULAR_EXPRESSION SYNC-HAZARD)

if(TARGET example_vulkan_city)
  frusta_vulkan_test(example 8 example_vulkan_city 20000)
endif()
if(TARGET frusta_gpu_bench)
  frusta_vulkan_test(benchmark_answers 8 frusta_gpu_bench 50000)
endif()
if(TARGET frusta_cli)
  frusta_vulkan_test(command 8 frusta_cli cull --gpu --objects 20000)
  set_tests_properties(vulkan.command PROPERTIES PASS_REGULAR_EXPRESSION "Vulkan +[^\n;]+ a cull, on [^\n;]+\n")
  if(TARGET frusta_draw)
    frusta_vulkan_test(command_with_occlusion 8 frusta_cli cull --gpu --occlusion --objects 20000 --camera 1)
    set_tests_properties(vulkan.command_with_occlusion PROPERTIES PASS_REGULAR_EXPRESSION "Vulkan [^\n]+; it keeps [0-9][0-9][0-9]?\n")
    frusta_vulkan_test(verify_with_occlusion 8 frusta_cli verify --gpu --occlusion --objects 20000 --tour 10)
    frusta_vulkan_test(verify_animated 8 frusta_cli verify --gpu --occlusion --play --height 60
      ${PROJECT_BINARY_DIR}/tests/tools/samples/good/animated.gltf)
  endif()
  add_test(NAME vulkan.command_without_a_driver COMMAND frusta_cli cull --gpu --objects 100)
  add_test(NAME vulkan.plain_command_without_a_driver COMMAND frusta_cli cull --objects 100)
  set_tests_properties(vulkan.command_without_a_driver vulkan.plain_command_without_a_driver PROPERTIES
    LABELS vulkan ENVIRONMENT "VK_ICD_FILENAMES=none.json;VK_DRIVER_FILES=none.json")
  set_tests_properties(vulkan.command_without_a_driver PROPERTIES
    PASS_REGULAR_EXPRESSION "^frusta: --gpu: there is no Vulkan device")
endif()

if(FRUSTA_INSTALL)
  add_test(NAME vulkan.installed COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DCONFIG=$<CONFIG>
    -DWORK=${CMAKE_CURRENT_BINARY_DIR}/installed -DCXX=${CMAKE_CXX_COMPILER} "-DFLAGS=${CMAKE_CXX_FLAGS}"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/installed/check.cmake)
  set_tests_properties(vulkan.installed PROPERTIES LABELS vulkan)
endif()
