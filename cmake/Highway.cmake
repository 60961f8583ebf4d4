# Gives the library Highway: a parent project's, an installed one, or else a download.
if(NOT TARGET hwy::hwy)
  find_package(hwy CONFIG QUIET)
endif()
if(TARGET hwy::hwy)
  target_link_libraries(frusta PRIVATE hwy::hwy)
  return()
endif()

message(STATUS "frusta: Highway is not installed, so it is fetched. Offline, set FETCHCONTENT_SOURCE_DIR_FRUSTA_HIGHWAY.")
include(FetchContent)
FetchContent_Declare(frusta_highway
  URL https://github.com/google/highway/archive/refs/tags/1.0.3.tar.gz
  URL_HASH SHA256=566fc77315878473d9a6bd815f7de78c73734acdcb745c3dde8579560ac5440e
  SOURCE_SUBDIR hwy # which has no CMakeLists.txt, so Highway's own targets stay out
)
FetchContent_MakeAvailable(frusta_highway)

# Beyond its headers, only the detection of processors is needed. It goes into the library, so that there is nothing
# more to install, and under another name, so that it cannot clash with a Highway of the user's.
file(GLOB detection ${frusta_highway_SOURCE_DIR}/hwy/*target*.cc ${frusta_highway_SOURCE_DIR}/hwy/abort.cc)
list(FILTER detection EXCLUDE REGEX "_test\\.cc$")
target_sources(frusta PRIVATE ${detection})
set_source_files_properties(${detection} PROPERTIES COMPILE_OPTIONS -w)
target_include_directories(frusta SYSTEM PRIVATE ${frusta_highway_SOURCE_DIR})
target_compile_definitions(frusta PRIVATE HWY_STATIC_DEFINE hwy=frusta_hwy)
