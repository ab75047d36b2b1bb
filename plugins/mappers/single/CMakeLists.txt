ordkit_add_plugin(single single.cpp LINK ordkit::cuts)
