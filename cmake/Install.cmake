include(CMakePackageConfigHelpers)

set(frusta_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/frusta)

install(TARGETS frusta EXPORT frusta-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/frusta TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT frusta-targets NAMESPACE frusta:: DESTINATION ${frusta_package_dir})

# An export of its own, so that users of the core alone need no Vulkan.
if(TARGET frusta_vulkan)
  install(TARGETS frusta_vulkan EXPORT frusta-vulkan-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY vulkan/include/frusta TYPE INCLUDE)
  install(EXPORT frusta-vulkan-targets NAMESPACE frusta:: DESTINATION ${frusta_package_dir})
endif()

configure_package_config_file(cmake/frusta-config.cmake.in frusta-config.cmake
  INSTALL_DESTINATION ${frusta_package_dir})
write_basic_package_version_file(frusta-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/frusta-config.cmake ${PROJECT_BINARY_DIR}/frusta-config-version.cmake
  DESTINATION ${frusta_package_dir})
