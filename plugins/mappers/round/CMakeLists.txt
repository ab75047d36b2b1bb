ordkit_add_plugin(round round.cpp LINK ordkit::cuts)
