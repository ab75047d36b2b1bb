ordkit_add_plugin(tuned space.cpp tuned.cpp UNITY LINK ordkit_tpe nlohmann_json::nlohmann_json)
