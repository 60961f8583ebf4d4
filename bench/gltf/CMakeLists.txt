find_package(PkgConfig REQUIRED)
pkg_check_modules(tinygltf QUIET IMPORTED_TARGET tinygltf)
frusta_needs("the glTF benchmark" tinygltf_FOUND)

add_executable(frusta_bench_gltf main.cpp)
frusta_target_defaults(frusta_bench_gltf)
# tinygltf comes first, because Draco's library exports an older copy of it.
target_link_libraries(frusta_bench_gltf PRIVATE PkgConfig::tinygltf frusta_gltf)
