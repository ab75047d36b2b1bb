if(TARGET ordkit_boosting)
  ordkit_add_plugin(ordinal-boost ordinal_boost.cpp LINK ordkit_boosting)
endif()
