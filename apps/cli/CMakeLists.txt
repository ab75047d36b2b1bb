add_executable(ordkit_cli arguments.cpp commands.cpp console.cpp main.cpp)
add_executable(ordkit::cli ALIAS ordkit_cli)
set_target_properties(ordkit_cli PROPERTIES
  OUTPUT_NAME ordkit EXPORT_NAME cli INSTALL_RPATH "$ORIGIN/../lib"
  # Otherwise CMake pads the path with an empty entry, which stands for the working directory.
  BUILD_WITH_INSTALL_RPATH ON)
target_compile_definitions(ordkit_cli PRIVATE ORDKIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(ordkit_cli PRIVATE ordkit::lab CLI11::CLI11 fmt::fmt)
ordkit_compile_by_folder(ordkit_cli)
install(TARGETS ordkit_cli EXPORT ordkit RUNTIME DESTINATION bin COMPONENT runtime)
