get_target_property(sources frusta_gltf SOURCES)
list(TRANSFORM sources PREPEND tools/)
sanitized_unit(reader LIKE frusta_gltf SOURCES ${sources} tools/model/model.cpp tests/tools/fuzz_reader.cpp OPTIONS -O1)
add_fuzzer(reader OBJECTS ${reader} DEPENDS frusta_write_samples
  LIBRARIES $<TARGET_LINKER_FILE:draco::draco> $<TARGET_LINKER_FILE:fmt::fmt>
    $<TARGET_LINKER_FILE:meshoptimizer::meshoptimizer> $<TARGET_LINKER_FILE:simdjson::simdjson>
    $<TARGET_LINKER_FILE:uriparser::uriparser> ${modp_LINK_LIBRARIES}
  RUNS 30000 ARGUMENTS ${samples}/good ${samples}/broken -max_len=8192)

# Never built: it shows the entry point to clang-tidy.
add_library(frusta_fuzz_entry OBJECT EXCLUDE_FROM_ALL fuzz_reader.cpp)
frusta_target_defaults(frusta_fuzz_entry)
target_link_libraries(frusta_fuzz_entry PRIVATE frusta_gltf)
