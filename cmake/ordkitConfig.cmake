# ordkit::sdk is for plugins, ordkit::lab for host programs, and ordkit::cli is the command.
find_package(Eigen3 QUIET NO_MODULE)  # Only a plugin that links ordkit::linear needs it.
include("${CMAKE_CURRENT_LIST_DIR}/ordkitTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/OrdkitPlugin.cmake")
