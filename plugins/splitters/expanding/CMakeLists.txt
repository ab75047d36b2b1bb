ordkit_add_plugin(expanding expanding.cpp)
