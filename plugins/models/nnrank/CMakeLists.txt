ordkit_add_plugin(nnrank nnrank.cpp TUNED LINK ordkit::neural)
