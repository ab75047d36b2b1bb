// Boosted trees, held and evaluated without XGBoost. Its model format changes between versions and
// its loader trusts its input, so a saved model holds these nodes instead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ordkit/context.hpp"
#include "ordkit/sdk/encoder.hpp"

namespace ordkit::boosting {

class Ensemble {
public:
  /// The first `trees` of a model in XGBoost's JSON.
  Ensemble(std::string_view json, std::size_t trees, Encoder encoder);
  explicit Ensemble(Reader& in);
  void save(Writer& out) const { out.write(encoder_, roots_, nodes_); }

  /// The sum of each row's leaves.
  [[nodiscard]] std::vector<double> predict(MatrixView features, const Context& context) const;

private:
  struct Node {
    float value;  ///< A leaf's output, or the threshold below which a row goes left.
    std::uint32_t feature;
    std::uint32_t left;  ///< The right child follows it. 0 for a leaf.
    std::uint32_t missing_goes_right;
  };

  Encoder encoder_;
  std::vector<std::uint32_t> roots_;
  std::vector<Node> nodes_;
};

}  // namespace ordkit::boosting
