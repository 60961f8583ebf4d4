# Each script follows one way in, in an empty folder outside the checkout. ./dev packaging runs them.
set(test_objects $<TARGET_OBJECTS:frusta_tests> $<TARGET_OBJECTS:frusta_test_support> $<TARGET_OBJECTS:frusta_worlds>
  $<TARGET_OBJECTS:frusta_meshlet_world>)
list(JOIN test_objects ";" test_objects)
foreach(way subdirectory fetched installed)
  add_test(NAME packaging.${way}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${way}/check.sh ${PROJECT_BINARY_DIR} "${test_objects}")
  set_tests_properties(packaging.${way} PROPERTIES LABELS packaging TIMEOUT 900)
endforeach()
