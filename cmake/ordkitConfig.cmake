# ordkit::sdk is for plugins, ordkit::lab for host programs, and ordkit::cli is the command.
include("${CMAKE_CURRENT_LIST_DIR}/ordkitTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/OrdkitPlugin.cmake")
