# find_package(ordkit), for an installation and for the build folder alike, and CPack.
include(CMakePackageConfigHelpers)

set(package_dir lib/cmake/ordkit)
set(built_dir "${PROJECT_BINARY_DIR}/${package_dir}")
write_basic_package_version_file("${built_dir}/ordkitConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion)
foreach(file IN ITEMS ordkitConfig.cmake OrdkitPlugin.cmake plugin.map)
  configure_file("cmake/${file}" "${built_dir}/${file}" COPYONLY)
  install(FILES "cmake/${file}" DESTINATION ${package_dir} COMPONENT development)
endforeach()
install(FILES "${built_dir}/ordkitConfigVersion.cmake" DESTINATION ${package_dir}
  COMPONENT development)
export(EXPORT ordkit NAMESPACE ordkit:: FILE "${built_dir}/ordkitTargets.cmake")
install(EXPORT ordkit NAMESPACE ordkit:: FILE ordkitTargets.cmake DESTINATION ${package_dir}
  COMPONENT development)
install(FILES README.md DESTINATION share/doc/ordkit COMPONENT documentation)
install(DIRECTORY docs DESTINATION share/doc/ordkit COMPONENT documentation)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The ordkit maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()

# auditwheel takes these two for granted, but slim container images lack Expat.
if(SKBUILD)
  foreach(library IN ITEMS expat z)
    if(TARGET found::${library})
      file(REAL_PATH "${ORDKIT_${library}_LIBRARY}" file)
      install(PROGRAMS "${file}" DESTINATION lib RENAME lib${library}.so.1 COMPONENT runtime)
    endif()
  endforeach()
endif()
