// From a frame's columns to the rows of doubles that components take.
#pragma once

#include "ordkit/context.hpp"
#include "ordkit/lab/frame.hpp"
#include "ordkit/matrix.hpp"

namespace ordkit::lab {

inline double as_feature(Code code) {
  if (code >= 0) return code;
  return code == missing_code ? missing_value : double{ORDKIT_UNSEEN};
}

/// The frame's memory is given back as the matrix fills, so the two are never both whole.
Matrix to_matrix(Frame frame, const Context& context);

Matrix to_matrix(const Frame& frame, std::span<const std::size_t> rows, const Context& context);

}  // namespace ordkit::lab
