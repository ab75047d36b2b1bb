// How much a score would vary on other test rows: a bootstrap over whole groups, dates or rows.
// Every model meets the same resamples, so their differences are paired.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "compare/criterion.hpp"

namespace ordkit::lab {

class Resampling {
public:
  Resampling(const Design& design, std::uint64_t seed);

  /// "groups", "dates", "distinct rows" or "rows".
  [[nodiscard]] const std::string& unit() const { return unit_; }
  [[nodiscard]] std::size_t units() const { return units_; }

  /// The metric on each resample.
  [[nodiscard]] std::vector<double> replicates(std::span<const FoldResult> results,
                                               const Criterion& criterion,
                                               const Context& context) const;

  /// Half the width of a 95% interval. NaN if the replicates cannot tell.
  [[nodiscard]] double margin(std::span<const double> replicates) const;

private:
  const Design& design_;
  std::uint64_t seed_;
  std::string unit_ = "rows";
  std::size_t units_ = 0;
  std::size_t bundles_ = 0;  ///< What is drawn: units, or random sets of them if there are many.
  std::vector<std::size_t> bundle_of_row_;
};

}  // namespace ordkit::lab
