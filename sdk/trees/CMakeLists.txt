ordkit_add_family(trees TUNED LINK ordkit::simd)
