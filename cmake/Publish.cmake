# ordkit_publish(TARGET NAME) offers a library as ordkit::NAME, in this build and once installed,
# with the headers in the include/ folder beside the calling file.
function(ordkit_publish target name)
  add_library(ordkit::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  get_target_property(type ${target} TYPE)
  set(scope INTERFACE)
  if(NOT type STREQUAL "INTERFACE_LIBRARY")
    set(scope PUBLIC)
  endif()
  if(type STREQUAL "SHARED_LIBRARY")
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN"
      BUILD_WITH_INSTALL_RPATH ON)
  endif()
  target_include_directories(${target} ${scope}
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
  install(TARGETS ${target} EXPORT ordkit LIBRARY DESTINATION lib COMPONENT runtime
    ARCHIVE DESTINATION lib/ordkit COMPONENT development)
  install(DIRECTORY include/ DESTINATION include COMPONENT development)
endfunction()
