ordkit_add_plugin(corn corn.cpp TUNED LINK ordkit::neural)
