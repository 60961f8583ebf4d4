include(Fuzzers.cmake)
frusta_needs("the fuzzers" FRUSTA_CLANG)

get_target_property(library_sources frusta SOURCES)
list(TRANSFORM library_sources PREPEND src/)
foreach(folder batch geometry scene)
  set(sources ${library_sources})
  list(FILTER sources INCLUDE REGEX "^src/${folder}/")
  sanitized_unit(${folder} LIKE frusta SOURCES ${sources} OPTIONS -fno-sanitize-coverage=trace-cmp) # floats are not traced
endforeach()
get_target_property(sources frusta_test_support SOURCES)
list(TRANSFORM sources PREPEND tests/)
# Only the library's branches should steer the search.
sanitized_unit(support LIKE frusta_test_support SOURCES ${sources} OPTIONS -O1 -fno-sanitize=all)
set(library ${batch} ${geometry} ${scene} ${support})
add_custom_target(frusta_fuzzed_library DEPENDS ${library})

# The kernels take minutes to build under the sanitizers, so they are linked as they are, for every instruction set.
find_package(hwy CONFIG QUIET)
set(kernels $<TARGET_LINKER_FILE:frusta> $<$<TARGET_EXISTS:hwy::hwy>:$<TARGET_LINKER_FILE:hwy::hwy>>)
function(add_library_fuzzer name runs)
  sanitized_unit(${name}_entry LIKE frusta_test_support SOURCES tests/fuzz/${name}.cpp)
  add_fuzzer(${name} OBJECTS ${${name}_entry} ${library} LIBRARIES ${kernels} DEPENDS frusta frusta_fuzzed_library
    RUNS ${runs} ARGUMENTS -max_len=160 -len_control=0)
endfunction()
add_library_fuzzer(scene 80)
add_library_fuzzer(volumes 300)

# Never built: it shows the entry points to clang-tidy.
add_library(frusta_fuzz_entries OBJECT EXCLUDE_FROM_ALL scene.cpp volumes.cpp)
frusta_target_defaults(frusta_fuzz_entries)
target_link_libraries(frusta_fuzz_entries PRIVATE frusta_test_support)
