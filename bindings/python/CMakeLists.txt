# pip builds this folder, through ../../pyproject.toml.
cmake_minimum_required(VERSION 3.25)
project(frusta_python LANGUAGES CXX)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
find_package(nanobind CONFIG REQUIRED)
set(BUILD_SHARED_LIBS OFF)
add_subdirectory(../.. frusta EXCLUDE_FROM_ALL)

nanobind_add_module(_frusta NB_SUPPRESS_WARNINGS
  src/arrays.cpp
  src/bounds.cpp
  src/cull.cpp
  src/frustum.cpp
  src/module.cpp
  src/occlusion.cpp
  src/scene.cpp
  src/views.cpp
)
frusta_target_defaults(_frusta)
target_link_libraries(_frusta PRIVATE frusta::frusta Python::NumPy)

nanobind_add_stub(frusta_stub MODULE _frusta OUTPUT _frusta.pyi PYTHON_PATH $<TARGET_FILE_DIR:_frusta> DEPENDS _frusta)
install(TARGETS _frusta LIBRARY DESTINATION frusta)
install(FILES ${PROJECT_BINARY_DIR}/_frusta.pyi DESTINATION frusta)
