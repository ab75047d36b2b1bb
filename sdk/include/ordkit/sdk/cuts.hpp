// The part that every threshold mapper shares: holding, saving and loading its cuts.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "ordkit/interfaces.hpp"

namespace ordkit {

/// The point `offset` of the way from level `k` to level `k + 1`.
inline double cut_at(std::span<const double> level_values, std::size_t k, double offset) {
  return level_values[k] + offset * (level_values[k + 1] - level_values[k]);
}

/// Every cut at one offset. An offset of 0.5 is plain rounding.
inline std::vector<double> cuts_at(std::span<const double> level_values, double offset) {
  std::vector<double> cuts(level_values.size() - 1);
  for (std::size_t k = 0; k < cuts.size(); ++k) cuts[k] = cut_at(level_values, k, offset);
  return cuts;
}

/// Derive from this, inherit its constructors, and pass it the cuts that the method finds.
class StoredCuts : public ThresholdMapper {
public:
  explicit StoredCuts(std::vector<double> cuts) : cuts_(std::move(cuts)) {}
  StoredCuts(Reader& in, const Context& /*context*/) : cuts_(in.vector<double>(in.levels() - 1)) {}

  [[nodiscard]] std::span<const double> cuts() const final { return cuts_; }
  void save(Writer& out) const final { out.write(cuts_); }

private:
  std::vector<double> cuts_;
};

}  // namespace ordkit
