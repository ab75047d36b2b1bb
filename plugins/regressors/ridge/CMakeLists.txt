ordkit_add_plugin(ridge ridge.cpp LINK Eigen3::Eigen)
