find_package(glm CONFIG QUIET)
frusta_needs("the Vulkan example" glm_FOUND)

add_executable(example_vulkan_city main.cpp)
frusta_target_defaults(example_vulkan_city)
target_link_libraries(example_vulkan_city PRIVATE frusta_vulkan_host frusta_worlds glm::glm)
