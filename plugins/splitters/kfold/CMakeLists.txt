ordkit_add_plugin(kfold kfold.cpp)
