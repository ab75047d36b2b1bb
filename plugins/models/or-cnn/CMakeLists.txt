ordkit_add_plugin(or-cnn or_cnn.cpp TUNED LINK ordkit::neural)
