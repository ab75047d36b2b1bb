ordkit_add_plugin(holdout holdout.cpp)
