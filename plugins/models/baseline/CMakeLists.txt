ordkit_add_plugin(baseline baseline.cpp)
