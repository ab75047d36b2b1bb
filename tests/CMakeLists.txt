include_directories("${CMAKE_CURRENT_SOURCE_DIR}")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

if(ORDKIT_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(ORDKIT_FUZZERS)
  add_subdirectory(fuzz)
endif()
if(NOT ORDKIT_TESTS)
  return()
endif()

find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# The work is in the libraries; optimising the tests would only slow the build.
add_compile_options(-O0)

add_subdirectory(fixtures/plugins)

add_library(test_support STATIC support/files.cpp support/host.cpp support/property.cpp)
set_target_properties(test_support PROPERTIES UNITY_BUILD ON)
target_compile_definitions(test_support PRIVATE
  ORDKIT_TEST_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}" ORDKIT_TEST_BUILD="${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(test_support PUBLIC ../plugins ../sdk ../apps/lab/src)
target_link_libraries(test_support
  PUBLIC ordkit::lab GTest::gmock_main nlohmann_json::nlohmann_json PRIVATE rapidcheck)

function(add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK")
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE test_support ${arg_LINK})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
endfunction()

add_test_program(core_test core/abi_layout_test.cpp core/adapter_test.cpp core/registry_test.cpp
  core/runtime_test.cpp core/spec_test.cpp)
add_test_program(sdk_test sdk/copies_test.cpp sdk/encoding_test.cpp sdk/sdk_test.cpp)
add_test_program(plugins_test plugins/accuracy_test.cpp plugins/composites_test.cpp
  plugins/conformance_test.cpp plugins/mappers_test.cpp plugins/neural_test.cpp
  plugins/ordered_logit_test.cpp plugins/regressors_test.cpp plugins/splitters_test.cpp
  LINK ordkit::neural ordkit::search)
add_test_program(trees_test plugins/boosting_test.cpp plugins/monotone_test.cpp
  plugins/trees_test.cpp LINK ordkit::trees)
add_test_program(inference_test plugins/formula_test.cpp plugins/inference_test.cpp
  plugins/mixed_logit_test.cpp)
add_test_program(allocation_test plugins/allocation_test.cpp LINK ordkit::c)
add_test_program(lab_test apps/lab/compare_test.cpp apps/lab/experiment_test.cpp
  apps/lab/explain_test.cpp apps/lab/layers_test.cpp apps/lab/model_file_test.cpp
  apps/lab/real_tables_test.cpp apps/lab/released_test.cpp)
add_test_program(scores_test apps/lab/novelty_test.cpp apps/lab/scores_test.cpp)
add_test_program(tables_test apps/lab/columns_test.cpp apps/lab/reading_test.cpp
  apps/lab/table_test.cpp apps/lab/times_test.cpp)
add_test_program(formats_test apps/lab/exports_test.cpp apps/lab/formats_test.cpp
  LINK found::z found::zip)
add_test_program(cli_test apps/cli/cli_test.cpp)
add_test_program(answers_test apps/c/c_test.cpp apps/cli/pipe_test.cpp apps/lab/predictor_test.cpp
  apps/lab/score_test.cpp LINK ordkit::c)

add_executable(threads_test apps/c/threads_test.cpp)
target_link_libraries(threads_test PRIVATE ordkit::c)
file(GLOB saved_models fixtures/saved-models/*.ordkit)
add_test(NAME C.ManyThreadsGetTheSameAnswers COMMAND threads_test ${saved_models})

add_test(NAME Installed.StartersAndHostsBuildOutsideTheTree
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/sdk/installed_test.sh" "${PROJECT_BINARY_DIR}")
set_tests_properties(Installed.StartersAndHostsBuildOutsideTheTree PROPERTIES LABELS installed COST 100)

# That test builds these outside the tree. Here they only give the linter their flags.
file(GLOB starters "${PROJECT_SOURCE_DIR}/sdk/starter/*.cpp")
add_library(built_elsewhere OBJECT EXCLUDE_FROM_ALL ${starters} ../docs/examples/host/editor.cpp
  ../docs/examples/c/monster.c)
target_link_libraries(built_elsewhere PRIVATE ordkit::c ordkit::lab ordkit::neural ordkit::search
  ordkit::trees)
