ordkit_add_plugin(mixed-logit groups.cpp intercepts.cpp marginal.cpp mixed_logit.cpp precision.cpp
  TUNED UNITY LINK ordkit::linear)
