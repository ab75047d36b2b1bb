ordkit_add_plugin(auto auto.cpp trials.cpp UNITY)
