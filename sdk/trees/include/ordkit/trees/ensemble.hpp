// Boosted trees. A leaf holds a value for each output, and a row's scores are the sums of its
// leaves.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "ordkit/context.hpp"
#include "ordkit/sdk/encoder.hpp"
#include "ordkit/trees/sweep.hpp"

namespace ordkit::trees {

inline constexpr std::size_t max_outputs = 8;

/// A leaf holds 1, 4 or 8 values, so that vectors can add them.
constexpr std::size_t padded_outputs(std::size_t outputs) {
  return outputs == 1 ? 1 : simd::round_up(outputs, 4);
}

struct BoostedTrees {
  std::size_t outputs = 1;
  std::vector<Tree> trees{};    ///< Each has one more leaf than nodes.
  std::vector<float> values{};  ///< By tree, then leaf, then padded output.
};

class Ensemble {
public:
  Ensemble(Encoder encoder, BoostedTrees trees);
  /// It reads the nodes of version 1 too.
  explicit Ensemble(Reader& in);
  void save(Writer& out) const;

  [[nodiscard]] std::size_t outputs() const { return held_.outputs; }

  /// Calls `use(row, scores)` once for each row, from several threads.
  template <class Use>
  void predict(MatrixView features, const Context& context, const Use& use) const {
    each_row(features, context, std::cref(use));  // A reference needs no allocation.
  }

private:
  using UseRow = std::function<void(std::size_t row, std::span<const double> scores)>;

  void each_row(MatrixView features, const Context& context, const UseRow& use) const;
  template <std::size_t Outputs>
  void add_up_row(const float* row, double* scores) const;
  template <std::size_t Outputs>
  void add_up(const Rows& rows, std::span<double> scores) const;

  Encoder encoder_;
  BoostedTrees held_;
  std::optional<Sweep> sweep_;
};

}  // namespace ordkit::trees
