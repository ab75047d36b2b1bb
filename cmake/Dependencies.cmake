# Users of the installed package need none of these, except Eigen if they link ordkit::linear.

include(cmake/Conda.cmake)
ordkit_foreign_conda_environments(foreign)
list(APPEND CMAKE_IGNORE_PREFIX_PATH ${foreign})

find_package(Boost 1.74 REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(date REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)  # Eigen 5 refuses a request for any other major version.
  message(FATAL_ERROR "ordkit needs Eigen 3.4 or later, not ${Eigen3_VERSION}")
endif()
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
# Where GNU libiconv is in reach, its header hides the C library's, so it must be linked too.
find_library(Iconv_LIBRARY iconv)
if(Iconv_LIBRARY)
  set(Iconv_IS_BUILT_IN OFF)
else()
  unset(Iconv_LIBRARY CACHE)
endif()
find_package(Iconv REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(TBB REQUIRED)

# For a C library that ships no CMake package. The target exists only if the library was found.
function(ordkit_find_library name header)
  find_path(ORDKIT_${name}_INCLUDE_DIR ${header} ${ARGN})
  find_library(ORDKIT_${name}_LIBRARY ${name} ${ARGN})
  if(ORDKIT_${name}_INCLUDE_DIR AND ORDKIT_${name}_LIBRARY)
    add_library(found::${name} UNKNOWN IMPORTED)
    set_target_properties(found::${name} PROPERTIES
      IMPORTED_LOCATION "${ORDKIT_${name}_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${ORDKIT_${name}_INCLUDE_DIR}")
  endif()
endfunction()

ordkit_find_library(csv csv.h REQUIRED)
ordkit_find_library(utf8proc utf8proc.h REQUIRED)
ordkit_find_library(xxhash xxhash.h REQUIRED)

# Each of these is needed only for a format of tables.
ordkit_find_library(expat expat.h)
ordkit_find_library(readstat readstat.h)
ordkit_find_library(z zlib.h)
ordkit_find_library(zip zip.h)

find_file(ORDKIT_CHART_JS NAMES chart.umd.min.js chart.umd.js chart.min.js
  PATHS /usr/share/javascript/chart.js REQUIRED)
