# Found here alone, or nanobind would take it in place of its own, newer copy.
find_package(tsl-robin-map REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
set(format_definitions "")
set(format_libraries "")

# Leaves out the folder src/sources/FOLDER unless all the libraries that follow were found.
macro(optional_format folder)
  set(has_format true)
  foreach(library IN ITEMS ${ARGN})
    if(NOT TARGET found::${library})
      message(WARNING "Without lib${library}, ordkit cannot read ${folder} files")
      set(has_format false)
    endif()
  endforeach()
  if(has_format)
    list(APPEND format_libraries ${ARGN})
  else()
    list(FILTER sources EXCLUDE REGEX "/src/sources/${folder}/")
  endif()
  string(TOUPPER "ORDKIT_HAS_${folder}" definition)
  list(APPEND format_definitions ${definition}=${has_format})
endmacro()

optional_format(gzip z)
optional_format(labelled readstat)
optional_format(workbook zip expat)
list(TRANSFORM format_libraries PREPEND found::)
set_source_files_properties(src/sources/source.cpp PROPERTIES COMPILE_DEFINITIONS "${format_definitions}")

add_library(ordkit_lab SHARED ${sources})
target_include_directories(ordkit_lab PRIVATE src)
target_compile_definitions(ordkit_lab PRIVATE ORDKIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(ordkit_lab
  PUBLIC ordkit::core ordkit::sdk
  PRIVATE Boost::headers date::date FastFloat::fast_float fmt::fmt found::csv found::utf8proc
          found::xxhash Iconv::Iconv nlohmann_json::nlohmann_json ordkit::simd tsl::robin_map
          ${format_libraries} ${CMAKE_DL_LIBS})
ordkit_compile_by_folder(ordkit_lab)
ordkit_publish(ordkit_lab lab)

file(GLOB resources CONFIGURE_DEPENDS report/*
  "${PROJECT_SOURCE_DIR}/sdk/starter/*.cpp" "${PROJECT_SOURCE_DIR}/sdk/starter/*.in")
# Its versions name the file differently.
configure_file("${ORDKIT_CHART_JS}" chart.js COPYONLY)
list(APPEND resources "${CMAKE_CURRENT_BINARY_DIR}/chart.js")
set(embed "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
add_custom_command(OUTPUT resources.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=resources.cpp "-DFILES=${resources}" -P "${embed}"
  DEPENDS ${resources} "${embed}" VERBATIM)
target_sources(ordkit_lab PRIVATE resources.cpp)
