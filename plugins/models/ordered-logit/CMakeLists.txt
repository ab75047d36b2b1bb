# UNITY compiles Eigen once for each instruction set, not once for each file.
ordkit_add_plugin(ordered-logit brant.cpp design_matrix.cpp inference.cpp link.cpp newton.cpp
  ordered_logit.cpp TUNED UNITY LINK Eigen3::Eigen ordkit::simd)
