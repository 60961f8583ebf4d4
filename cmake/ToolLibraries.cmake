# Finds the tool's libraries. The two that some systems do not package are fetched and built here.

# Sets `folder` to a checkout of a release, or to nothing where it cannot be fetched: the rest builds without it.
function(frusta_fetch folder repository tag)
  set(checkout ${PROJECT_BINARY_DIR}/fetched/${repository}-${tag})
  find_package(Git QUIET)
  if(GIT_FOUND AND NOT EXISTS ${checkout}/.git)
    message(STATUS "frusta: ${repository} is not installed, so it is fetched")
    execute_process(TIMEOUT 300 COMMAND ${GIT_EXECUTABLE} -c advice.detachedHead=false
      clone --quiet --depth 1 --branch ${tag} https://github.com/${repository}.git ${checkout})
  endif()
  if(EXISTS ${checkout}/LICENSE.md OR EXISTS ${checkout}/LICENSE.txt)
    set(${folder} ${checkout} PARENT_SCOPE)
  endif()
endfunction()

function(frusta_fetched_library name)
  cmake_parse_arguments(PARSE_ARGV 1 library "" "" "SOURCES;HEADERS")
  add_library(frusta_${name} STATIC ${library_SOURCES})
  target_compile_features(frusta_${name} PRIVATE cxx_std_17)
  target_include_directories(frusta_${name} SYSTEM PUBLIC ${library_HEADERS})
  add_library(${name}::${name} ALIAS frusta_${name})
endfunction()

# Each of these makes the target NAME::NAME, and sets NAME_FOUND.

function(frusta_find_meshoptimizer)
  find_package(meshoptimizer CONFIG QUIET GLOBAL)
  if(NOT meshoptimizer_FOUND)
    frusta_fetch(source zeux/meshoptimizer v1.0)
  endif()
  if(source)
    file(GLOB sources ${source}/src/*codec.cpp ${source}/src/vertexfilter.cpp)
    frusta_fetched_library(meshoptimizer SOURCES ${sources} HEADERS ${source}/src)
  endif()
  if(TARGET meshoptimizer::meshoptimizer)
    set(meshoptimizer_FOUND TRUE PARENT_SCOPE)
  endif()
endfunction()

# With its back ends for GLFW and OpenGL 3.
function(frusta_find_imgui)
  find_path(FRUSTA_IMGUI_BACKENDS imgui_impl_glfw.h PATH_SUFFIXES imgui/backends)
  find_path(FRUSTA_IMGUI_HEADERS imgui.h HINTS ${FRUSTA_IMGUI_BACKENDS} ${FRUSTA_IMGUI_BACKENDS}/..)
  find_library(FRUSTA_IMGUI_LIBRARY imgui)
  if(FRUSTA_IMGUI_BACKENDS AND FRUSTA_IMGUI_HEADERS AND FRUSTA_IMGUI_LIBRARY)
    # Debian's leaves out the parts of stb that it uses.
    find_library(FRUSTA_STB_LIBRARY stb)
    add_library(imgui::imgui INTERFACE IMPORTED GLOBAL)
    target_include_directories(imgui::imgui INTERFACE ${FRUSTA_IMGUI_HEADERS} ${FRUSTA_IMGUI_BACKENDS})
    target_link_libraries(imgui::imgui INTERFACE ${FRUSTA_IMGUI_LIBRARY} glfw
      $<$<BOOL:${FRUSTA_STB_LIBRARY}>:${FRUSTA_STB_LIBRARY}>)
  else()
    frusta_fetch(source ocornut/imgui v1.91.9)
    if(NOT source)
      return()
    endif()
    file(GLOB sources ${source}/imgui*.cpp ${source}/backends/imgui_impl_glfw.cpp ${source}/backends/imgui_impl_opengl3.cpp)
    frusta_fetched_library(imgui SOURCES ${sources} HEADERS ${source} ${source}/backends)
    target_compile_definitions(frusta_imgui PRIVATE GLFW_INCLUDE_NONE)
    target_link_libraries(frusta_imgui PRIVATE glfw)
  endif()
  set(imgui_FOUND TRUE PARENT_SCOPE)
endfunction()
