# libFuzzer needs Clang, whichever compiler builds the rest, so custom commands build the code again under the sanitizers.
find_program(FRUSTA_CLANG clang++)
# Clang 14 places its shadow memory where a widely randomised address can collide with it, hence no PIE.
set(FRUSTA_FUZZ_FLAGS -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -fno-pie CACHE INTERNAL "")
add_custom_target(fuzz)

# Compiles `sources`, whole paths, as one unit with the include folders of the target `like`. Further arguments are
# options. Sets the variable `name` to the object file.
function(sanitized_unit name like sources)
  list(TRANSFORM sources REPLACE "(.+)" "#include \"\\1\"\n")
  string(JOIN "" text ${sources})
  set(unit ${CMAKE_CURRENT_BINARY_DIR}/${name}_unit)
  file(GENERATE OUTPUT ${unit}.cpp CONTENT "${text}")
  add_custom_command(OUTPUT ${unit}.o
    COMMAND ${FRUSTA_CLANG} -std=c++20 -gline-tables-only -D_GLIBCXX_ASSERTIONS -ffp-contract=off ${FRUSTA_FUZZ_FLAGS}
      ${ARGN} "-I$<JOIN:$<TARGET_PROPERTY:${like},INCLUDE_DIRECTORIES>,;-I>"
      -MD -MF ${unit}.d -c ${unit}.cpp -o ${unit}.o
    DEPENDS ${unit}.cpp
    DEPFILE ${unit}.d
    COMMENT "Building ${name} for fuzzing"
    COMMAND_EXPAND_LISTS VERBATIM)
  set(${name} ${unit}.o PARENT_SCOPE)
endfunction()

# The same for those sources of a target that match a regular expression.
function(sanitized_target name target pattern)
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX ${pattern})
  list(TRANSFORM sources PREPEND ${folder}/)
  sanitized_unit(${name} ${target} "${sources}" ${ARGN})
  set(${name} ${${name}} PARENT_SCOPE)
endfunction()

# Makes a fuzzer of the source ENTRY, which uses the target LIKE. Adds a seeded test of RUNS inputs, fuzz.NAME, and a
# target that runs for ten minutes, fuzz_NAME. The target `fuzz` runs them all.
function(add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "ENTRY;LIKE;RUNS" "OBJECTS;LIBRARIES;DEPENDS;ARGUMENTS")
  # Never built: it shows the entry point to clang-tidy.
  add_library(frusta_${name}_entry OBJECT EXCLUDE_FROM_ALL ${fuzzer_ENTRY})
  frusta_target_defaults(frusta_${name}_entry)
  target_link_libraries(frusta_${name}_entry PRIVATE ${fuzzer_LIKE})

  sanitized_unit(${name}_entry ${fuzzer_LIKE} ${CMAKE_CURRENT_SOURCE_DIR}/${fuzzer_ENTRY})
  list(PREPEND fuzzer_OBJECTS ${${name}_entry})
  set(fuzzer ${CMAKE_CURRENT_BINARY_DIR}/frusta_fuzz_${name})
  add_custom_command(OUTPUT ${fuzzer}
    COMMAND ${FRUSTA_CLANG} ${FRUSTA_FUZZ_FLAGS} -no-pie ${fuzzer_OBJECTS} ${fuzzer_LIBRARIES} -o ${fuzzer}
    DEPENDS ${fuzzer_OBJECTS} ${fuzzer_DEPENDS}
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(frusta_${name}_fuzzer ALL DEPENDS ${fuzzer})

  # New inputs go into the first folder.
  set(arguments ${fuzzer_ARGUMENTS} -timeout=20 -malloc_limit_mb=256 -rss_limit_mb=1024)
  add_test(NAME fuzz.${name} COMMAND sh -c "rm -rf \"$1\" && mkdir \"$1\" && exec \"$0\" \"$@\""
    ${fuzzer} quick_${name} ${arguments} -seed=1 -runs=${fuzzer_RUNS})
  add_custom_target(fuzz_${name}
    COMMAND ${CMAKE_COMMAND} -E make_directory corpus_${name}
    COMMAND ${fuzzer} corpus_${name} ${arguments} -max_total_time=600
    USES_TERMINAL VERBATIM)
  add_dependencies(fuzz_${name} frusta_${name}_fuzzer)
  add_dependencies(fuzz fuzz_${name})
endfunction()
