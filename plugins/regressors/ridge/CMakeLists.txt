ordkit_add_plugin(ridge ridge.cpp TUNED LINK Eigen3::Eigen ordkit::simd)
