ordkit_add_plugin(tuned space.cpp tuned.cpp LINK ordkit_tpe nlohmann_json::nlohmann_json)
