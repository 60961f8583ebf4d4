cmake_minimum_required(VERSION 3.25)
project(frusta VERSION 0.1.0 DESCRIPTION "View-frustum culling that never loses a visible object" LANGUAGES CXX)

# Each part is left out, with a message, where its dependencies are missing. The library needs only Highway.
option(FRUSTA_TOOLS "Build the command-line tool" ${PROJECT_IS_TOP_LEVEL})
option(FRUSTA_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(FRUSTA_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FRUSTA_BENCHMARKS "Build the benchmarks" OFF)
option(FRUSTA_INSTALL "Install frusta and its CMake package" ${PROJECT_IS_TOP_LEVEL})
option(FRUSTA_STRICT "Treat warnings and missing dependencies as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

include(GNUInstallDirs)
include(cmake/Helpers.cmake)

add_subdirectory(src)

if(FRUSTA_TESTS)
  enable_testing()
endif()
if(FRUSTA_TOOLS OR FRUSTA_EXAMPLES OR FRUSTA_TESTS OR FRUSTA_BENCHMARKS)
  add_subdirectory(worlds)
endif()
if(FRUSTA_TOOLS)
  add_subdirectory(tools)
endif()
if(FRUSTA_TESTS)
  add_subdirectory(tests)
endif()
if(FRUSTA_INSTALL)
  include(cmake/Install.cmake)
endif()
