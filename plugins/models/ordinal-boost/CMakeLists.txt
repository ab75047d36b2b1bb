if(TARGET ordkit::boosting)
  ordkit_add_plugin(ordinal-boost ordinal_boost.cpp LINK ordkit::boosting)
endif()
