# The interfaces and the C boundary: all that a plugin sees of core.
add_library(ordkit_interfaces INTERFACE)
target_compile_features(ordkit_interfaces INTERFACE cxx_std_20)
ordkit_publish(ordkit_interfaces interfaces)

add_library(ordkit_core SHARED
  src/call.cpp src/contracts.cpp src/cpu_quota.cpp src/descriptor.cpp src/indicator_adapter.cpp
  src/instance.cpp src/json.cpp src/loader.cpp src/option_names.cpp src/pool.cpp src/registry.cpp
  src/runtime.cpp src/services.cpp src/spec_resolve.cpp src/spec_write.cpp src/term.cpp)
target_compile_definitions(ordkit_core PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(ordkit_core
  PUBLIC ordkit::interfaces
  PRIVATE Boost::headers nlohmann_json::nlohmann_json TBB::tbb ${CMAKE_DL_LIBS})
ordkit_compile_by_folder(ordkit_core)
# It looks at every cell that passes, and g++ vectorises such loops only at -O3.
set_source_files_properties(src/contracts.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
ordkit_publish(ordkit_core core)
