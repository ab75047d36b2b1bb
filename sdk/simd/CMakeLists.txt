add_library(ordkit_simd INTERFACE)
ordkit_publish(ordkit_simd simd)
