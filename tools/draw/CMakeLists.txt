find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(epoxy QUIET IMPORTED_TARGET GLOBAL epoxy)
  pkg_get_variable(epoxy_has_egl epoxy epoxy_has_egl)
endif()
find_package(glfw3 CONFIG QUIET GLOBAL)
find_package(PNG QUIET GLOBAL)
frusta_needs("frusta report, render, verify and view" epoxy_FOUND epoxy_has_egl glfw3_FOUND PNG_FOUND)
frusta_find_imgui()
frusta_needs("frusta report, render, verify and view" imgui_FOUND)

find_file(FRUSTA_FONT DejaVuSans.ttf PATH_SUFFIXES share/fonts/truetype/dejavu share/fonts/TTF share/fonts/dejavu-sans-fonts fonts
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
target_link_libraries(frusta_draw PUBLIC frusta_model PkgConfig::epoxy PNG::PNG
  PRIVATE imgui::imgui glfw ${CMAKE_DL_LIBS})
