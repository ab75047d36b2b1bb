# What has no use for vectors is compiled once, and not for each instruction set.
file(GLOB scalar_sources CONFIGURE_DEPENDS src/scalar/*.cpp)
ordkit_add_plugin_library(ordkit_linear_scalar ${scalar_sources} UNITY)
target_include_directories(ordkit_linear_scalar SYSTEM PRIVATE
  $<TARGET_PROPERTY:Boost::headers,INTERFACE_INCLUDE_DIRECTORIES>)
ordkit_publish(ordkit_linear_scalar linear_scalar)

ordkit_add_family(linear TUNED LINK Eigen3::Eigen ordkit::simd ordkit::linear_scalar)
