ordkit_add_plugin(conformal conformal.cpp)
