# Python may come from an environment whose libraries are passed over.
unset(CMAKE_IGNORE_PREFIX_PATH)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# This project's warnings are not for nanobind's own sources.
get_directory_property(warnings COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
nanobind_add_module(_native NB_SUPPRESS_WARNINGS src/answers.cpp src/components.cpp src/contests.cpp
  src/frames.cpp src/module.cpp src/tables.cpp)
target_compile_options(_native PRIVATE ${warnings})
target_compile_definitions(_native PRIVATE ORDKIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(_native PRIVATE ordkit::lab)
set_target_properties(_native PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
ordkit_compile_by_folder(_native)
install(TARGETS _native LIBRARY DESTINATION . COMPONENT python)
