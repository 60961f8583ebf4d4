# The WebAssembly module is the library's C interface, with nothing added. It exports what src/native.ts declares.
cmake_minimum_required(VERSION 3.25)
project(frusta_js LANGUAGES CXX)

# With exceptions, running out of memory comes back as a status.
add_compile_options(-fwasm-exceptions -mbulk-memory -mnontrapping-fptoint -fno-rtti -fno-threadsafe-statics)
set(CMAKE_BUILD_TYPE MinSizeRel)
set(CMAKE_CXX_FLAGS_MINSIZEREL "-Oz -DNDEBUG")
set(FRUSTA_ALWAYS_OPTIMIZE OFF)
add_subdirectory(../.. frusta EXCLUDE_FROM_ALL)
target_compile_definitions(frusta PRIVATE FRUSTA_FOR_JAVASCRIPT)

# No caller's flags can reach the library here, so it may be optimised as a whole. Its loops over objects stay quick.
get_target_property(sources frusta SOURCES)
list(TRANSFORM sources PREPEND ${frusta_SOURCE_DIR}/src/ REGEX "^[^/]")
set_property(SOURCE ${sources} TARGET_DIRECTORY frusta APPEND PROPERTY COMPILE_OPTIONS -flto)
list(FILTER sources INCLUDE REGEX "/(kernels/[a-z_]+|scene/(build|cull|order|rebuild|tree)|cull/(reporter|stages))[.]cpp")
set_property(SOURCE ${sources} TARGET_DIRECTORY frusta APPEND PROPERTY COMPILE_OPTIONS -Os)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/native.ts)
file(READ src/native.ts declarations)
string(REGEX MATCHALL "frusta_[a-z_]+" functions "${declarations}")
list(TRANSFORM functions PREPEND _)
list(JOIN functions "," functions)

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_executable(module ${PROJECT_BINARY_DIR}/empty.cpp)
set_target_properties(module PROPERTIES OUTPUT_NAME frusta SUFFIX .wasm)
target_link_libraries(module PRIVATE frusta::frusta)
target_link_options(module PRIVATE -fwasm-exceptions --no-entry -sSTANDALONE_WASM -sJS_MATH -sMALLOC=emmalloc
  -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=1MB -sSTACK_SIZE=128KB -sEXPORTED_FUNCTIONS=_malloc,_free,${functions})
