ordkit_add_plugin_library(ordkit_trees forests.cpp grow.cpp training_set.cpp tree.cpp TUNED UNITY)
