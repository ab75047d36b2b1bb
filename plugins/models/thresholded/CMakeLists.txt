ordkit_add_plugin(thresholded thresholded.cpp)
