# ordkit::sdk is for plugins, ordkit::lab for host programs, and ordkit::cli is the command.
find_package(Eigen3 QUIET NO_MODULE)  # Only a plugin that links ordkit::linear needs it.
include("${CMAKE_CURRENT_LIST_DIR}/ordkitTargets.cmake")
if(NOT TARGET ordkit::neural-x86-64-v3)
  set(ORDKIT_TUNED OFF)  # The families here have no other builds to link.
endif()
include("${CMAKE_CURRENT_LIST_DIR}/OrdkitPlugin.cmake")
