add_library(ordkit_sdk INTERFACE)
target_link_libraries(ordkit_sdk INTERFACE ordkit::interfaces)
ordkit_publish(ordkit_sdk sdk)

# Builds the calling folder's sources as ordkit::NAME, with the options of ordkit_add_plugin_library.
function(ordkit_add_family name)
  file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
  _ordkit_add_builds(ordkit_${name} STATIC targets ${sources} UNITY ${ARGN})
  foreach(target IN LISTS targets)
    string(REPLACE ordkit_ "" published ${target})
    ordkit_publish(${target} ${published})
  endforeach()
endfunction()

foreach(family IN ITEMS simd cuts search linear neural trees)
  add_subdirectory(${family})
endforeach()
