# A game whose flags could each undo the guarantee.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

set(CMAKE_CXX_FLAGS "-ffast-math -march=native -fno-exceptions -fno-rtti")
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
add_library(late_flags INTERFACE)
target_compile_options(late_flags INTERFACE -Ofast -ffp-contract=fast)
link_libraries(late_flags)

add_subdirectory(frusta)

# Its own code comes first, unoptimised too, so that the linker takes its copy of any inline function.
add_library(unoptimised OBJECT inline_copies.cpp)
set_source_files_properties(inline_copies.cpp PROPERTIES COMPILE_OPTIONS "-O0;-ffast-math")
target_link_libraries(unoptimised PRIVATE frusta::frusta)

find_package(GTest REQUIRED)
add_executable(game $<TARGET_OBJECTS:unoptimised> fast_math_test.cpp)
target_link_libraries(game PRIVATE frusta::frusta GTest::gtest_main)

# The library's tests judge with IEEE arithmetic, so only the library and the process's flush to zero are the game's.
add_executable(library_tests ${TEST_OBJECTS})
set_target_properties(library_tests PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(library_tests PRIVATE frusta::frusta GTest::gtest_main meshoptimizer)
