ordkit_add_plugin(column column.cpp)
