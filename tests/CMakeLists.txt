add_library(frusta_test_support STATIC support/cameras.cpp support/paths.cpp support/reference.cpp support/scene_model.cpp)
frusta_target_defaults(frusta_test_support)
target_include_directories(frusta_test_support PUBLIC .)
find_package(Threads REQUIRED)
target_link_libraries(frusta_test_support PUBLIC frusta_worlds Threads::Threads)

add_subdirectory(library)
