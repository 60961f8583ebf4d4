cmake_minimum_required(VERSION 3.18)
project(game LANGUAGES ${LANGUAGE})

find_package(frusta 0.1 REQUIRED)
add_executable(game $<IF:$<STREQUAL:${LANGUAGE},C>,from_c.c,game.cpp>)
target_link_libraries(game PRIVATE frusta::frusta)
