add_executable(frusta_headers_test headers.cpp headers.c)
frusta_target_defaults(frusta_headers_test)
target_link_libraries(frusta_headers_test PRIVATE frusta::frusta)
if(NOT MSVC)
  target_compile_options(frusta_headers_test PRIVATE -Wsign-conversion -Wdouble-promotion -Wundef -Wcast-qual
    "$<$<COMPILE_LANGUAGE:CXX>:-Wold-style-cast;-fno-exceptions;-fno-rtti>")
endif()
add_test(NAME platform.headers COMMAND frusta_headers_test)
set_tests_properties(platform.headers PROPERTIES LABELS library)

if(FRUSTA_PROJECT_CHECKS)
  add_test(NAME platform.apple_versions COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/apple_versions.sh)
endif()
