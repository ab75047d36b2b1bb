find_package(benchmark REQUIRED)

add_executable(speed_bench speed_bench.cpp)
target_link_libraries(speed_bench PRIVATE ordkit::lab benchmark::benchmark)

# Eigen's product is the yardstick for vector code, so it is built for each instruction set. As a
# plugin, it is opened by the same rule as the code that it is compared with.
set(ORDKIT_PLUGIN_OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/plugins")
ordkit_add_plugin(eigen-product eigen_product.cpp TUNED LINK Eigen3::Eigen ordkit::simd)
target_compile_definitions(speed_bench PRIVATE BENCH_PLUGINS="${ORDKIT_PLUGIN_OUTPUT_DIR}")

add_executable(rows_bench rows_bench.cpp)
target_link_libraries(rows_bench PRIVATE ordkit::c ordkit::lab benchmark::benchmark)

add_executable(size_bench size_bench.cpp)
target_link_libraries(size_bench PRIVATE ordkit::lab nlohmann_json::nlohmann_json)
add_dependencies(size_bench ordkit_plugins)
