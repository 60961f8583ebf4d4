# Compiles GLSL at build time and embeds it. For a shader NAME.EXT, the target's sources get
# frusta::spirv::NAME_EXT() from the header TARGET_spirv.hpp.
function(frusta_embed_shaders target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_spirv)
  set(header "#pragma once\n#include <cstdint>\n#include <span>\n")
  set(source "#include \"${target}_spirv.hpp\"\n")
  file(GLOB_RECURSE includes ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/*.glsl)
  foreach(shader ${ARGN})
    cmake_path(ABSOLUTE_PATH shader)
    cmake_path(GET shader FILENAME file)
    string(MAKE_C_IDENTIFIER ${file} name)
    add_custom_command(OUTPUT ${folder}/${file}.inc
      COMMAND ${Vulkan_GLSLC_EXECUTABLE} -O --target-env=vulkan1.1 -mfmt=c -I ${frusta_GLSL_INCLUDE_DIR}
        -o ${folder}/${file}.inc ${shader}
      DEPENDS ${shader} ${includes}
      COMMENT "Compiling ${file}" VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${file}.inc)
    string(APPEND header "namespace frusta::spirv { std::span<const std::uint32_t> ${name}(); }\n")
    string(APPEND source "std::span<const std::uint32_t> frusta::spirv::${name}() {\n"
      "    static constexpr std::uint32_t code[] =\n#include \"${file}.inc\"\n;\n    return code;\n}\n")
  endforeach()
  file(CONFIGURE OUTPUT ${folder}/${target}_spirv.hpp CONTENT "${header}")
  file(CONFIGURE OUTPUT ${folder}/${target}_spirv.cpp CONTENT "${source}")
  target_sources(${target} PRIVATE ${folder}/${target}_spirv.cpp)
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
