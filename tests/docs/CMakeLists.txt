file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_test(NAME docs.snippets COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${pages})
