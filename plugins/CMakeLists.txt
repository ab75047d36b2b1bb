set(ORDKIT_PLUGIN_OUTPUT_DIR "${PROJECT_BINARY_DIR}/lib/ordkit/plugins")
set(ORDKIT_PLUGIN_INSTALL_DIR lib/ordkit/plugins)

add_custom_target(ordkit_plugins)

# Each folder holds one method and the one CMake line that builds it.
foreach(kind IN ITEMS regressors mappers models splitters)
  file(GLOB lists CONFIGURE_DEPENDS "${kind}/*/CMakeLists.txt")
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      add_dependencies(ordkit_plugins ${target})
    endforeach()
  endforeach()
endforeach()
