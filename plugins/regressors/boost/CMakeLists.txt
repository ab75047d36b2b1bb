if(TARGET ordkit::boosting)
  ordkit_add_plugin(boost boost.cpp LINK ordkit::boosting)
endif()
