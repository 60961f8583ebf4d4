# The language level and warnings of every target in this project. Nothing here reaches a parent project.
function(frusta_target_defaults target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 99 C_EXTENSIONS OFF CXX_EXTENSIONS OFF COMPILE_WARNING_AS_ERROR ${FRUSTA_STRICT})
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
  endif()
endfunction()

# Leaves the calling directory unless every named variable, such as GTest_FOUND, is true.
macro(frusta_needs part)
  foreach(frusta_found ${ARGN})
    if(NOT ${frusta_found})
      if(FRUSTA_STRICT)
        message(FATAL_ERROR "Cannot build ${part}: ${frusta_found} is false. ./dev setup installs what is missing.")
      endif()
      message(WARNING "Not building ${part}: ${frusta_found} is false. ./dev setup installs what is missing.")
      return()
    endif()
  endforeach()
endmacro()
