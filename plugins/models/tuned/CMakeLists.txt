ordkit_add_plugin(tuned tuned.cpp LINK ordkit::search)
