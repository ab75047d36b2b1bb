ordkit_add_plugin(tuned space.cpp tuned.cpp UNITY LINK ordkit::search nlohmann_json::nlohmann_json)
