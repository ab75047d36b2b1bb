# A fused multiply-add would round distances, and so break ties, differently on each processor.
ordkit_add_plugin(knn knn.cpp lattice.cpp neighbours.cpp votes.cpp TUNED UNITY LINK ordkit::simd
  OPTIONS -ffp-contract=off)
