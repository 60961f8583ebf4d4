cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)

find_package(frusta REQUIRED)
if(CMAKE_DISABLE_FIND_PACKAGE_Vulkan)
  return()
endif()

find_package(frusta REQUIRED COMPONENTS vulkan)
add_executable(user user.cpp)
target_link_libraries(user PRIVATE frusta::vulkan)
add_custom_command(TARGET user POST_BUILD
  COMMAND user
  COMMAND Vulkan::glslc -I ${frusta_GLSL_INCLUDE_DIR} ${PROJECT_SOURCE_DIR}/../own_shader.comp -o own_shader.spv
  VERBATIM)
