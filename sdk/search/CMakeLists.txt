ordkit_add_family(search LINK ordkit::simd)
target_include_directories(ordkit_search SYSTEM PRIVATE
  $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)
# Apart, so that a plugin which wants only the sampler links nothing else.
set_source_files_properties(src/tpe.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
