ordkit_add_plugin(boost boost.cpp TUNED LINK ordkit::trees)
