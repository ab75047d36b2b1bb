if(TARGET ordkit_boosting)
  ordkit_add_plugin(boost boost.cpp LINK ordkit_boosting)
endif()
