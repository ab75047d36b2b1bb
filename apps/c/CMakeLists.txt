add_library(ordkit_c SHARED ordkit.cpp)
target_link_libraries(ordkit_c PRIVATE ordkit::lab)
set_target_properties(ordkit_c PROPERTIES CXX_VISIBILITY_PRESET hidden)
ordkit_compile_by_folder(ordkit_c)
ordkit_publish(ordkit_c c)

configure_file(ordkit.pc.in ordkit.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/ordkit.pc" DESTINATION lib/pkgconfig
  COMPONENT development)
