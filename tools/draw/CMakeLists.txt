foreach(package epoxy glfw3 imgui stb)
  pkg_check_modules(${package} QUIET IMPORTED_TARGET ${package})
endforeach()
frusta_needs("frusta render, verify and view" epoxy_FOUND glfw3_FOUND imgui_FOUND stb_FOUND)

find_file(FRUSTA_FONT DejaVuSans.ttf PATH_SUFFIXES share/fonts/truetype/dejavu share/fonts/TTF
  DOC "The font of pictures and of the viewer")

# Nothing here links a driver: epoxy and GLFW load one when a context is made.
add_library(frusta_draw STATIC
  depth_view.cpp
  gl.cpp
  headless.cpp
  overlay.cpp
  picture.cpp
  renderer.cpp
  survey.cpp
  ../viewer/panel.cpp
  ../viewer/viewer.cpp
  ../viewer/window.cpp
)
frusta_target_defaults(frusta_draw)
target_compile_definitions(frusta_draw PRIVATE GLFW_INCLUDE_NONE FRUSTA_FONT="${FRUSTA_FONT}")
target_link_libraries(frusta_draw PUBLIC frusta_model PkgConfig::epoxy PkgConfig::stb
  PRIVATE PkgConfig::imgui PkgConfig::glfw3 ${CMAKE_DL_LIBS})
