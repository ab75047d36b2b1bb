ordkit_add_family(neural TUNED LINK ordkit::simd)
