ordkit_add_plugin(ordered-forest ordered_forest.cpp TUNED LINK ordkit::trees)
