// What a hidden unit makes of its sum.
#pragma once

#include "ordkit/neural/options.hpp"
#include "ordkit/simd/functions.hpp"

namespace ordkit::neural {

struct Activated {
  simd::Floats value;
  simd::Floats slope;
};

template <Activation Function>
Activated activate(simd::Floats z) {
  if constexpr (Function == Activation::silu) {
    const simd::Floats gate = simd::sigmoid(z);
    return {z * gate, gate * (1 + z * (1 - gate))};
  } else {
    const simd::Floats slope =
        z > 0 ? simd::all(1) : simd::all(Function == Activation::relu ? 0.0F : 0.01F);
    return {z * slope, slope};
  }
}

/// Calls `body.operator()<function>()`.
template <class Body>
void with_activation(Activation function, const Body& body) {
  switch (function) {
    case Activation::relu: return body.template operator()<Activation::relu>();
    case Activation::leaky_relu: return body.template operator()<Activation::leaky_relu>();
    case Activation::silu: return body.template operator()<Activation::silu>();
  }
}

}  // namespace ordkit::neural
