ordkit_add_plugin_library(ordkit_neural head.cpp inputs.cpp model.cpp network.cpp pass.cpp trainer.cpp
  TUNED UNITY)
