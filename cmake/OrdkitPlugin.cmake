# ordkit_add_plugin(NAME source... [TUNED] [UNITY] [LINK library...] [OPTIONS flag...])
#
# Builds NAME.so into ORDKIT_PLUGIN_OUTPUT_DIR (by default, plugins/ in the build folder), as the
# target NAME-plugin. TUNED also builds it for each of ORDKIT_INSTRUCTION_SETS, into sub-folders of
# those names, and the host opens the best build that the processor runs. UNITY compiles the sources
# as one.
#
# ordkit_add_plugin_library(NAME source... [TUNED] [UNITY] [LINK library...] [OPTIONS flag...])
#
# Builds a static library for plugins to LINK. Each build of a plugin gets the library's build for
# the same instruction set, so make the library TUNED if the plugin is.

include_guard(GLOBAL)

option(ORDKIT_TUNED "Build TUNED plugins for newer x86-64 processors too" ON)
set(ORDKIT_INSTRUCTION_SETS x86-64-v3 x86-64-v4 CACHE STRING "Those processors' instruction sets")

# Adds a target for each instruction set, and lists them in `out`.
function(_ordkit_add_builds base type out)
  cmake_parse_arguments(PARSE_ARGV 3 arg "TUNED;UNITY" "" "LINK;OPTIONS")
  set(tuned_sets "")
  if(arg_TUNED AND ORDKIT_TUNED AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(tuned_sets ${ORDKIT_INSTRUCTION_SETS})
  endif()

  set(targets "")
  foreach(isa IN ITEMS "" ${tuned_sets})
    string(JOIN "-" target ${base} ${isa})
    list(APPEND targets ${target})
    add_library(${target} ${type} ${arg_UNPARSED_ARGUMENTS})
    set_target_properties(${target} PROPERTIES
      C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
      POSITION_INDEPENDENT_CODE ON ORDKIT_ISA "${isa}")
    if(arg_UNITY)
      set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    endif()
    # Without a build type, CMake would not optimise at all.
    target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O3> ${arg_OPTIONS})
    if(isa)
      target_compile_options(${target} PRIVATE -march=${isa})
      set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
      add_dependencies(${base} ${target})
    endif()
    target_link_libraries(${target} PUBLIC ordkit::sdk)
    foreach(library IN LISTS arg_LINK)
      if(TARGET ${library}-${isa})
        set(library ${library}-${isa})
      endif()
      target_link_libraries(${target} PUBLIC ${library})
    endforeach()
  endforeach()
  set(${out} ${targets} PARENT_SCOPE)
endfunction()

function(ordkit_add_plugin_library name)
  _ordkit_add_builds(${name} STATIC targets ${ARGN})
endfunction()

function(ordkit_add_plugin name)
  if(NOT ORDKIT_PLUGIN_OUTPUT_DIR)
    set(ORDKIT_PLUGIN_OUTPUT_DIR "${CMAKE_BINARY_DIR}/plugins")
  endif()
  set(exports "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map")
  _ordkit_add_builds(${name}-plugin MODULE targets ${ARGN})
  foreach(target IN LISTS targets)
    get_target_property(isa ${target} ORDKIT_ISA)
    set_target_properties(${target} PROPERTIES
      PREFIX "" OUTPUT_NAME ${name} LINK_DEPENDS "${exports}"
      LIBRARY_OUTPUT_DIRECTORY "${ORDKIT_PLUGIN_OUTPUT_DIR}/${isa}")
    target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}" "LINKER:--as-needed")
    # clang leaves a sanitizer's runtime for the program to bring.
    if(NOT (CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND CMAKE_CXX_FLAGS MATCHES "-fsanitize"))
      target_link_options(${target} PRIVATE "LINKER:-z,defs")
    endif()
    if(ORDKIT_PLUGIN_INSTALL_DIR)
      install(TARGETS ${target} LIBRARY DESTINATION "${ORDKIT_PLUGIN_INSTALL_DIR}/${isa}"
        COMPONENT runtime)
    endif()
  endforeach()
endfunction()
