# CMake looks in any conda environment on the PATH. Its libraries were built for its own compiler,
# and beside the system's they do not link. So the build takes them only with that compiler, or
# if CMAKE_PREFIX_PATH names the environment.

# Sets `out` to the environments that the search must pass over.
function(ordkit_foreign_conda_environments out)
  cmake_path(CONVERT "$ENV{PATH}" TO_CMAKE_PATH_LIST folders)
  list(TRANSFORM folders APPEND "/..")
  set(foreign "")
  foreach(prefix IN LISTS folders ITEMS "$ENV{CONDA_PREFIX}" "${CMAKE_COMMAND}/../..")
    get_filename_component(prefix "${prefix}" ABSOLUTE)
    cmake_path(IS_PREFIX prefix "${CMAKE_CXX_COMPILER}" has_compiler)
    if(IS_DIRECTORY "${prefix}/conda-meta" AND NOT has_compiler
        AND NOT prefix IN_LIST CMAKE_PREFIX_PATH)
      list(APPEND foreign "${prefix}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES foreign)
  set(${out} "${foreign}" PARENT_SCOPE)
endfunction()
