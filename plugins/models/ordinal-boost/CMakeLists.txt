ordkit_add_plugin(ordinal-boost ordinal_boost.cpp TUNED LINK ordkit::trees)
