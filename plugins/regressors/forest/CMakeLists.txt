ordkit_add_plugin(forest forest.cpp TUNED LINK ordkit::trees)
