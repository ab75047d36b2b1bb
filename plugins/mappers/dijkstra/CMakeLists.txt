ordkit_add_plugin(dijkstra dijkstra.cpp LINK ordkit_cuts Boost::headers)
