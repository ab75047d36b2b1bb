cmake_minimum_required(VERSION 3.25)
project(ordkit VERSION 0.1.0 DESCRIPTION "Ordinal regression from a table" LANGUAGES C CXX)

option(ORDKIT_TESTS "Build the tests" OFF)
option(ORDKIT_BENCHMARKS "Build the benchmarks" OFF)
option(ORDKIT_FUZZERS "Build the libFuzzer targets (needs clang)" OFF)
option(ORDKIT_PYTHON "Build the Python extension" OFF)
option(ORDKIT_WERROR "Treat warnings as errors" OFF)

include(cmake/BuildSettings.cmake)
include(cmake/Dependencies.cmake)
include(cmake/OrdkitPlugin.cmake)
include(cmake/Publish.cmake)

add_subdirectory(core)
add_subdirectory(sdk)
add_subdirectory(plugins)
add_subdirectory(apps/lab)
add_subdirectory(apps/cli)
