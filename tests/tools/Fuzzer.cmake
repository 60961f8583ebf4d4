# libFuzzer needs Clang, whichever compiler builds the rest, so one command builds the reader again under the sanitizers.
find_program(FRUSTA_CLANG clang++)
frusta_needs("the fuzzer" FRUSTA_CLANG)

get_target_property(reader_sources frusta_gltf SOURCES)
list(TRANSFORM reader_sources PREPEND tools/)
set(sources ${reader_sources} tools/model/model.cpp tests/tools/fuzz_reader.cpp)
list(TRANSFORM sources REPLACE "(.+)" "#include \"\\1\"\n")
string(JOIN "" unit_text ${sources})
set(unit ${CMAKE_CURRENT_BINARY_DIR}/fuzz_unit.cpp)
file(GENERATE OUTPUT ${unit} CONTENT "${unit_text}")

set(fuzzer ${CMAKE_CURRENT_BINARY_DIR}/frusta_fuzz_reader)
add_custom_command(OUTPUT ${fuzzer}
  COMMAND ${FRUSTA_CLANG} -std=c++20 -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
    -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
    -fno-pie -no-pie # Clang 14 places its shadow memory where a widely randomised address can collide with it
    "-I$<JOIN:$<TARGET_PROPERTY:frusta_gltf,INCLUDE_DIRECTORIES>,;-I>" -MD -MF ${fuzzer}.d ${unit} -o ${fuzzer}
    $<TARGET_LINKER_FILE:draco::draco> $<TARGET_LINKER_FILE:fmt::fmt> $<TARGET_LINKER_FILE:meshoptimizer::meshoptimizer>
    $<TARGET_LINKER_FILE:simdjson::simdjson> $<TARGET_LINKER_FILE:uriparser::uriparser> ${modp_LINK_LIBRARIES}
  DEPENDS ${unit}
  DEPFILE ${fuzzer}.d
  COMMENT "Building the glTF fuzzer"
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(frusta_fuzzer ALL DEPENDS ${fuzzer} frusta_write_samples)

# Never built: it shows the entry point to clang-tidy.
add_library(frusta_fuzz_entry OBJECT EXCLUDE_FROM_ALL fuzz_reader.cpp)
frusta_target_defaults(frusta_fuzz_entry)
target_link_libraries(frusta_fuzz_entry PRIVATE frusta_gltf)

# New inputs go into the first folder.
set(limits -max_len=8192 -timeout=20 -malloc_limit_mb=256 -rss_limit_mb=1024)
set(seeds ${samples}/good ${samples}/broken)
set(quick ${CMAKE_CURRENT_BINARY_DIR}/quick_corpus)
add_test(NAME tool.fuzz COMMAND sh -c "rm -rf \"$1\" && mkdir \"$1\" && exec \"$0\" \"$@\""
  ${fuzzer} ${quick} ${seeds} ${limits} -seed=1 -runs=30000)
add_custom_target(fuzz
  COMMAND ${CMAKE_COMMAND} -E make_directory corpus
  COMMAND ${fuzzer} corpus ${seeds} ${limits} -max_total_time=600
  DEPENDS frusta_fuzzer
  USES_TERMINAL VERBATIM)
