# What the library's own sources are compiled with, whatever a parent project asks for.
if(MSVC)
  set(flags /fp:precise /GL- /EHsc)
else()
  # The margins count IEEE roundings. Link-time optimisation would let a caller's -ffast-math copy of an inline
  # function, such as std::isnan, stand in for the library's.
  set(flags -fno-fast-math -fno-math-errno -ffp-contract=off -fno-lto)
  # Unoptimised, the kernels are many times slower, and they call those same copies.
  if(FRUSTA_ALWAYS_OPTIMIZE)
    list(PREPEND flags -O3 -finline)
  endif()
  # A failed allocation unwinds through the library. Emscripten has two kinds of exceptions, so the parent chooses.
  if(EMSCRIPTEN)
    list(APPEND flags -msimd128)
  else()
    list(APPEND flags -fexceptions)
  endif()
  # GCC on Windows does not align the stack for AVX.
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    list(APPEND flags -Wa,-muse-unaligned-vector-move)
  endif()
endif()

# A source's options come last on the command line, after those that a parent hands down through link_libraries().
get_target_property(sources frusta SOURCES)
set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS ${flags})
set_target_properties(frusta PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
