include(${PROJECT_SOURCE_DIR}/cmake/ToolLibraries.cmake)
foreach(package CLI11 draco fmt glm simdjson uriparser)
  find_package(${package} CONFIG QUIET GLOBAL)
endforeach()
find_package(OpenSSL QUIET GLOBAL COMPONENTS Crypto) # for base64
frusta_needs("the command-line tool" CLI11_FOUND draco_FOUND fmt_FOUND glm_FOUND OPENSSL_FOUND simdjson_FOUND
  uriparser_FOUND)
frusta_find_meshoptimizer()
frusta_needs("the command-line tool" meshoptimizer_FOUND)

add_library(frusta_model STATIC
  model/culler.cpp
  model/generated.cpp
  model/mesh.cpp
  model/model.cpp
  model/text.cpp
  model/viewpoint.cpp
)
frusta_target_defaults(frusta_model)
target_link_libraries(frusta_model PUBLIC frusta_worlds fmt::fmt glm::glm)

add_library(frusta_gltf STATIC
  gltf/animator.cpp
  gltf/buffers.cpp
  gltf/cameras.cpp
  gltf/channels.cpp
  gltf/document.cpp
  gltf/draco.cpp
  gltf/files.cpp
  gltf/hierarchy.cpp
  gltf/material.cpp
  gltf/meshes.cpp
  gltf/objects.cpp
  gltf/other_formats.cpp
  gltf/placement.cpp
  gltf/poser.cpp
  gltf/reader.cpp
  gltf/storage.cpp
  gltf/syntax.cpp
  gltf/track.cpp
  gltf/vertices.cpp
)
frusta_target_defaults(frusta_gltf)
target_link_libraries(frusta_gltf PUBLIC frusta_model
  PRIVATE draco::draco meshoptimizer::meshoptimizer OpenSSL::Crypto simdjson::simdjson uriparser::uriparser)

add_library(frusta_commands STATIC
  cli/camera.cpp
  cli/cull.cpp
  cli/gpu.cpp
  cli/info.cpp
  cli/json_text.cpp
  cli/names.cpp
  cli/options.cpp
  cli/path.cpp
  cli/poses.cpp
  cli/spelling.cpp
  cli/subject.cpp
  cli/table.cpp
)
frusta_target_defaults(frusta_commands)
target_link_libraries(frusta_commands PUBLIC frusta_gltf PRIVATE CLI11::CLI11 simdjson::simdjson)
set_source_files_properties(cli/options.cpp PROPERTIES
  COMPILE_DEFINITIONS FRUSTA_VERSION_TEXT="${PROJECT_VERSION}"
  COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>) # CLI11 takes long to optimise, and runs once

if(TARGET frusta_vulkan_host)
  target_link_libraries(frusta_commands PRIVATE frusta_vulkan_host)
  set_source_files_properties(cli/gpu.cpp PROPERTIES COMPILE_DEFINITIONS FRUSTA_HAS_VULKAN)
endif()

add_subdirectory(draw)
if(TARGET frusta_draw)
  target_sources(frusta_commands PRIVATE cli/render.cpp cli/report.cpp cli/verify.cpp cli/view.cpp)
  target_link_libraries(frusta_commands PUBLIC frusta_draw)
  target_compile_definitions(frusta_commands PUBLIC FRUSTA_DRAWS)
endif()

add_executable(frusta_cli cli/main.cpp)
frusta_target_defaults(frusta_cli)
target_link_libraries(frusta_cli PRIVATE frusta_commands)
set_target_properties(frusta_cli PROPERTIES OUTPUT_NAME frusta INSTALL_RPATH_USE_LINK_PATH ON)
if(BUILD_SHARED_LIBS)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(frusta_cli PROPERTIES
    INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${bin_to_lib}")
endif()
if(FRUSTA_INSTALL)
  install(TARGETS frusta_cli)
endif()
