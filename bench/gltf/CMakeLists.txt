find_package(PkgConfig REQUIRED)
pkg_check_modules(tinygltf QUIET IMPORTED_TARGET tinygltf)
frusta_needs("the glTF benchmark" tinygltf_FOUND)

add_executable(frusta_bench_gltf main.cpp)
frusta_target_defaults(frusta_bench_gltf)
target_link_libraries(frusta_bench_gltf PRIVATE frusta_gltf PkgConfig::tinygltf)
