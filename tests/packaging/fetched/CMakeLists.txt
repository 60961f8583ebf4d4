# An engine that enables only C.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C)

include(FetchContent)
FetchContent_Declare(frusta GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(frusta)

add_executable(game from_c.c)
target_link_libraries(game PRIVATE frusta::frusta)
