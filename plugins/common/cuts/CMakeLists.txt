ordkit_add_plugin_library(ordkit_cuts grid.cpp mapper.cpp objective.cpp UNITY)
