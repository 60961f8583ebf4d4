# The cross presets include this after project(). Debian has GoogleTest and glm for the host only, but has their sources.
include(FetchContent)
set(BUILD_GMOCK OFF)
set(INSTALL_GTEST OFF)
FetchContent_Declare(GTest SOURCE_DIR /usr/src/googletest SYSTEM OVERRIDE_FIND_PACKAGE)
block()
  set(BUILD_SHARED_LIBS OFF)
  set(CMAKE_CXX_FLAGS_RELEASE -O0)
  FetchContent_MakeAvailable(GTest)
endblock()

# A folder of its own, since the rest of /usr/include is the host's.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/glm)
file(CREATE_LINK /usr/include/glm ${PROJECT_BINARY_DIR}/glm/glm SYMBOLIC)
add_library(glm::glm INTERFACE IMPORTED)
target_include_directories(glm::glm INTERFACE ${PROJECT_BINARY_DIR}/glm)
file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/glm-config.cmake)

# Windows looks for the compiler's DLLs beside the program.
if(MINGW)
  foreach(name libgcc_s_seh-1 libstdc++-6 libwinpthread-1)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name}.dll
      OUTPUT_VARIABLE dll OUTPUT_STRIP_TRAILING_WHITESPACE)
    file(COPY ${dll} DESTINATION ${PROJECT_BINARY_DIR}/bin)
  endforeach()
endif()
