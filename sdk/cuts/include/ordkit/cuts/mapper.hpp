// The base of the shipped mappers: their cuts, and the report that they all give.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "ordkit/cuts/objective.hpp"
#include "ordkit/sdk/cuts.hpp"

namespace ordkit::cuts {

struct Found {
  /// Reports the cuts, their gain over plain rounding, and the scores of each level around them.
  Found(std::vector<double> found, const Objective& objective);

  std::vector<double> cuts;
  Report report;
};

class Mapper : public StoredCuts {
public:
  using StoredCuts::StoredCuts;
  explicit Mapper(Found found)
      : StoredCuts(std::move(found.cuts)), report_(std::move(found.report)) {}

  [[nodiscard]] Report report() const final { return report_; }

private:
  Report report_;
};

}  // namespace ordkit::cuts
