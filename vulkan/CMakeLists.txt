find_package(Vulkan 1.2 QUIET)
frusta_needs("the Vulkan back end" Vulkan_FOUND Vulkan_GLSLC_EXECUTABLE)
set(frusta_GLSL_INCLUDE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/include CACHE INTERNAL "For glslc -I")
include(Shaders.cmake)

# It calls Vulkan through the caller's loader, so it needs only the headers.
add_library(frusta_vulkan STATIC
  src/batch.cpp src/culler.cpp src/descriptors.cpp src/pack.cpp src/pyramid.cpp src/pyramid_header.cpp src/record.cpp
  src/status.cpp)
add_library(frusta::vulkan ALIAS frusta_vulkan)
frusta_target_defaults(frusta_vulkan)
frusta_embed_shaders(frusta_vulkan shaders/fit.comp shaders/group.comp shaders/meshlets.comp shaders/pyramid.comp
  shaders/pyramid_multisampled.comp shaders/refine.comp shaders/scan.comp shaders/test.comp shaders/write.comp)
target_include_directories(frusta_vulkan PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(frusta_vulkan PUBLIC frusta::frusta Vulkan::Headers)
set_target_properties(frusta_vulkan PROPERTIES
  EXPORT_NAME vulkan
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
)

# The device and buffers of this project's own programs. It is not installed.
add_library(frusta_vulkan_host STATIC EXCLUDE_FROM_ALL
  host/box_renderer.cpp host/gpu.cpp host/image.cpp host/job.cpp host/kernel.cpp)
frusta_target_defaults(frusta_vulkan_host)
frusta_embed_shaders(frusta_vulkan_host host/box.vert host/box.frag)
target_include_directories(frusta_vulkan_host PUBLIC .)
target_link_libraries(frusta_vulkan_host PUBLIC frusta::vulkan Vulkan::Vulkan)

# Vulkan's structs are meant to be left mostly 0.
if(NOT MSVC)
  target_compile_options(frusta_vulkan PRIVATE -Wno-missing-field-initializers)
  target_compile_options(frusta_vulkan_host PUBLIC -Wno-missing-field-initializers)
endif()
