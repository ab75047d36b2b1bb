ordkit_add_plugin(tpe tpe.cpp LINK ordkit::cuts ordkit::search)
