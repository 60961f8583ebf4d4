include(Fuzzers.cmake)
frusta_needs("the fuzzers" FRUSTA_CLANG)

foreach(folder bounds cull depth frustum geometry occlusion scene)
  sanitized_target(${folder} frusta ^${folder}/ -fno-sanitize-coverage=trace-cmp) # floats are not traced
endforeach()
sanitized_target(support frusta_test_support . -O1 -fno-sanitize=all) # only the library's branches should steer the search
set(library ${bounds} ${cull} ${depth} ${frustum} ${geometry} ${occlusion} ${scene} ${support})
add_custom_target(frusta_fuzzed_library DEPENDS ${library})

# The kernels take minutes to build under the sanitizers, so they are linked as they are, for every instruction set.
find_package(hwy CONFIG QUIET)
set(kernels $<TARGET_LINKER_FILE:frusta> $<$<TARGET_EXISTS:hwy::hwy>:$<TARGET_LINKER_FILE:hwy::hwy>>)
set(common LIKE frusta_test_support OBJECTS ${library} LIBRARIES ${kernels} DEPENDS frusta frusta_fuzzed_library
  ARGUMENTS -max_len=160 -len_control=0)
add_fuzzer(occluders ENTRY occluders.cpp RUNS 1000 ${common})
add_fuzzer(scene ENTRY scene.cpp RUNS 80 ${common})
add_fuzzer(volumes ENTRY volumes.cpp RUNS 300 ${common})
