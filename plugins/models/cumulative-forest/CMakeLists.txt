ordkit_add_plugin(cumulative-forest cumulative_forest.cpp TUNED LINK ordkit::trees)
