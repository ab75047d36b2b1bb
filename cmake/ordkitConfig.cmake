# ordkit::sdk is for plugins, ordkit::lab for host programs, and ordkit::cli is the command.
find_package(Eigen3 QUIET NO_MODULE)  # Only a plugin that links ordkit::linear needs it.
include("${CMAKE_CURRENT_LIST_DIR}/ordkitTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/OrdkitPlugin.cmake")
# A plugin cannot be built for a set that its family was not.
foreach(ordkit_set IN LISTS ORDKIT_INSTRUCTION_SETS)
  if(NOT TARGET ordkit::neural-${ordkit_set})
    list(REMOVE_ITEM ORDKIT_INSTRUCTION_SETS ${ordkit_set})
  endif()
endforeach()
