ordkit_add_plugin(by-group by_group.cpp)
