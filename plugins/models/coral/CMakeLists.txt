ordkit_add_plugin(coral coral.cpp TUNED LINK ordkit::neural)
