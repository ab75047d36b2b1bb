ordkit_add_plugin(dijkstra dijkstra.cpp LINK ordkit::cuts Boost::headers)
