add_executable(make-bestiary make_bestiary.cpp)
target_link_libraries(make-bestiary PRIVATE ordkit::sdk)

# All that `./run build` and the demo need, even where the tests are configured.
add_custom_target(ordkit_product)
add_dependencies(ordkit_product make-bestiary ordkit_c ordkit_cli ordkit_plugins)
