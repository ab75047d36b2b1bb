ordkit_add_plugin(exact exact.cpp LINK ordkit::cuts)
