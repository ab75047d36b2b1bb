ordkit_add_family(search LINK ordkit::simd)
