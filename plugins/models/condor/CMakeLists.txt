ordkit_add_plugin(condor condor.cpp TUNED LINK ordkit::neural)
