find_package(GTest CONFIG QUIET)
frusta_needs("the tool's tests" GTest_FOUND)
include(GoogleTest)

add_library(frusta_samples STATIC samples.cpp)
target_link_libraries(frusta_samples PUBLIC frusta_worlds
  PRIVATE draco::draco fmt::fmt meshoptimizer::meshoptimizer OpenSSL::Crypto)

add_executable(frusta_tool_tests animation_test.cpp commands_test.cpp questions_test.cpp reader_test.cpp)
target_link_libraries(frusta_tool_tests PRIVATE frusta_commands frusta_samples meshoptimizer::meshoptimizer GTest::gtest_main)
gtest_discover_tests(frusta_tool_tests TEST_PREFIX tool. DISCOVERY_MODE PRE_TEST PROPERTIES LABELS tool)

set(samples ${CMAKE_CURRENT_BINARY_DIR}/samples)
add_executable(frusta_write_samples write_samples.cpp)
target_link_libraries(frusta_write_samples PRIVATE frusta_samples)
add_custom_command(TARGET frusta_write_samples POST_BUILD COMMAND frusta_write_samples ${samples} VERBATIM)

foreach(target frusta_samples frusta_tool_tests frusta_write_samples)
  frusta_target_defaults(${target})
  target_compile_options(${target} PRIVATE -O0) # they take longer to optimise than to run
endforeach()

add_test(NAME tool.program COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/program_test.sh
  $<TARGET_FILE:frusta_cli> ${samples} $<TARGET_NAME_IF_EXISTS:frusta_draw>)
set_tests_properties(tool.program PROPERTIES LABELS tool)

function(add_viewer_test)
  find_program(FRUSTA_XVFB_RUN xvfb-run)
  find_program(FRUSTA_XDOTOOL xdotool)
  frusta_needs("the viewer's test" FRUSTA_XVFB_RUN FRUSTA_XDOTOOL)
  # Without -noreset, the server starts again after each window, and refuses a program that connects just then.
  add_test(NAME tool.viewer COMMAND ${FRUSTA_XVFB_RUN} -a -s "-screen 0 1280x720x24 -noreset"
    ${CMAKE_CURRENT_SOURCE_DIR}/viewer_test.sh $<TARGET_FILE:frusta_cli> ${samples})
  set_tests_properties(tool.viewer PROPERTIES LABELS tool)
endfunction()
if(TARGET frusta_draw)
  add_viewer_test()
endif()

if(FRUSTA_FUZZER AND FRUSTA_CLANG)
  sanitized_target(gltf frusta_gltf . -O1)
  sanitized_target(model frusta_model "/(mesh|model|text).cpp")
  find_package(hwy CONFIG QUIET)
  set(libraries frusta draco::draco fmt::fmt meshoptimizer::meshoptimizer OpenSSL::Crypto simdjson::simdjson
    uriparser::uriparser)
  list(TRANSFORM libraries REPLACE ".+" "$<TARGET_LINKER_FILE:\\0>")
  add_fuzzer(reader ENTRY fuzz_reader.cpp LIKE frusta_gltf OBJECTS ${gltf} ${model}
    LIBRARIES ${libraries} $<$<TARGET_EXISTS:hwy::hwy>:$<TARGET_LINKER_FILE:hwy::hwy>>
    DEPENDS frusta frusta_write_samples
    RUNS 30000 ARGUMENTS ${samples}/good ${samples}/broken -max_len=8192)
endif()
