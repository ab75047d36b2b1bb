// Boosted trees, held and evaluated without XGBoost. Its model format changes between versions and
// its loader trusts its input, so a saved model holds these nodes instead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ordkit/context.hpp"
#include "ordkit/sdk/scaler.hpp"

namespace ordkit::boosting {

/// Rows as XGBoost takes them: floats, with missing values left as NaN.
std::vector<float> to_floats(MatrixView features, const Scaler& scaler);

class Ensemble {
public:
  /// The first `trees` of a model in XGBoost's JSON.
  Ensemble(std::string_view json, std::size_t trees, Scaler scaler);
  explicit Ensemble(Reader& in);
  void save(Writer& out) const { out.write(scaler_, roots_, nodes_); }

  /// The sum of each row's leaves.
  [[nodiscard]] std::vector<double> predict(MatrixView features, const Context& context) const;

private:
  struct Node {
    float value;  ///< A leaf's output, or the threshold below which a row goes left.
    std::uint32_t feature;
    std::uint32_t left;  ///< The right child follows it. 0 for a leaf.
    std::uint32_t missing_goes_right;
  };

  Scaler scaler_;
  std::vector<std::uint32_t> roots_;
  std::vector<Node> nodes_;
};

}  // namespace ordkit::boosting
