include(CMakePackageConfigHelpers)

set(frusta_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/frusta)

install(TARGETS frusta EXPORT frusta-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/frusta TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT frusta-targets NAMESPACE frusta:: DESTINATION ${frusta_package_dir})

get_target_property(frusta_libraries frusta LINK_LIBRARIES)
if(hwy::hwy IN_LIST frusta_libraries AND NOT BUILD_SHARED_LIBS)
  set(frusta_users_need_highway TRUE)
else()
  set(frusta_users_need_highway FALSE)
endif()

# An export of its own, so that users of the core alone need no Vulkan.
if(TARGET frusta_vulkan)
  install(TARGETS frusta_vulkan EXPORT frusta-vulkan-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY vulkan/include/frusta TYPE INCLUDE)
  install(EXPORT frusta-vulkan-targets NAMESPACE frusta:: DESTINATION ${frusta_package_dir})
endif()

configure_package_config_file(cmake/frusta-config.cmake.in frusta-config.cmake
  INSTALL_DESTINATION ${frusta_package_dir})
write_basic_package_version_file(frusta-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/frusta-config.cmake ${PROJECT_BINARY_DIR}/frusta-config-version.cmake
  DESTINATION ${frusta_package_dir})

# The paths in frusta.pc start from the file itself, so that it is right under any prefix. Only one kind of library is
# installed, so what a static one needs is not kept back for --static.
block()
  set(requires "")
  set(definitions "")
  foreach(part PREFIX FULL_LIBDIR FULL_INCLUDEDIR)
    file(RELATIVE_PATH to_${part} ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_${part}})
  endforeach()
  list(TRANSFORM frusta_cxx_runtime PREPEND -l REGEX "^[^/]+$")
  list(JOIN frusta_cxx_runtime " " runtime)
  if(frusta_users_need_highway)
    set(requires libhwy)
  endif()
  if(BUILD_SHARED_LIBS)
    set(definitions -DFRUSTA_SHARED)
  endif()
  configure_file(cmake/frusta.pc.in frusta.pc @ONLY)
endblock()
install(FILES ${PROJECT_BINARY_DIR}/frusta.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()
